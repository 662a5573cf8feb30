/*
 * Just enough of DWARF's call frame information, from .eh_frame, to follow the
 * stack pointer, the frame pointer and the return address.
 */
#ifndef MON_CFI_H
#define MON_CFI_H

#include <stdbool.h>
#include <stdint.h>

enum mon_rule_kind {
	MON_RULE_UNCHANGED,
	MON_RULE_UNDEFINED,
	MON_RULE_VALUE,	 /* base + offset */
	MON_RULE_STORED, /* at base + offset */
	MON_RULE_TOO_HARD
};

enum {
	MON_RULE_CFA = UINT16_MAX /* a base that is no register */
};

struct mon_rule {
	int32_t offset;
	uint16_t base; /* a register's DWARF number */
	uint8_t kind;
};

struct mon_rules {
	struct mon_rule cfa, fp, ra;
	bool is_signal_frame;
};

/* False if the table, a loaded .eh_frame_hdr, says nothing of the address. */
bool mon_cfi_rules(
    const uint8_t *table, uintptr_t address, struct mon_rules *rules);

#endif
