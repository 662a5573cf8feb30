/*
 * Which image lies at an address.  An image at one load address has one number,
 * which it keeps when it is unloaded and comes back.
 */
#ifndef MON_STORAGE_IMAGE_H
#define MON_STORAGE_IMAGE_H

#include "os/os.h"

struct mon_loaded_image {
	uintptr_t low, high; /* its code, at run time */
	uintptr_t bias;
	struct mon_tables tables;
	struct mon_live_image *record;
	struct mon_loaded_image *next_in_bucket, *next_settled;
	uint32_t number;
	bool settled; /* known to be loaded until the next dlclose */
};

enum {
	MON_PROGRAM = 1 /* the program's own number */
};

/* Changes whenever an address may have come to mean something else. */
extern uint32_t mon_image_epoch;

/*
 * Comes first.  unloading() is called whenever any library may be gone.  A
 * relative path may be from the directory, which must last.
 */
void mon_images_watch(void (*unloading)(void), const char *directory);

/* Learns of the program, and of the libraries that are loaded. */
void mon_images_scan(void);
/* Notes those whose calls are not counted, so that prof can say so. */
void mon_images_find_uncounted(void);
const struct mon_loaded_image *mon_image_at(uintptr_t address);
/* NULL past the last. */
const struct mon_loaded_image *mon_image_numbered(uint32_t number);

/* The two addresses of a call, as a cell or a node stores them. */
struct mon_call {
	uintptr_t site, callee;
	uint64_t images;
	bool settled; /* if so, the fast path may count it from now on */
};

struct mon_call mon_identify_call(uintptr_t site, uintptr_t callee);

/* Whether a cell or node with these images must be retired with a library. */
static inline bool
mon_involves_library(uint64_t images)
{
	return (uint32_t)images != MON_PROGRAM || images >> 32 > MON_PROGRAM;
}

/* Before and after anything that may unload a library. */
void mon_images_unloading(bool begins);

/* Copies the images into a child's new arena, or else forgets them. */
bool mon_images_inherit(void);
void mon_images_forget(void);

#endif
