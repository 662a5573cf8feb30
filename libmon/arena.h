/*
 * The memory that holds a recording, in the layout of format/live.h.  It is
 * mapped from the live file where that can be had, and is private otherwise.
 * Nothing in it ever moves or is freed.
 */
#ifndef MON_ARENA_H
#define MON_ARENA_H

#include "format/live.h"

/* NULL until the first mon_arena_open(). */
extern struct mon_live_header *mon_header;

/*
 * Begins an empty arena in private memory.  In a child the parent's stays
 * readable until mon_arena_drop_inherited(), which follows even a failure.
 */
bool mon_arena_open(void);
void mon_arena_drop_inherited(void);

/* A zeroed chunk, or NULL.  Fill it in before the next mon_arena_publish(). */
void *mon_arena_take(enum mon_live_type type, size_t size);
void mon_arena_publish(void);

/* Moves the arena into a new file.  False if the file cannot be created. */
bool mon_arena_go_live(const char *path);
/* Its path, or NULL. */
const char *mon_arena_file(void);
/* Removes the file, if there is one.  The data stays. */
void mon_arena_remove_file(void);

enum mon_status mon_arena_gather(
    struct mon_allocator *memory, struct mon_profile *profile);

#endif
