/* A pad as it is in an object; see libmon/format/pads.h. */
#ifndef MONCC_IDLE_PAD_H
#define MONCC_IDLE_PAD_H

#include "format/pads.h"

#define HOOK "__fentry__"
#define ROOMS "__patchable_function_entries" /* the compiler's list of them */

#define LANDING "\xf3\x0f\x1e\xfa" /* endbr64 */

#define SIZE(code) (sizeof(code) - 1)

/*
 * It pushes twice, as it will once it is filled in, and gives the hook a copy
 * of the call site:
 *
 *	push %rbp; push 8(%rsp); jmp 1f
 *	(the mark)
 * 1:	call *__fentry__@GOTPCREL(%rip); pop %rbp; pop %rbp
 *
 * A call through the PLT could let the loader change registers.
 */
#define IDLE_PAD_START "\x55\xff\x74\x24\x08\xeb\x2b" MON_PAD_IDLE_MARK
#define IDLE_PAD_END "\xff\x15\0\0\0\0\x5d\x5d"

/* push %rbp; mov %rsp, %rbp; pop %rbp: gdb takes it for a prologue. */
#define FRAME_LEAD "\x55\x48\x89\xe5\x5d"

enum {
	NOP = 0x90,

	/*
	 * With -fsplit-stack a linker may change a function's first
	 * instruction, so a copy of that leads the pad.  These bytes have its
	 * size, and its distance, so that the change can be copied back.
	 */
	IDLE_PAD_LEAD_SIZE = SIZE(IDLE_PAD_START),
	IDLE_PAD_LEAD_DISTANCE,
	LONGEST_LEAD = 9,

	/*
	 * Then come the ends of the function's first calls of other objects, as
	 * distances from the pad.  Only the object's relocations can tell those
	 * from bytes that look like calls.
	 */
	IDLE_PAD_CALLS = IDLE_PAD_LEAD_DISTANCE + 1,
	IDLE_PAD_MOST_CALLS = 16,
	IDLE_PAD_CALL_SIZE = 2,
	IDLE_PAD_NO_CALL = 0xcccc,

	/* The compiler's own call of the hook supplies the rest. */
	LEAST_ROOM = MON_PAD_SIZE - 5
};

#endif
