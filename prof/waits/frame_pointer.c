#include "waits/frame_pointer.h"

#include "unwind/follow.h"

enum {
	WORD = sizeof(uintptr_t),
	LONGEST_FUNCTION = 1 << 20,
	LARGEST_FRAME = 1 << 20
};

/* The state of measure_frame().  Offsets are from sp on entry. */
struct frame {
	int64_t sp, fp;
	int64_t body_sp; /* at the first call or branch after fp was set */
	bool has_fp, has_body, is_exact;
};

static void
follow_move(struct frame *frame, const struct mon_move *move)
{
	if (move->kind != MON_SETS)
		return;
	if (move->role == MON_FP && move->base == MON_SP && !frame->has_fp) {
		frame->fp = frame->sp + move->offset;
		frame->has_fp = frame->is_exact = true;
		frame->has_body = false;
	} else if (move->role == MON_SP && move->base == MON_SP) {
		frame->sp += move->offset;
	} else if (move->role == MON_SP && move->base == MON_FP) {
		frame->sp = frame->fp + move->offset;
	} else if (move->role == MON_SP) {
		frame->is_exact = false;
	}
}

/*
 * Reads the code in order of address.  What follows a return or a jump is
 * reached from the body, and so has the body's frame again.
 */
struct frame_shape
measure_frame(struct mon_stack_reader *reader, uintptr_t start, uintptr_t pc)
{
	struct frame frame = {0};
	uintptr_t at = start;
	uint8_t code[MON_CODE_WINDOW];

	while (at < pc && pc - start < LONGEST_FUNCTION &&
	    reader->read_code(reader, at, code)) {
		struct mon_instruction instruction = {0};

		mon_machine_decode(code, &instruction);
		if (instruction.size == 0)
			break;
		at += instruction.size;
		for (unsigned i = 0; i < instruction.move_count; i++)
			follow_move(&frame, &instruction.moves[i]);
		if (instruction.flow != MON_GOES_ON && !frame.has_body)
			frame.body_sp = frame.sp;
		frame.has_body |= instruction.flow != MON_GOES_ON;
		if (instruction.flow == MON_RETURNS ||
		    (instruction.flow == MON_JUMPS && frame.sp > frame.body_sp))
			frame.sp = frame.body_sp;
	}
	if (!frame.has_fp || frame.fp < frame.sp ||
	    frame.fp - frame.sp > INT32_MAX / 2)
		return (struct frame_shape){.offset = (uint32_t)(pc - start)};
	return (struct frame_shape){(uint32_t)(pc - start),
	    (int32_t)(frame.fp - frame.sp), frame.is_exact && at == pc};
}

/*
 * A frame may hold old return addresses.  So unless its size is exact, only one
 * that follows a direct call of this very function will do.
 */
uintptr_t
find_frame_pointer(struct mon_stack_reader *reader,
    const struct mon_registers *registers, struct frame_shape shape)
{
	const uintptr_t first = registers->sp + (uintptr_t)shape.depth;

	for (uintptr_t fp = first; fp - first < LARGEST_FRAME; fp += WORD) {
		uintptr_t address, callee = 0;

		if (!reader->read_word(
			reader, fp + WORD, registers->sp, &address))
			break;
		if (mon_follows_call(reader, address, &callee) &&
		    ((shape.is_exact && fp == first) ||
			callee == registers->pc - shape.offset))
			return fp;
	}
	return 0;
}
