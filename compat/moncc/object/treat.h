/* What moncc does to an object, once the compiler has made it. */
#ifndef MONCC_OBJECT_TREAT_H
#define MONCC_OBJECT_TREAT_H

#include "../words.h"
#include "object.h"

struct treatment {
	/* It has a section and a line for each function, to be ordered by. */
	bool orders;
	bool needs_hooks;   /* one that calls none was written by hand */
	bool drops_lines;   /* the user did not ask for them */
	bool keeps_names;   /* the plain build has such sections too */
	const char *source; /* preprocessed; or NULL */
	struct words files; /* with -flto: those of the link, in order */

	bool has_hooks_first; /* x86-64's __fentry__ */
	bool has_room;	      /* for a pad, before each of them */
	bool lacks_hooks;     /* the room is larger, to hold them too */

	struct words weak; /* functions that are to give way to others' */
	unsigned remarks;  /* for prof */
};

/* Leaves any other kind of file alone. */
void treat_object(const char *path, const struct treatment *treatment);

/* Those of some names that an object uses and does not define. */
struct words undefined_in(const char *path, const char *const *names);
bool is_defined_in(const char *path, const char *name);

/* Whether compiled code is in .text, though each function has a section. */
bool has_stray_code(const char *path);

/* The rest are steps of treat_object(). */

/* Where a section's code begins in the source. */
struct first_line {
	const char *file; /* its base name */
	uint64_t line, column;
};

/* One for each section; the line is 0 if it is unknown. */
struct first_line *first_lines(const struct elf_object *object);
void drop_lines(struct elf_object *object);

void order_functions(
    struct elf_object *object, const struct treatment *treatment);
void supply_hooks(struct elf_object *object);
void prepare_pads(struct elf_object *object, bool has_room);

#endif
