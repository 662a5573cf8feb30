/* What is known of the loaded ELF images. */
#ifndef MON_UNIX_ELF_H
#define MON_UNIX_ELF_H

#include "os/os.h"

struct dl_phdr_info;

/* Sets dlpi_phdr and dlpi_phnum from a loaded image's first page. */
bool mon_unix_find_segments(uintptr_t start, struct dl_phdr_info *info);

/* 0 if the dynamic section has no such entry. */
uintptr_t mon_unix_dynamic_value(const void *dynamic, intptr_t tag);
/* Known once the images have been listed. */
bool mon_unix_is_in_program(uintptr_t address);

/* Called before the program can have loaded any by itself. */
void mon_unix_note_first_images(void);

/* From now on this process may take the loader's lock; see elf.c. */
void mon_unix_trust_loader(void);

#endif
