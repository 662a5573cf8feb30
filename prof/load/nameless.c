/*
 * Says which files have no names, if the report is the worse for it.  A job may
 * run hundreds of such programs, so each cause gets one line.
 */
#include "load/nameless.h"

#include <stdlib.h>

#include "format/support.h"
#include "symbols/symbols.h"

enum {
	NOTABLE_PART = 10 /* one in so many */
};

/* What the report cannot name in an image. */
struct loss {
	uint64_t ns;
	bool has_calls;
	bool is_on_stack;
};

/*
 * A program that was built for profiling is studied for its own sake, so its
 * stripped libraries are mentioned only if they carry names that went unread.
 */
static bool
is_stripped_file(const struct inputs *inputs, size_t number)
{
	const struct mon_profile *mon = &inputs->profile.mon;
	const struct object *object = &inputs->objects[number];

	return object->is_stripped &&
	    (mon->images[number - 1].flags & MON_IMAGE_NO_FILE) == 0 &&
	    (number == PROGRAM_IMAGE || object->needs_xz ||
		(mon->run[MON_FLAGS] & MON_FROM_RUN) != 0);
}

static bool
is_missing_file(const struct inputs *inputs, size_t number)
{
	return inputs->troubles[number] != NULL;
}

/* Gives one for each image, to free().  Adds up all the time in *total. */
static struct loss *
find_losses(const struct inputs *inputs, bool has_waits, uint64_t *total)
{
	const struct mon_profile *mon = &inputs->profile.mon;
	struct loss *losses = allocate(inputs->object_count, sizeof(*losses));
	struct object *stripped =
	    allocate(inputs->object_count, sizeof(*stripped));
	struct symbols symbols;

	for (size_t i = PROGRAM_IMAGE; i < inputs->object_count; i++)
		if (is_stripped_file(inputs, i))
			stripped[i] = inputs->objects[i];
	list_symbols(
	    &inputs->profile, stripped, &(struct options){0}, &symbols);
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const struct mon_place place = context->place;
		const uint64_t ns = mon_saturating_add(
		    context->self_ns, has_waits ? context->blocked_ns : 0);
		struct loss *loss = &losses[place.image];

		*total = mon_saturating_add(*total, ns);
		if (code_at(&symbols, place) !=
		    symbols.images[place.image].unnamed)
			continue;
		loss->ns = mon_saturating_add(loss->ns, ns);
		loss->is_on_stack = true;
		loss->has_calls |= context->kind == MON_ENTRY;
	}
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_place callee = mon->arcs[i].callee;

		losses[callee.image].has_calls |= !mon->arcs[i].is_import &&
		    code_at(&symbols, callee) ==
			symbols.images[callee.image].unnamed;
	}
	free_symbols(&symbols);
	free(stripped);
	return losses;
}

/* The images that lack names for one kind of reason, and what that costs. */
struct nameless {
	struct loss loss;
	size_t costliest; /* 0 if the report has none of them */
	const char *others;
};

static struct nameless
find_nameless(struct inputs *inputs, const struct loss *losses,
    bool (*is_one)(const struct inputs *, size_t))
{
	struct nameless all = {.others = ""};
	size_t count = 0;

	for (size_t i = PROGRAM_IMAGE; i < inputs->object_count; i++) {
		if (!is_one(inputs, i) ||
		    (!losses[i].is_on_stack && !losses[i].has_calls))
			continue;
		if (count++ == 0 || losses[i].ns > losses[all.costliest].ns)
			all.costliest = i;
		all.loss.ns = mon_saturating_add(all.loss.ns, losses[i].ns);
		all.loss.has_calls |= losses[i].has_calls;
	}
	if (count > 1)
		all.others = arena_printf(&inputs->memory,
		    " (likewise %zu other file%s)", count - 1,
		    count == 2 ? "" : "s");
	return all;
}

static void
mention_stripped(const struct inputs *inputs, struct nameless stripped,
    struct advice *advice)
{
	const struct object *object = &inputs->objects[stripped.costliest];
	const char *cure = "";

	if (object->needs_xz)
		cure = "; its .gnu_debugdata has their names, but xz failed to "
		       "unpack that, or is not on PATH";
	else if (object->saved == NULL)
		cure = "; its debug symbols, if installed, would name them";
	advise(advice, "%s: stripped, so %s share one row%s%s", object->path,
	    object->symbol_count == 0 ? "its functions" :
					"the functions that it does not export",
	    stripped.others, cure);
}

static void
mention_missing(const struct options *options, const struct inputs *inputs,
    struct nameless missing, struct advice *advice)
{
	const struct mon_image *image =
	    &inputs->profile.mon.images[missing.costliest - 1];

	advise(advice, "%s: the %s %s, so its functions share one row%s; %s",
	    image->path,
	    (image->flags & MON_IMAGE_PROGRAM) != 0 ? "program" : "library",
	    inputs->troubles[missing.costliest], missing.others,
	    options->command != NULL ?
		"it must outlast the command to have names" :
		"give the directory of the one that ran with --search-path");
}

void
mention_nameless(
    const struct options *options, struct inputs *inputs, struct advice *advice)
{
	struct nameless stripped, missing;
	struct loss *losses;
	uint64_t total = 0;
	size_t i = PROGRAM_IMAGE;

	while (i < inputs->object_count && !is_stripped_file(inputs, i) &&
	    !is_missing_file(inputs, i))
		i++;
	if (i == inputs->object_count)
		return;
	losses = find_losses(inputs, options->wall, &total);
	stripped = find_nameless(inputs, losses, is_stripped_file);
	missing = find_nameless(inputs, losses, is_missing_file);
	if (stripped.loss.has_calls || stripped.loss.ns > total / NOTABLE_PART)
		mention_stripped(inputs, stripped, advice);
	if (missing.costliest != 0)
		mention_missing(options, inputs, missing, advice);
	free(losses);
}
