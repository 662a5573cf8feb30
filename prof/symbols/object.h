/* From programs, libraries and listings to their symbols. */
#ifndef PROF_SYMBOLS_OBJECT_H
#define PROF_SYMBOLS_OBJECT_H

#include "base/file.h"
#include "format/pe.h"
#include "input/profile.h"
#include "options.h"

#define SYMBOLS_LIMIT (256 * MEBIBYTE) /* of a listing, or of an ELF table */
#define PE_LIMIT (2047 * MEBIBYTE)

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
	bool is_ifunc;
	bool is_stub;	    /* the linker's code for calling another function */
	bool is_runtime;    /* as a saved profile says */
	bool is_descriptor; /* the address is still in ppc64's .opd */
};

/* The offset of a section without bytes, as code has in a debug file. */
#define NOT_IN_FILE UINT64_MAX

/* A section of code, and where it is in the file. */
struct extent {
	uint64_t address, size, offset;
};

/* The CPUs whose code prof looks into, by their numbers in ELF. */
enum machine {
	MACHINE_I386 = 3,
	MACHINE_PPC64 = 21,
	MACHINE_S390 = 22,
	MACHINE_ARM = 40,
	MACHINE_X86_64 = 62,
	MACHINE_AARCH64 = 183,
	MACHINE_RISCV = 243
};

/* The addresses of symbols, such as etext, that often bound a range. */
struct landmarks {
	uint64_t addresses[4];
	size_t count;
};

/* What the names in a program, defined or not, say of how it was built. */
enum trait {
	CALLS_HOOK = 1,
	STARTS_PROFILING = 2,
	HAS_LIBMON = 4
};

/* The file to which dwz moved what several debug files had in common. */
struct shared_debug_file {
	const char *name; /* as recorded; NULL if there is no such file */
	struct mon_bytes id;
	const char *path; /* where it was found, or NULL */
};

/* A program or library, or the listing that stands for one. */
struct object {
	const char *path;
	const char *debug_path; /* where its lines are to be read */

	/* From a saved profile, in place of debug_path; or NULL. */
	const struct saved_source *saved;

	bool is_binary;	    /* ELF or PE, and not a listing */
	bool is_stripped;   /* it has at most the names that it exports */
	bool needs_xz;	    /* its MiniDebugInfo could not be unpacked */
	bool seems_rebuilt; /* look_for_another_build() has warned of it */
	unsigned traits;
	unsigned remarks;	/* from moncc */
	struct symbol *symbols; /* for free() */
	size_t symbol_count;
	size_t names_seen; /* of every kind */
	uint64_t code_low, code_high;
	struct landmarks starts; /* __executable_start, eprol and _start */
	struct landmarks ends;	 /* etext, with any number of underscores */

	/* Only for a listing; see settle_radix(). */
	unsigned least_radix, usual_radix;
	bool lacks_statics; /* it was made with nm -g */

	/* Only for ELF and PE. */
	const struct layout *layout;
	uint8_t build_id[MON_ID_MAX];
	size_t build_id_size;
	uint8_t code_id[MON_CODE_ID_SIZE];
	bool has_code_id;	/* only if the runtime can see no build id */
	bool has_debug_info;	/* debug_path has DWARF or stabs */
	const char *debug_link; /* or NULL */
	uint32_t debug_link_crc;
	uint16_t machine;
	struct extent *extents; /* in order of address */
	size_t extent_count;

	/* Only for ELF. */
	const char *interpreter;      /* NULL if it needs no dynamic loader */
	struct mon_bytes descriptors; /* big-endian ppc64's .opd */
	uint64_t descriptors_address;
	struct mon_bytes mini_debug_info; /* .gnu_debugdata, if is_stripped */
	struct shared_debug_file shared;
};

/*
 * The readers keep names in the arena.  If they refuse, there is nothing else
 * to free.  read_elf sets is_binary even then.
 */
bool read_elf(FILE *file, uint64_t size, const char *path, struct arena *arena,
    struct object *object, struct refusal *why);

/* 0 if it cannot be told. */
uint64_t stream_size(FILE *file);

/* Reads only the ids and links of any ELF file.  There is nothing to free. */
bool read_elf_identity(
    const char *path, struct arena *arena, struct object *object);

/* As read_elf(), for a Windows file, which is given whole. */
bool parse_pe(const char *path, struct mon_bytes contents, struct arena *arena,
    struct object *object, struct refusal *why);

/* What a Windows file holds of a section; nothing if there is none so named. */
struct mon_bytes pe_section_named(const struct mon_pe *pe, const char *name);

/* A NUL follows the contents.  A listing needs settle_radix() before use. */
bool parse_listing(const char *path, struct mon_bytes contents,
    struct arena *arena, struct object *object, struct advice *advice,
    struct refusal *why);
bool read_listing(const char *path, struct arena *arena, struct object *object,
    struct advice *advice, struct refusal *why);
bool read_through_nm(const char *path, struct arena *arena,
    struct object *object, struct advice *advice, struct refusal *why);

void settle_radix(struct object *object, const struct mon_profile *mon);

/* A program or library of any format, with its separate debug file if any. */
bool read_object(const char *path, const struct options *options,
    struct arena *arena, struct object *object, struct advice *advice,
    struct refusal *why);

/* Turns a path from a profile into a local one, such as "C:/x" under wine. */
const char *path_here(const char *recorded, struct arena *arena);
const char *without_drive(const char *recorded);
/* Adds ".exe" if only that names a file. */
const char *with_program_suffix(const char *path, struct arena *arena);

/* False only if the two are known to differ. */
bool is_object_of(const struct object *object, const struct mon_image *image);

struct mon_bytes build_id_of(const struct object *object);
bool has_build_id(const struct object *object, struct mon_bytes id);
const char *id_as_text(struct mon_bytes id, struct arena *arena);

/* For files without ids: refuses a profile with addresses outside the code. */
bool fits_program(const struct profile *profile, const struct object *program,
    struct refusal *why);

/* After fits_program(): warns if the two seem to be of different builds. */
void look_for_another_build(const struct profile *profile,
    struct object *program, struct advice *advice);

/* Finds a file.  Returns NULL, or what is wrong, such as "is missing". */
const char *find_image(const struct mon_image *image,
    const struct options *options, const char *program, struct arena *arena,
    struct object *object, struct advice *advice);

/* Finds the image that has no file, the vDSO, if a copy is at hand. */
bool find_vdso(const struct mon_image *image, const struct options *options,
    struct arena *arena, struct object *object);

/* The first extent that ends above an address, or NULL. */
const struct extent *extent_after(
    const struct object *object, uint64_t address);

/* Reads from the object's own file; false unless all the bytes are code. */
bool read_code(const struct object *object, FILE *file, uint64_t address,
    uint8_t *bytes, size_t size);

/* For ppc64, once any separate debug file has been read. */
void resolve_descriptors(struct object *object);

/*
 * For the readers: every name goes to note_name, one that has an address to
 * note_landmark too, and code to add_symbol.
 */
void note_name(struct object *object, const char *name);
void note_landmark(struct object *object, const char *name, uint64_t address);
void add_symbol(struct object *object, struct symbol symbol);
void sort_extents(struct object *object);

#endif
