#include "base/message.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static void
print_line(const char *text, FILE *to)
{
	fputs("prof: ", to);
	put_printable(text, to);
	putc('\n', to);
}

void
set_refusal(struct refusal *why, const char *format, ...)
{
	char line[LONGEST_MESSAGE]; /* an argument may be why->text */
	va_list arguments;

	if (why == NULL)
		return;
	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	memcpy(why->text, line, strlen(line) + 1);
}

void
print_refusal(const struct refusal *why)
{
	print_line(why->text, stderr);
}

void
advise(struct advice *advice, const char *format, ...)
{
	char line[LONGEST_MESSAGE];
	va_list arguments;
	size_t size;

	if (advice == NULL)
		return;
	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	size = strlen(line) + 1;
	advice->lines =
	    make_room(advice->lines, advice->count, sizeof(*advice->lines));
	advice->lines[advice->count++] = memcpy(allocate(size, 1), line, size);
}

void
print_advice(const struct advice *advice)
{
	for (size_t i = 0; i < advice->count; i++)
		print_line(advice->lines[i], stderr);
}

void
free_advice(struct advice *advice)
{
	for (size_t i = 0; i < advice->count; i++)
		free(advice->lines[i]);
	free(advice->lines);
}
