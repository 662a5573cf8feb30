#include "frames/clones.h"

#include <string.h>

#include "base/memory.h"

static const struct suffix {
	const char *word;
	bool is_called_by_original;
} suffixes[] = {
    {"isra", false},
    {"constprop", false},
    {"lto_priv", false},
    {"llvm", false},
    {"specialized", false},
    {"cold", false},
    {"part", true},
    {"_omp_fn", true},
};

/* A number must follow any but .cold, or Go's main.part would be a clone. */
static const struct suffix *
suffix_at(const char *dot)
{
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		const size_t length = strlen(suffixes[i].word);
		const char *rest = dot + 1 + length;

		if (strncmp(dot + 1, suffixes[i].word, length) == 0 &&
		    ((rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9') ||
			(*rest == '\0' &&
			    strcmp(suffixes[i].word, "cold") == 0)))
			return &suffixes[i];
	}
	return NULL;
}

size_t
length_of_original(const char *name)
{
	const char *end = strstr(name, " [clone .");

	if (end == NULL)
		for (end = strchr(name, '.');
		     end != NULL && suffix_at(end) == NULL;)
			end = strchr(end + 1, '.');
	return end == NULL || end == name ? strlen(name) : (size_t)(end - name);
}

size_t
length_across_builds(const char *symbol)
{
	const size_t length = length_of_original(symbol);

	for (const char *dot = strchr(symbol + length, '.'); dot != NULL;
	     dot = strchr(dot + 1, '.')) {
		const struct suffix *suffix = suffix_at(dot);

		if (suffix != NULL && suffix->is_called_by_original)
			return (size_t)(dot + 1 - symbol) +
			    strlen(suffix->word);
	}
	return length;
}

bool
is_clone(const char *name)
{
	return name[length_of_original(name)] != '\0';
}

bool
stands_for_original(const char *symbol)
{
	return length_across_builds(symbol) == length_of_original(symbol);
}
