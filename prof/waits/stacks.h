/* Walks the stacks of other processes' sleeping threads, and keeps them. */
#ifndef PROF_WAITS_STACKS_H
#define PROF_WAITS_STACKS_H

#include "waits/images.h"

/* One frame on a shorter stack.  Stacks are numbered from 1. */
struct kept_frame {
	uint32_t parent; /* or 0 */
	uint8_t kind;
	bool elided;
	struct mon_place place; /* whose image is a number in code_files */
};

struct remote_walker;

struct remote_walker *new_walker(struct code_files *files);
void free_walker(struct remote_walker *walker);

/* Copies the top of a stack, which may soon change, for keep_stack(). */
void copy_stack(
    struct remote_walker *walker, struct address_space *space, uint64_t sp);

/* If sp is 0, the callers are unknown.  This may read the mappings again. */
uint32_t keep_stack(struct remote_walker *walker, uint64_t sp, uint64_t pc);

const struct kept_frame *kept_frame(
    const struct remote_walker *walker, uint32_t stack);

#endif
