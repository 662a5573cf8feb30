/* The calls of POWER; see arch/instructions.h. */
#include "arch/instructions.h"
#include "format/support.h"

void
mon_machine_decode(
    const uint8_t code[MON_CODE_WINDOW], struct mon_instruction *instruction)
{
	const uint32_t word = (uint32_t)mon_load(code, 4, false);

	instruction->size = 4;
	if ((word & 0xfc000003) == 0x48000001) /* bl */
		mon_set_target(instruction, MON_CALLS,
		    (intptr_t)mon_signed_field(word, 2, 24) * 4);
	else if (word == 0x4e800421 || word == 0x4e800021) /* bctrl, blrl */
		instruction->flow = MON_CALLS;
}
