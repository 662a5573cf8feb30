/* How functions are written for people. */
#include "frames/frames.h"

#define INLINED_MARK " (inlined)"

bool
is_linked_runtime(const struct frames *frames, const struct function *function)
{
	return function->kind == HOOK_CODE ||
	    (function->is_runtime &&
		(frames->profile.mon.images[function->image - 1].flags &
		    MON_IMAGE_PROGRAM) != 0);
}

const char *
image_name(const struct frames *frames, uint32_t function)
{
	const struct function *named = &frames->functions[function];

	if (named->kind == NO_CODE)
		return "";
	return is_linked_runtime(frames, named) ?
	    "libmon" :
	    frames->symbols->images[named->image].name;
}

/* NULL for the only program, and for the hook. */
static const char *
library_of(const struct frames *frames, const struct function *function)
{
	if (function->kind != HOOK_CODE && is_linked_runtime(frames, function))
		return "[libmon]";
	if (function->kind == HOOK_CODE || function->kind == NO_CODE ||
	    (function->image == PROGRAM_IMAGE &&
		!frames->symbols->has_several_programs))
		return NULL;
	return frames->symbols->images[function->image].tag;
}

static void
put_part(const char *before, const char *text, const char *after, FILE *to)
{
	if (text == NULL)
		return;
	fputs(before, to);
	put_printable(text, to);
	fputs(after, to);
}

void
put_label(const struct frames *frames, uint32_t function, FILE *to)
{
	const struct function *named = &frames->functions[function];

	put_printable(named->name, to);
	put_part(" (", named->qualifier, ")", to);
	if (named->kind == INLINED_CODE)
		fputs(INLINED_MARK, to);
	put_part(" ", library_of(frames, named), "", to);
}

const char *
label_for(const struct frames *frames, const struct function *named,
    bool is_marked, struct arena *arena)
{
	const char *label = named->name, *library = library_of(frames, named);

	if (named->qualifier != NULL)
		label = arena_printf(arena, "%s (%s)", label, named->qualifier);
	if (named->kind == INLINED_CODE && is_marked)
		label = arena_printf(arena, "%s" INLINED_MARK, label);
	if (library != NULL)
		label = arena_printf(arena, "%s %s", label, library);
	return label;
}

const char *
label_of(const struct frames *frames, uint32_t function, struct arena *arena)
{
	return label_for(frames, &frames->functions[function], true, arena);
}

const char *
name_for_scripts(const struct function *function, const struct options *options)
{
	if (options->names != SHORT_NAMES)
		return function->name;
	return options->demangle ? function->full_name : function->raw_name;
}
