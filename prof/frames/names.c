/*
 * Gives the functions the names that --names asks for, and tells apart those
 * that then have the same one.  A C++ program has thousands of functions that
 * never ran, so only those that the report can show are named.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "frames/frames.h"
#include "symbols/demangle.h"
#include "symbols/short_name.h"

enum {
	LONGEST_DIFFERENCE = 32
};

/* Steps past the return type that a template's instance has in its name. */
static const char *
after_return_type(const char *name)
{
	const char *start = name;

	for (int depth = 0; *name != '\0'; name++) {
		if (depth == 0 &&
		    (*name == '(' || strncmp(name, "operator", 8) == 0))
			break;
		depth += (*name == '<') - (*name == '>');
		if (depth == 0 && *name == ' ')
			start = name + 1;
	}
	return start;
}

/*
 * The offset of the first template argument or parameter in which the full
 * names of a group differ, counted from the end of the return type.
 */
static size_t
common_length(struct function *const *group, size_t count)
{
	const char *first = after_return_type(group[0]->full_name);
	const char *hash = find_rust_hash(first);
	size_t length = strlen(first) + 1;

	for (size_t i = 1; i < count; i++) {
		const char *other = after_return_type(group[i]->full_name);
		size_t same = 0;

		while (same < length && other[same] == first[same])
			same++;
		length = same;
	}
	if (length > strlen(first))
		return strlen(first);
	/* In Rust's older mangling, instances differ only in their hashes. */
	if (hash != NULL && *hash == ':' && first + length > hash)
		return 0;
	/* A function and a template of one name: f(int) and f<char>(). */
	if (length > 0 && first[length] != '\0' &&
	    strchr("<(", first[length]) != NULL)
		return length;
	while (length > 0 && strchr("<(),", first[length - 1]) == NULL)
		length--;
	return length;
}

/*
 * The argument that text begins with, without scopes or arguments of its own:
 * "std::vector<int> const&, int)" gives "vector const&".  NULL if there is
 * none.
 */
static const char *
first_argument(const char *text, struct arena *arena)
{
	char kept[LONGEST_DIFFERENCE];
	size_t length = 0, word = 0;
	int depth = 0;

	text +=
	    *text == '<' || (*text == '(' && strncmp(text, "(anon", 5) != 0);
	text += strspn(text, " ");
	if (*text == ')')
		return "void";
	for (; *text != '\0' && (depth > 0 || strchr(",>)", *text) == NULL);
	     text++) {
		depth += strchr("<(", *text) != NULL;
		if (depth == 0 && *text == ':')
			length = word;
		else if (depth == 0 && strchr("{}", *text) == NULL &&
		    length < sizeof(kept))
			kept[length++] = *text;
		if (depth == 0 && *text == ' ')
			word = length;
		depth -= strchr(">)", *text) != NULL;
	}
	while (length > 0 && kept[length - 1] == ' ')
		length--;
	return length == 0 ? NULL :
			     arena_printf(arena, "%.*s", (int)length, kept);
}

static void
add_to_qualifier(struct function *function, const char *between,
    const char *text, struct arena *arena)
{
	if (text != NULL)
		function->qualifier = function->qualifier == NULL ?
		    text :
		    arena_printf(
			arena, "%s%s%s", function->qualifier, between, text);
}

static int
compare_text(const char *one, const char *other)
{
	return strcmp(one == NULL ? "" : one, other == NULL ? "" : other);
}

static bool
are_alike(const struct function *a, const struct function *b)
{
	return compare_text(a->qualifier, b->qualifier) == 0;
}

/* Orders by name and file, so that "#1" and "#2" mean the same in every run. */
static int
compare_namesakes(const void *one, const void *other)
{
	const struct function *a = *(struct function *const *)one;
	const struct function *b = *(struct function *const *)other;
	int order = compare_text(a->qualifier, b->qualifier);

	if (order == 0)
		order = strcmp(a->raw_name, b->raw_name);
	if (order == 0)
		order = compare_text(a->file, b->file);
	return order != 0 ? order : a < b ? -1 : 1;
}

/*
 * A way to tell apart functions whose labels are still equal, by adding to
 * their qualifiers. tell_apart() tries these in turn.
 */
typedef void distinction(
    struct function **group, size_t count, struct arena *arena);

static void
by_argument(struct function **group, size_t count, struct arena *arena)
{
	const size_t common = common_length(group, count);

	/* If common is 0, the names differ before any argument begins. */
	for (size_t i = 0; common > 0 && i < count; i++) {
		const char *argument = first_argument(
		    after_return_type(group[i]->full_name) + common, arena);

		if (compare_text(argument, group[i]->qualifier) != 0)
			add_to_qualifier(group[i], ", ", argument, arena);
	}
}

