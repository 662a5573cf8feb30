/* Memory; see os.h. */
#ifndef MON_OS_PAGES_H
#define MON_OS_PAGES_H

#include "hook.h"
#include "system.h"

/* Zeroed, private and page-aligned; NULL if there is none. */
void *mon_os_map(size_t size);
/* The same, but shared with all the children that are forked later. */
void *mon_os_map_for_family(size_t size);
void mon_os_unmap(void *memory, size_t size);
/* Puts zeroed private memory in the place of mapped pages, if it can. */
bool mon_os_map_over(void *memory, size_t size);
size_t mon_os_page_size(void);
/* Whether a word can be read there without a fault.  Needs no lock. */
bool mon_os_readable(uintptr_t address);
/*
 * Unix: has the kernel copy memory that another thread may be unmapping.  -1 if
 * it cannot be asked to, and otherwise whether it could.
 */
int mon_os_copy(void *to, uintptr_t from, size_t size);

#endif
