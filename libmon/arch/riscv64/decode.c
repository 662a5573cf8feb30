/* The calls of RISC-V, which link in ra; see arch/instructions.h. */
#include "arch/instructions.h"
#include "format/support.h"

void
mon_machine_decode(
    const uint8_t code[MON_CODE_WINDOW], struct mon_instruction *instruction)
{
	const uint32_t word = (uint32_t)mon_load(code, 4, false);
	const uint32_t next = (uint32_t)mon_load(code + 4, 4, false);

	instruction->size = (word & 3) == 3 ? 4 : 2;
	if ((word & 0xfff) == 0x0ef) { /* jal */
		mon_set_target(instruction, MON_CALLS,
		    mon_signed_field((word & 0xff000) | (word >> 9 & 0x800) |
			    (word >> 20 & 0x7fe) | (word >> 11 & 0x100000),
			0, 21));
	} else if ((word & 0xfff) == 0x097 && (next & 0xfffff) == 0x080e7) {
		instruction->size = 8; /* auipc and jalr */
		mon_set_target(instruction, MON_CALLS,
		    (intptr_t)mon_signed_field(word, 12, 20) * 4096 +
			mon_signed_field(next, 20, 12));
	} else if ((word & 0x7fff) == 0x00e7 || /* jalr, and its short form */
	    ((word & 0xf07f) == 0x9002 && (word & 0xf80) != 0)) {
		instruction->flow = MON_CALLS;
	}
}