static void
by_file(struct function **group, size_t count, struct arena *arena)
{
	bool differ = false;

	for (size_t i = 1; i < count; i++)
		differ |= compare_text(group[0]->file, group[i]->file) != 0;
	for (size_t i = 0; differ && i < count; i++)
		if (group[i]->kind == INLINED_CODE && group[i]->file != NULL)
			add_to_qualifier(
			    group[i], ", ", base_name(group[i]->file), arena);
}

static void
by_number(struct function **group, size_t count, struct arena *arena)
{
	for (size_t i = 0; i < count; i++)
		add_to_qualifier(group[i], " ",
		    group[i]->qualifier == NULL && group[i]->end != 0 ?
			arena_printf(arena, "0x%" PRIx64, group[i]->address) :
			arena_printf(arena, "#%zu", i + 1),
		    arena);
}

static void
tell_apart(struct function **group, size_t count, struct arena *arena)
{
	static distinction *const distinctions[] = {
	    by_argument, by_argument, by_file, by_number};

	for (size_t i = 0; i < COUNT_OF(distinctions); i++) {
		qsort(
		    group, count, sizeof(struct function *), compare_namesakes);
		for (size_t first = 0, end = 0; first < count; first = end) {
			while (
			    end < count && are_alike(group[first], group[end]))
				end++;
			if (end - first > 1)
				distinctions[i](
				    group + first, end - first, arena);
		}
	}
}

/*
 * Qualifies the functions that would have equal labels.  A label shows the
 * image and "(inlined)", so functions that differ in those are not namesakes.
 */
static void
find_namesakes(struct frames *frames, const uint32_t *shown, size_t count)
{
	struct mon_pair *pairs = allocate(count, 2 * sizeof(*pairs));
	struct function **order = allocate(count, sizeof(struct function *));

	for (size_t i = 0; i < count; i++) {
		const struct function *function = &frames->functions[shown[i]];
		const uint32_t kind[] = {
		    function->image, function->kind == INLINED_CODE};

		pairs[i] = (struct mon_pair){
		    hash_bytes(hash_text(function->name), kind, sizeof(kind)),
		    shown[i]};
	}
	mon_sort(pairs, pairs + count, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		for (; end < count && pairs[end].key == pairs[first].key; end++)
			order[end] = &frames->functions[pairs[end].value];
		if (end - first > 1)
			tell_apart(order + first, end - first, &frames->memory);
	}
	free(order);
	free(pairs);
}

static void
demangle_shown(struct frames *frames, const uint32_t *shown, size_t count,
    enum names style, struct advice *advice)
{
	const char **names = allocate(count, sizeof(*names));
	struct refusal why;

	for (size_t i = 0; i < count; i++)
		names[i] = frames->functions[shown[i]].raw_name;
	if (!demangle(names, count, &frames->memory, &why))
		advise(advice, "%s: names stay mangled: %s",
		    frames->symbols->images[PROGRAM_IMAGE].name, why.text);
	for (size_t i = 0; i < count; i++) {
		struct function *function = &frames->functions[shown[i]];

		function->full_name = names[i];
		if (style == FULL_NAMES)
			function->name = names[i];
		else if (style == SHORT_NAMES)
			function->name = short_name(names[i], &frames->memory);
	}
	free(names);
}

/* Whether any name is of C++, Rust or Fortran, perhaps demangled by nm -C. */
static bool
has_encoded_names(const struct frames *frames)
{
	for (size_t i = 0; i < frames->function_count; i++)
		if (is_mangled(frames->functions[i].name) ||
		    strstr(frames->functions[i].name, "_MOD_") != NULL ||
		    strpbrk(frames->functions[i].name, "(:") != NULL)
			return true;
	return false;
}

void
name_functions(
    struct frames *frames, const struct options *options, struct advice *advice)
{
	const bool needs_demangling =
	    (options->names != RAW_NAMES || options->only.count > 0 ||
		options->hide.count > 0) &&
	    has_encoded_names(frames);
	uint32_t *shown;
	size_t count = 0;
	bool *is_used;

	if (!needs_demangling &&
	    frames->function_count == frames->symbols->function_count)
		return;
	make_functions_writable(frames);
	is_used = find_used(frames);
	shown = allocate(frames->function_count, sizeof(*shown));
	for (uint32_t i = 0; i < frames->function_count; i++)
		if ((is_used[i] || options->show_unused) &&
		    frames->functions[i].owner == i)
			shown[count++] = i;
	if (needs_demangling)
		demangle_shown(frames, shown, count, options->names, advice);
	find_namesakes(frames, shown, count);
	free(shown);
	free(is_used);
}
