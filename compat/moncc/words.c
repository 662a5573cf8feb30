#include "words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void
die(const char *message)
{
	fprintf(stderr, "moncc: %s\n", message);
	exit(1);
}

void
out_of_memory(void)
{
	die("out of memory");
}

char *
formatted(const char *format, ...)
{
	va_list arguments;
	size_t size;
	char *text;

	va_start(arguments, format);
	size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
	va_end(arguments);
	text = allocate(size, 1);
	va_start(arguments, format);
	vsnprintf(text, size, format, arguments);
	va_end(arguments);
	return text;
}

char *
copy(const char *text, size_t length)
{
	return memcpy(allocate(length + 1, 1), text, length);
}

void
add_list(struct words *words, const char *const *list)
{
	for (; list != NULL && *list != NULL; list++) {
		/* Each item is given room for two, so the NULL fits as well. */
		words->at =
		    make_room(words->at, words->count, 2 * sizeof(*words->at));
		words->at[words->count++] = *list;
		words->at[words->count] = NULL;
	}
}

char *
join_list(const char *const *list)
{
	char *result = copy("", 0);

	for (size_t used = 0; list != NULL && *list != NULL; list++) {
		size_t length = strlen(*list);

		result = resize(result, used + length + 1, 1);
		memcpy(result + used, *list, length + 1);
		used += length;
	}
	return result;
}

bool
in_list(const char *word, const char *const *list)
{
	for (; list != NULL && *list != NULL; list++)
		if (strcmp(word, *list) == 0)
			return true;
	return false;
}

bool
starts_with_any(const char *word, const char *const *list)
{
	for (; *list != NULL; list++)
		if (strncmp(word, *list, strlen(*list)) == 0)
			return true;
	return false;
}

bool
has_prefix(const char *word, const char *prefix)
{
	return starts_with_any(word, LIST(prefix));
}

struct words
split(const char *text, const char *separators)
{
	struct words fields = {0};

	do {
		size_t length = strcspn(text, separators);

		ADD(&fields, copy(text, length));
		text += length;
	} while (*text++ != '\0');
	return fields;
}
