/* What is known of the loaded ELF images. */
#ifndef MON_UNIX_ELF_H
#define MON_UNIX_ELF_H

#include "os/os.h"

/* 0 if the dynamic section has no such entry. */
uintptr_t mon_unix_dynamic_value(const void *dynamic, intptr_t tag);
/* Known once the images have been listed. */
bool mon_unix_is_in_program(uintptr_t address);

/* Called before the program can have loaded any by itself. */
void mon_unix_note_first_images(void);

/* From now on this process may take the loader's lock; see elf.c. */
void mon_unix_trust_loader(void);

#endif
