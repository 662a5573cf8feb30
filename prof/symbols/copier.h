/* For shortening a name: copies it from left to right, less some parts. */
#ifndef PROF_SYMBOLS_COPIER_H
#define PROF_SYMBOLS_COPIER_H

#include <ctype.h>

#include "base/prefix.h"

struct copier {
	const char *start, *at;
	char *name, *end; /* of the copy */
	bool has_failed;
};

static inline bool
is_letter(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '$' ||
	    (unsigned char)c >= 0x80;
}

static inline void
copy(struct copier *copier, size_t length)
{
	memcpy(copier->end, copier->at, length);
	copier->end += length;
	copier->at += length;
}

static inline char
previous(const struct copier *copier)
{
	if (copier->at == copier->start)
		return '\0';
	return copier->at[-1];
}

#endif
