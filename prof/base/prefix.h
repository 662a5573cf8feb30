/* What a text begins with. */
#ifndef PROF_BASE_PREFIX_H
#define PROF_BASE_PREFIX_H

#include <stdbool.h>
#include <string.h>

static inline bool
begins(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The length of the first of the words that the text begins with, or 0. */
static inline size_t
length_of_prefix(const char *text, const char *const *words)
{
	for (; *words != NULL; words++)
		if (begins(text, *words))
			return strlen(*words);
	return 0;
}

/* Some editors put UTF-8's before the first line.  0 if there is none. */
static inline size_t
length_of_byte_order_mark(const char *text)
{
	return length_of_prefix(text, (const char *[]){"\357\273\277", NULL});
}

#endif
