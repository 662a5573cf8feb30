/* The unwinder for ELF images.  arch/CPU/machine.h describes the CPU. */
#ifndef MON_UNWIND_H
#define MON_UNWIND_H

#include "arch/frame_rules.h"
#include "arch/instructions.h"
#include "unwind/frames.h"

/* A frame that a walk has come to. */
struct mon_position {
	struct mon_registers registers;
	bool is_interrupted; /* so pc is no return address, and link is known */
};

enum mon_source {
	MON_NO_RULES,
	MON_FROM_TABLES,
	MON_FROM_CODE_AHEAD, /* for these two, see follow.h */
	MON_FROM_CLUES
};

/* What is known of the code that a frame is in. */
struct mon_code_facts {
	uint32_t module;	/* 0 outside every image */
	enum mon_source source; /* of the rules */
	struct mon_rules rules;
};

/* The walk's only way to the thread.  Its user puts it first in a struct. */
struct mon_stack_reader {
	/* The result need last only until the next call. */
	const struct mon_code_facts *(*code_at)(
	    struct mon_stack_reader *self, const struct mon_position *position);
	/* The address may be junk, but is aligned and not far below sp. */
	bool (*read_word)(struct mon_stack_reader *self, uintptr_t address,
	    uintptr_t sp, uintptr_t *word);
	/* False if the first byte cannot be read.  Others that cannot are 0. */
	bool (*read_code)(struct mon_stack_reader *self, uintptr_t address,
	    uint8_t code[MON_CODE_WINDOW]);
	/* As it was when the thread was interrupted; by its DWARF number. */
	bool (*read_register)(
	    struct mon_stack_reader *self, unsigned number, uintptr_t *value);

	/* The walk's own, kept here since a handler's stack is small. */
	uintptr_t saved_at[MON_MACHINE_REGISTERS];
};

/* A return address may lie just past the end of the calling function. */
static inline uintptr_t
mon_address_within(const struct mon_position *position)
{
	return position->registers.pc - (position->is_interrupted ? 0 : 1);
}

/* For code_at.  False if the image's tables say nothing of the position. */
bool mon_find_rules(const struct mon_tables *tables,
    const struct mon_position *position, struct mon_rules *rules);

void mon_unwind(struct mon_stack_reader *reader, struct mon_registers registers,
    struct mon_stack *stack);

#endif
