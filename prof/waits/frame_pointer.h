/*
 * The kernel shows a sleeping thread's sp and pc, but not its frame pointer,
 * which -O0 code and some systems' libraries need to find their callers.
 */
#ifndef PROF_WAITS_FRAME_POINTER_H
#define PROF_WAITS_FRAME_POINTER_H

#include "unwind/unwind.h"

/* What a function's code says of its frame, at one place in it. */
struct frame_shape {
	uint32_t offset; /* of the place, from the function's start */
	int32_t depth;	 /* fp less sp, at the least */
	bool is_exact;	 /* there was no alloca, and no aligning */
};

struct frame_shape measure_frame(
    struct mon_stack_reader *reader, uintptr_t start, uintptr_t pc);

/* Returns 0 unless a return address confirms the result. */
uintptr_t find_frame_pointer(struct mon_stack_reader *reader,
    const struct mon_registers *registers, struct frame_shape shape);

#endif
