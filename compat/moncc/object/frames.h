/* An x86-64 object's unwinding tables, which must follow what a pad pushes. */
#ifndef MONCC_OBJECT_FRAMES_H
#define MONCC_OBJECT_FRAMES_H

#include "object.h"

/* A function's entry in .eh_frame. */
struct frame {
	const struct section *code;
	size_t start;
	size_t stillness; /* how far from there its first rules hold */
	size_t rules_at;  /* in .eh_frame */

	bool has_pad, has_frame_lead;
	size_t room, pad; /* from the start */
};

struct frames {
	struct section *table;
	struct frame *at; /* in the table's order */
	size_t count;
};

/* Leaves out any that is not as compilers write them. */
struct frames list_frames(const struct elf_object *object);

/* Adds rules to those that have been given a pad. */
void describe_pads(const struct elf_object *object, struct frames frames);

#endif
