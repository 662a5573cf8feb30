/*
 * What the runtime needs in order to serve the pads of format/pads.h.  On a
 * target that has none, no pad is ever found.
 */
#ifndef MON_OS_PADS_H
#define MON_OS_PADS_H

#include "format/live.h"
#include "format/pads.h"

/* Each thread's own.  It starts as zeros. */
struct mon_pad_local {
	uint64_t words[MON_LIVE_SLOTS]; /* for libraries' pads */
	const void *owner; /* shows another thread that this memory is in use */
};

struct mon_pad {
	const struct mon_pad_table *table;
	size_t first_word; /* of the function's window on an area */
	const volatile uintptr_t *slot; /* in the GOT, if it is an import's */
};

/* False unless the hook was called from a pad that has been filled in. */
bool mon_os_find_pad(uintptr_t callee, struct mon_pad *pad);

/*
 * The start of a filled pad that a thread at pc has begun, or 0.  At its first
 * byte a thread has only made the call, as it does in a plain build.
 */
uintptr_t mon_os_pad_around(uintptr_t pc);

struct mon_pad_local *mon_os_pad_local(void);

/* Where each thread's word for an image lies, from its mon_pad_local. */
ptrdiff_t mon_os_pad_place(const struct mon_pad_table *table, size_t slot);

/* Has an image's pads read that word, until the next fork. */
void mon_os_connect_pads(const struct mon_pad_table *table, ptrdiff_t place);

#endif
