/* How to find a caller's registers from its callee's. */
#ifndef MON_ARCH_FRAME_RULES_H
#define MON_ARCH_FRAME_RULES_H

#include "arch/common.h"
#include "machine.h"
#include "os/tables.h"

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
	struct mon_rule cfa, fp, ra, spare;

	/*
	 * For hand-written code: the CFA's address has the register cfa_index
	 * added to it cfa_scale times, and the result has cfa_addend added.
	 */
	uint8_t cfa_index, cfa_scale, cfa_addend;
	bool is_signal_frame;

	/*
	 * A caller's CFA may be in any register.  Each that is changed here has
	 * its bit, and is saved so many words below the CFA; 0 if it is lost.
	 */
	uint32_t changed;
	uint8_t saved_below[MON_MACHINE_REGISTERS];
};

/*
 * For a CPU whose tables are not DWARF's.  Unless the frame was interrupted,
 * its pc is a return address.  The tables may be empty.  False if it finds
 * none.
 */
bool mon_machine_rules(const struct mon_tables *tables,
    const struct mon_registers *registers, bool is_interrupted,
    struct mon_rules *rules);

#endif
