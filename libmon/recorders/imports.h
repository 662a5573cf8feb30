/* Where the calls that imports' pads count are going; see format/pads.h. */
#ifndef MON_RECORDERS_IMPORTS_H
#define MON_RECORDERS_IMPORTS_H

#include "storage/image.h"

/*
 * Records that a call's callee is an import's.  slot is where it will jump
 * through, or NULL for a wrapper, which is its own target.  False if there is
 * no memory.
 */
bool mon_imports_add(struct mon_call *call, const volatile uintptr_t *slot);

/* Records the targets that the loader has bound meanwhile. */
void mon_imports_update(void);

#endif
