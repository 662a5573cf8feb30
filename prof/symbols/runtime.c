/*
 * Recognises libmon's own functions in an image that it is linked into.  The
 * runtime is one object file, so any linker keeps its code in this order:
 *
 *	mon_code_begins, its own work, mon_code_ends, the wrappers of libc
 *
 * Before it moncc links spawn.o, which has a few more wrappers.
 */
#include <string.h>

#include "base/prefix.h"
#include "base/table.h"
#include "symbols/symbols.h"

/* On Windows the runtime's names may begin with _libmon_ in place of mon_. */
static const char *
without_prefix(const struct function *function)
{
	const char *name = function->name;

	if (*name == '_' && begins(name, "_lib"))
		name += 4;
	return *name == 'm' && begins(name, "mon_") ? name + 4 : NULL;
}

/* Looks backwards, since the program's own code may be vast and comes first. */
static uint32_t
find_before(const struct function *functions, const struct image *image,
    uint32_t next, const char *name)
{
	while (next != NO_FUNCTION && next > image->first) {
		const char *rest = without_prefix(&functions[--next]);

		if (rest != NULL && strcmp(rest, name) == 0)
			return next;
	}
	return NO_FUNCTION;
}

/* Whether a function that follows mon_code_ends can only be the runtime's. */
static bool
is_wrappers_helper(const struct function *function)
{
	return function->is_static &&
	    (without_prefix(function) != NULL ||
		(function->file != NULL && begins(function->file, "wrap_")));
}

/*
 * No symbol marks the end of the wrappers.  But each is static or weak, and the
 * last function of all is a helper.
 */
static uint32_t
find_last_wrapper(const struct function *functions, uint32_t last, uint32_t end)
{
	for (uint32_t i = last + 1;
	     i < end && (functions[i].is_static || functions[i].is_weak); i++)
		if (is_wrappers_helper(&functions[i]))
			last = i;
	return last;
}

static bool
is_of_spawn(const struct function *function)
{
	static const char *const names[] = {"start_spawn", "start_command",
	    "posix_spawn", "posix_spawnp", "system", "popen"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (strcmp(function->name, names[i]) == 0)
			return function->is_weak || function->is_static;
	return false;
}

static uint64_t
key_of(const struct function *function, size_t length)
{
	/* The runtime's mon_ names are made local, and lose their files. */
	const bool has_file =
	    function->file != NULL && without_prefix(function) == NULL;

	return hash_bytes(
	    has_file ? hash_text(function->file) : 0, function->name, length);
}

/* gcc moves unlikely code to f.cold, which the linker puts somewhere else. */
static void
mark_cold_parts(struct function *functions, size_t count)
{
	struct table names = {.width = 1};
	uint32_t number;

	for (size_t i = 0; i < count; i++)
		if (functions[i].is_runtime)
			table_add(&names,
			    (uint64_t[]){key_of(
				&functions[i], strlen(functions[i].name))},
			    &number);
	for (size_t i = 0; i < count; i++) {
		struct function *function = &functions[i];
		const char *suffix = function->is_static ?
		    strstr(function->name, ".cold") :
		    NULL;

		if (suffix != NULL &&
		    table_find(&names,
			(uint64_t[]){key_of(
			    function, (size_t)(suffix - function->name))},
			&number))
			function->is_runtime = function->is_stub = true;
	}
	table_free(&names);
}

void
mark_runtime(struct symbols *symbols, const struct image *image, bool has_hook)
{
	struct function *functions = symbols->functions;
	const uint32_t end = image->first + image->count;
	const uint32_t ends = find_before(functions, image, end, "code_ends");
	const uint32_t begins =
	    find_before(functions, image, ends, "code_begins");
	uint32_t first, last;

	if (begins == NO_FUNCTION)
		return;
	for (first = begins; first > image->first; first--)
		if (!is_of_spawn(&functions[first - 1]))
			break;
	last = find_last_wrapper(functions, ends, end);
	for (uint32_t i = first; i <= last; i++) {
		functions[i].is_runtime = true;
		functions[i].is_stub = !has_hook || i < begins || i > ends;
	}
	mark_cold_parts(functions + image->first, image->count);
}
