/* What debugging information says of addresses: functions, files and lines. */
#ifndef PROF_SYMBOLS_SOURCE_H
#define PROF_SYMBOLS_SOURCE_H

#include "base/memory.h"

/*
 * A function as the source has it.  Within one answer, all its copies, inlined
 * or not and from whatever unit, share one record, so pointers can be compared.
 */
struct source_function {
	const char *name; /* as a symbol has it, so mangled where possible */
	const char *file; /* of its definition, or NULL */
	uint32_t line;	  /* likewise, or 0 */

	/* These two are complete only if the query had wants_survey. */
	bool has_inlined_copy;
	uint64_t address; /* the entry of a copy that is not inlined, or 0 */
};

/*
 * The first frame of an address is the innermost function, with the line of the
 * address itself.  Each outer one has the line of the call that was inlined.
 * The last is the function that the symbol table has there.
 */
struct source_frame {
	const struct source_function *function; /* NULL only in the last */
	const char *file;			/* NULL if there is no line */
	uint32_t line;				/* 0 if there is none */
	const struct source_frame *outer;	/* NULL in the last */
};

struct source_query {
	const struct object *object; /* one with a debug_path */
	const uint64_t *addresses;   /* at link time, in any order */
	size_t count;

	/* Asks for every unit to be read, to find all the inlined copies. */
	bool wants_survey;
};

struct source_answer {
	/* One for each address; NULL where nothing is known. */
	const struct source_frame **frames;

	/*
	 * With wants_survey: an address in each piece of code (clones and
	 * cold parts too) whose function also has an inlined copy.  The counts
	 * of these functions miss the calls that were inlined.
	 */
	const uint64_t *partly_inlined;
	size_t partly_inlined_count;
};

/*
 * Everything is kept in the arena.  A file without debugging information is not
 * an error.  Even after a refusal the answer is safe to use, though any or all
 * of its frames may be NULL.  The advice is only of inlined functions.
 */
bool look_up_source(const struct source_query *query, struct arena *arena,
    struct source_answer *answer, struct advice *advice, struct refusal *why);

#endif
