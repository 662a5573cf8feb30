/*
 * The input is the last bytes before an unreadable page.  It begins with a
 * short .ARM.exidx, and the rest is both its entries and the code to unwind.
 */
#define _DEFAULT_SOURCE

#include <sys/mman.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool mon_os_readable(uintptr_t address);

/* These two build only for ARM, and this is all that is needed of them. */
#define MON_ARCH_H
#define MON_MACHINE_H
#define MON_MACHINE_FP 7
#define MON_MACHINE_REGISTERS 13
#define MON_MACHINE_SPARE 11
#define MON_MACHINE_ENTRY_RULES                          \
	{                                                \
		.cfa = { 0, MON_ARM_SP, MON_RULE_VALUE } \
	}

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "arch/arm/decode.c"
#include "arch/arm/frames.c"
#define pop pop_by_table
#include "arch/arm/table.c"
/* NOLINTEND(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
	ROOM = 65536, /* a multiple of any page size */
	INDEX_SIZE = 16
};

static uint8_t *room;

bool
mon_os_readable(uintptr_t address)
{
	return address - (uintptr_t)room < ROOM;
}

static void
make_room(void)
{
	uint8_t *all = mmap(NULL, 3 * (size_t)ROOM, PROT_NONE,
	    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (all == MAP_FAILED ||
	    mprotect(all + ROOM, ROOM, PROT_READ | PROT_WRITE) != 0)
		abort();
	room = all + ROOM;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct mon_tables tables = {.index_size = INDEX_SIZE};
	struct mon_rules rules;

	size -= size % 4;
	if (size <= INDEX_SIZE || size > ROOM)
		return 0;
	if (room == NULL)
		make_room();
	memset(room, 0, ROOM);
	tables.index = memcpy(room + ROOM - size, data, size);
	tables.low = (uintptr_t)tables.index;
	tables.high = tables.low + size;
	for (uintptr_t is_thumb = 0; is_thumb <= 1; is_thumb++) {
		const struct mon_registers registers = {
		    .pc = tables.low + INDEX_SIZE, .pc_tag = is_thumb};

		mon_machine_rules(&tables, &registers, true, &rules);
		mon_machine_rules(&tables, &registers, false, &rules);
	}
	return 0;
}
