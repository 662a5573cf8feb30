/* What is known of the loaded ELF images. */
#ifndef MON_UNIX_ELF_H
#define MON_UNIX_ELF_H

#include "os/os.h"

/* elf.c */

/* Sets all but the name, from a loaded image's first page. */
bool mon_unix_find_segments(uintptr_t start, struct dl_phdr_info *info);
/* Reads an image's program headers.  False if it has no code. */
bool mon_unix_describe(
    const struct dl_phdr_info *info, struct mon_os_image *image);
/* The quick part of that.  Returns the size of its first code, if readable. */
size_t mon_unix_outline(
    const struct dl_phdr_info *info, struct mon_os_image *image);

/* binding.c.  0 if the dynamic section has no such entry. */
uintptr_t mon_unix_dynamic_value(const void *dynamic, intptr_t tag);

/* loader.c */

/* Comes first, and takes the loader's lock. */
void mon_unix_find_program(void);
/* Its path, or NULL in a static program. */
const char *mon_unix_loader(void);
bool mon_unix_is_in_program(uintptr_t address);

#endif
