/*
 * The names that prof --save keeps in a profile, in place of an object file.
 * mon.out(5) specifies the bytes, and output/save.c writes them.
 */
#ifndef PROF_SYMBOLS_SAVED_H
#define PROF_SYMBOLS_SAVED_H

#include "symbols/object.h"
#include "symbols/source.h"

/* These numbers are on disk: add new ones, and never change one. */
enum {
	SAVED_STRIPPED = 1,    /* of a block, beside moncc's remarks */
	SAVED_STATIC = 1,      /* of a symbol */
	SAVED_STUB = 2,	       /* likewise */
	SAVED_RUNTIME = 4,     /* likewise */
	SAVED_INLINED_COPY = 1 /* of a source function */
};

/* The object points into image->names.  A refusal leaves nothing to free. */
bool read_saved(
    const struct mon_image *image, struct arena *arena, struct object *object);

/* As look_up_source(), for an object whose "saved" is not NULL. */
void look_up_saved(const struct saved_source *saved,
    const struct source_query *query, struct arena *arena,
    struct source_answer *answer);

#endif
