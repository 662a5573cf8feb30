/*
 * Which image lies at an address.  A module is an image at one load address;
 * it keeps its number when it is unloaded and comes back.
 */
#ifndef MON_MODULE_H
#define MON_MODULE_H

#include "os/os.h"

struct mon_module {
	uintptr_t low, high; /* its code, at run time */
	uintptr_t bias;
	const void *unwind;
	const struct mon_live_image *record;
	uint64_t last_seen; /* a serial number */
	uint32_t number;
	bool settled; /* known to be loaded until the next dlclose */
};

enum {
	MON_PROGRAM = 1 /* the program's own number */
};

/* Changes whenever an address may have come to mean something else. */
extern uint32_t mon_module_epoch;

/* Learns of every loaded image.  Called without the lock. */
void mon_modules_scan(void);
const struct mon_module *mon_module_at(uintptr_t address);
/* NULL past the last. */
const struct mon_module *mon_module_numbered(uint32_t number);

/* The two addresses of a call, as a cell or a node stores them. */
struct mon_call {
	uintptr_t site, callee;
	uint64_t images;
	bool settled; /* so the hooks may count it unchecked from now on */
};

/* May give up the lock for a moment; NULL for the guard forbids that. */
struct mon_call mon_identify_call(
    uintptr_t site, uintptr_t callee, struct mon_os_guard *guard);

/* Whether a cell or node with these images must be retired with a library. */
static inline bool
mon_involves_library(uint64_t images)
{
	return (uint32_t)images != MON_PROGRAM || images >> 32 > MON_PROGRAM;
}

/* Around anything that may unload a library.  Called without the lock. */
void mon_unloading_begins(void);
void mon_unloading_ends(void);

/* Copies the modules into a child's new arena, or else forgets them. */
bool mon_modules_inherit(void);
void mon_modules_forget(void);

#endif
