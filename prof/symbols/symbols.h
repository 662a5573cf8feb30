/* From files to symbols, and from symbols to a report's functions. */
#ifndef PROF_SYMBOLS_SYMBOLS_H
#define PROF_SYMBOLS_SYMBOLS_H

#include "base/file.h"
#include "report.h"

#define SYMBOLS_LIMIT (256 * MEBIBYTE) /* of a listing, or of an ELF table */

enum binding {
	LOCAL,
	WEAK,
	GLOBAL
};

/* A name for code. */
struct symbol {
	const char *name;
	const char *file; /* or NULL */
	uint64_t address;
	uint64_t size;	/* 0 if unknown */
	uint64_t limit; /* the end of its section, or UINT64_MAX */
	uint8_t binding;
	bool is_label; /* not known to be a function */
};

/* What the names in a program, defined or not, say of how it was built. */
enum trait {
	CALLS_HOOK = 1,
	STARTS_PROFILING = 2,
	HAS_LIBMON = 4
};

/* A program or library, or the listing that stands for one. */
struct object {
	const char *path;
	const char *debug_path; /* where the symbols came from */
	bool is_elf;
	bool is_stripped; /* it has at most the names that it exports */
	unsigned traits;
	struct symbol *symbols; /* for free() */
	size_t symbol_count;
	size_t names_seen; /* of every kind */
	uint64_t code_low, code_high;

	/* Only for a listing, whose numbers are mere digits at first. */
	unsigned least_radix, usual_radix;

	/* Only for ELF and PE. */
	const struct layout *layout;
	uint8_t build_id[MON_ID_MAX];
	size_t build_id_size;
	uint8_t code_id[MON_CODE_ID_SIZE]; /* only without a build id */
	const char *debug_link;		   /* or NULL */
	uint32_t debug_link_crc;
};

/*
 * The readers keep names in the arena.  If they refuse, there is nothing else
 * to free.  read_elf sets is_elf even then.
 */
bool read_elf(FILE *file, uint64_t size, const char *path, struct arena *arena,
    struct object *object);

/* The same for a Windows file, which is given whole. */
bool parse_pe(const char *path, struct mon_bytes contents, struct arena *arena,
    struct object *object);

/* A NUL follows the contents.  A listing needs settle_radix() before use. */
bool parse_listing(const char *path, struct mon_bytes contents,
    struct arena *arena, struct object *object);
bool read_listing(const char *path, struct arena *arena, struct object *object);
bool read_through_nm(
    const char *path, struct arena *arena, struct object *object);

void settle_radix(struct object *object, const struct mon_profile *mon);

/* A program or library of any format, with its separate debug file if any. */
bool read_object(const char *path, const struct options *options,
    struct arena *arena, struct object *object);

/* Where a path from a profile leads, allowing for drive letters under wine. */
const char *path_here(const char *recorded, struct arena *arena);
const char *without_drive(const char *recorded);
/* Adds ".exe" if only that names a file. */
const char *with_program_suffix(const char *path, struct arena *arena);

/* False only if the two are known to differ. */
bool is_object_of(const struct object *object, const struct mon_image *image);

/* Where there are no ids: refuses a profile whose addresses are foreign. */
bool fits_program(const struct profile *profile, const struct object *program);

/* Finds a library, or advises that it is missing or changed. */
bool find_library(const struct mon_image *image, const struct options *options,
    struct report *report, struct object *object);

/* For the readers: every name goes to note_name, and code to add_symbol too. */
void note_name(struct object *object, const char *name);
void add_symbol(struct object *object, struct symbol symbol);

/* Makes the report's images and functions, given its profile. */
void list_functions(struct report *report, const struct object *program,
    const struct options *options);

/* For list_functions: appends an image's named code, in order of address. */
void cut_code(
    struct report *report, const struct object *object, uint32_t image);
void demangle_names(struct report *report, const struct image *image);
bool is_mangled(const char *name);
uint32_t add_function(struct report *report, struct function function);

#endif
