#include "symbols/demangle.h"

#include <stdlib.h>
#include <string.h>

#include "symbols/filter.h"

bool
is_mangled(const char *name)
{
	static const char letters[] = "abcdefghijklmnopqrstuvwxyz"
				      "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
				      "0123456789_.$@";

	/* In Rust's v0 a path follows _R, and each part has its length. */
	return name[0] == '_' &&
	    (name[1] == 'Z' ||
		(name[1] == 'R' && (name[2] == 'N' || name[2] == 'I') &&
		    strpbrk(name, "123456789") != NULL)) &&
	    name[strspn(name, letters)] == '\0';
}

bool
demangle(
    const char **names, size_t count, struct arena *arena, struct refusal *why)
{
	static const char *const arguments[] = {
	    "c++filt", "--no-strip-underscore", NULL};
	struct mon_bytes output;
	size_t first = 0;
	char *text, *name;
	FILE *input;

	while (first < count && !is_mangled(names[first]))
		first++;
	if (first == count)
		return true;
	if ((input = open_filter(arguments[0], why)) == NULL)
		return false;
	for (size_t i = first; i < count; i++)
		if (is_mangled(names[i]))
			fprintf(input, "%s\n", names[i]);
	if (!run_filter(arguments, input, &output, why))
		return false;
	text = arena_printf(arena, "%s", (char *)output.data);
	free(output.data);
	for (size_t i = first; i < count; i++)
		if (is_mangled(names[i]) && (name = take_line(&text)) != NULL)
			names[i] = name;
	return true;
}
