/* An object's functions, and the names that they have given to sections. */
#ifndef MONCC_OBJECT_FUNCTIONS_H
#define MONCC_OBJECT_FUNCTIONS_H

#include "treat.h"

struct function {
	const char *name;
	struct section *section;
};

/* In order of name. */
struct functions {
	struct function *at;
	size_t count;
};

struct functions list_functions(const struct elf_object *object);
const struct function *find_function(
    const struct functions *functions, const char *name);

/*
 * Undoes the names that -ffunction-sections gave, which a linker script or
 * objcopy would not expect, and those that make a linker move a function.
 */
void restore_names(struct elf_object *object, const struct functions *functions,
    const struct treatment *treatment);

#endif
