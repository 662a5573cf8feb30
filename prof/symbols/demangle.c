/* Gives C++ functions their source names, through c++filt. */
#include <stdlib.h>
#include <string.h>

#include "symbols/filter.h"
#include "symbols/symbols.h"

bool
is_mangled(const char *name)
{
	static const char letters[] = "abcdefghijklmnopqrstuvwxyz"
				      "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
				      "0123456789_.$";

	return strncmp(name, "_Z", 2) == 0 &&
	    name[strspn(name, letters)] == '\0';
}

void
demangle_names(struct report *report, const struct image *image)
{
	static const char *const arguments[] = {
	    "c++filt", "--no-strip-underscore", NULL};
	struct function *first = report->functions + image->first;
	struct function *end = first + image->count;
	struct mon_bytes output;
	char *text, *name;
	FILE *input;

	while (first < end && !is_mangled(first->name))
		first++;
	if (first == end)
		return;
	input = open_filter(arguments[0]);
	for (const struct function *f = first; input != NULL && f < end; f++)
		if (is_mangled(f->name))
			fprintf(input, "%s\n", f->name);
	if (input == NULL || !run_filter(arguments, input, &output)) {
		advise(
		    "%s: names stay mangled: %s", image->path, last_refusal());
		return;
	}
	text = arena_printf(&report->memory, "%s", (char *)output.data);
	free(output.data);
	for (struct function *f = first; f < end; f++)
		if (is_mangled(f->name) && (name = take_line(&text)) != NULL)
			f->name = name;
}
