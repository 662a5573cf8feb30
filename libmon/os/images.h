/* The program and its libraries; see os.h. */
#ifndef MON_OS_IMAGES_H
#define MON_OS_IMAGES_H

#include "hook.h"
#include "os/tables.h"
#include "system.h"

/*
 * The runtime's code lies between these two, except for the wrappers through
 * which the program's own code is called.
 */
void mon_code_begins(void);
void mon_code_ends(void);
/* Its zeroed variables lie between these, on Unix. */
extern char mon_data_begins, mon_data_ends;

struct mon_os_image {
	const char *path; /* may be relative */
	uint32_t flags;	  /* of enum mon_image_flag */
	uint32_t id_size;
	uint8_t id[MON_ID_MAX];
	uintptr_t bias;
	uintptr_t low, high; /* its code, at run time */
	struct mon_tables tables;
	const void *dynamic; /* what it imports, if that can be told */
};

/*
 * The program is first.  These two are not called while dlclose runs, and stop
 * short if the loader is unloading a library of its own accord.
 */
void mon_os_list_images(void (*found)(const struct mon_os_image *));
/* Those that were loaded late and whose calls are not counted. */
void mon_os_list_uncounted(void (*found)(const struct mon_os_image *));
/* Whether an image calls a hook that is not this runtime's. */
bool mon_os_is_uncounted(const struct mon_os_image *image);
bool mon_os_find_image(uintptr_t address, struct mon_os_image *image);
/* False if the image with that index of tables is known to have left the
 * address. */
bool mon_os_image_stays(uintptr_t address, const void *index);

#endif
