/* The symbols stage: from objects to one table of the code in all images. */
#ifndef PROF_SYMBOLS_SYMBOLS_H
#define PROF_SYMBOLS_SYMBOLS_H

#include "base/table.h"
#include "symbols/object.h"

#define NO_FUNCTION UINT32_MAX

enum function_kind {
	NAMED_CODE,
	MARKED_CODE,  /* from a MARK to the next, or to its function's end */
	UNNAMED_CODE, /* all of an image that no symbol covers */
	HOOK_CODE,    /* the runtime's own work */

	/* The frames stage adds these. */
	INLINED_CODE, /* all the inlined copies of a function in one image */
	NO_CODE	      /* a label in the graph, such as <unknown> */
};

struct function {
	/* The frames stage changes these two from the symbol's own name. */
	const char *name;      /* as --names asks */
	const char *full_name; /* demangled, if --names or a pattern needs it */

	const char *raw_name;
	const char *file; /* a static or inlined function's source, or NULL */
	const char *qualifier; /* NULL unless its image has another so named */
	uint64_t address, end; /* at link time; both 0 unless named or marked */
	uint32_t image;

	/*
	 * The function whose row stands for this code: itself, unless it is a
	 * folded static, a copy of a mark, or the runtime's own work.
	 */
	uint32_t owner;
	uint8_t kind;
	bool is_static;
	bool is_weak;	 /* unknown in a saved profile */
	bool is_runtime; /* libmon's, though it may lie in the program */

	/* It passes calls on: an entry of the PLT, or a wrapper of libmon's. */
	bool is_stub;

	/* It is counted only where other images call it, and has that name. */
	bool is_import;

	/* From the frames stage. */
	const char *source_file; /* of its definition, or NULL */
	const char *source_name; /* which its inlined copies have, or NULL */
	bool has_source;	 /* debugging information covers its entry */
	bool has_inlined_copy;	 /* so its count misses some of its calls */
	uint32_t position;	 /* of its first line */
};

struct image {
	const char *name;	     /* short, but like no other image's */
	const char *tag;	     /* the name in square brackets */
	const char *path;	     /* where the file was found, or NULL */
	const struct object *object; /* NULL if there are no symbols */
	uint32_t first, count; /* its named functions, in order of address */
	uint32_t first_import, import_count; /* likewise, after all of those */
	uint32_t unnamed;
	bool is_program; /* the first image, or another program of a job */
};

struct symbols {
	/* Indexed by a place's image, so [0] is code outside every image. */
	struct image *images;
	size_t image_count; /* with that one */
	struct function *functions;
	size_t function_count;
	uint32_t hook;
	bool has_several_programs;

	/* For import_called(): a pad with a target, and its function. */
	struct table routes;
	uint32_t *route_imports;

	struct arena memory;
};

/*
 * objects is indexed like the images, and one whose path is NULL was not found.
 * They must outlive the result.
 */
void list_symbols(const struct profile *profile, const struct object *objects,
    const struct options *options, struct symbols *symbols);
void free_symbols(struct symbols *symbols);

/* The code that holds a place, whoever owns it.  Never NO_FUNCTION. */
uint32_t code_at(const struct symbols *symbols, struct mon_place place);

/* The function whose row stands for a place, if inlining is not shown. */
uint32_t function_at(const struct symbols *symbols, struct mon_place place);

/* The same for the call instruction before a return address. */
uint32_t function_before(const struct symbols *symbols, struct mon_place place);

/*
 * The function whose row has the calls of an import's arc.  NO_FUNCTION if they
 * are counted further on too, or have no name.
 */
uint32_t import_called(
    const struct symbols *symbols, const struct mon_arc *arc);

/* Appends to an array of make_room(), and returns the function's number. */
uint32_t add_function(
    struct function **functions, size_t *count, struct function function);

/* For list_symbols: appends an image's named code, in order of address. */
void cut_code(
    struct symbols *symbols, const struct object *object, uint32_t image);

/*
 * Likewise: sets is_runtime.  The wrappers become stubs, and so does the rest
 * if there is no row of the hook to take it.
 */
void mark_runtime(
    struct symbols *symbols, const struct image *image, bool has_hook);

/* Likewise, last: adds the functions that have is_import. */
void add_imports(struct symbols *symbols, const struct mon_profile *mon);

#endif
