/*
 * An address alone may not tell which import a sample is in.  memcpy and
 * memmove can be one piece of code, and strcasecmp runs on into another
 * function's.  The call site below it tells, since its calls were counted by
 * name.
 */
#include <stdlib.h>

#include "frames/frames.h"

#define SEVERAL (NO_FUNCTION - 1)

/* Keyed by a site, a library, and the owner of its code or NO_FUNCTION. */
struct callees {
	struct table keys;
	uint32_t *imports;
};

enum {
	KEY_WIDTH = 3
};

static void
make_key(struct mon_place site, uint32_t library, uint32_t owner,
    uint64_t key[KEY_WIDTH])
{
	key[0] = (uint64_t)site.image << 32 | library;
	key[1] = site.address;
	key[2] = owner;
}

static void
add_callee(struct callees *callees, const struct mon_arc *arc, uint32_t owner,
    uint32_t import)
{
	uint64_t key[KEY_WIDTH];
	uint32_t number;

	make_key(arc->site, arc->target.image, owner, key);
	if (table_add(&callees->keys, key, &number)) {
		callees->imports =
		    make_room(callees->imports, number, sizeof(import));
		callees->imports[number] = import;
	} else if (callees->imports[number] != import) {
		callees->imports[number] = SEVERAL;
	}
}

/* Code that the library exports has a right to its own name. */
static uint32_t
import_below(const struct frames *frames, const struct callees *callees,
    struct mon_place site, uint32_t owner)
{
	const struct function *function = &frames->functions[owner];
	const bool is_private = function->kind == UNNAMED_CODE ||
	    (function->is_static && !function->is_stub);
	uint64_t key[KEY_WIDTH];
	uint32_t number;

	make_key(site, function->image, is_private ? NO_FUNCTION : owner, key);
	return function->image != site.image &&
		table_find(&callees->keys, key, &number) &&
		callees->imports[number] != SEVERAL ?
	    callees->imports[number] :
	    owner;
}

void
find_imports_by_site(struct frames *frames)
{
	const struct symbols *symbols = frames->symbols;
	const struct mon_profile *mon = &frames->profile.mon;
	struct callees callees = {.keys.width = KEY_WIDTH};

	for (const struct mon_arc *arc = mon->arcs;
	     arc < mon->arcs + mon->arc_count; arc++) {
		const uint32_t import =
		    arc->is_import ? import_called(symbols, arc) : NO_FUNCTION;

		if (import == NO_FUNCTION || symbols->functions[import].is_stub)
			continue;
		add_callee(&callees, arc, NO_FUNCTION, import);
		add_callee(&callees, arc,
		    function_at(symbols,
			(struct mon_place){arc->target.image, arc->target.low}),
		    import);
	}
	if (callees.imports == NULL)
		return;
	frames->context_imports = arena_allocate(
	    &frames->memory, mon->context_count, sizeof(uint32_t));
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const struct mon_context *parent =
		    &mon->contexts[context->parent == 0 ? i :
							  context->parent - 1];
		uint32_t owner, import;

		if (parent == context || parent->kind != MON_RETURN ||
		    context->elided || context->kind > MON_RETURN)
			continue;
		owner = function_at(symbols, place_of_context(context));
		import = import_below(frames, &callees, parent->place, owner);
		if (import != owner)
			frames->context_imports[i] = import;
	}
	table_free(&callees.keys);
	free(callees.imports);
}
