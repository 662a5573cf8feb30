#include "base/message.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
	LONGEST_TALLY = 48
};

struct repeated_line {
	const char *format;
	size_t index, length; /* of the first, before any tally */
	size_t repeats;
};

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

__attribute__((format(PRINTF_STYLE, 2, 0))) static void
add_line(struct advice *advice, const char *format, va_list arguments)
{
	char line[LONGEST_MESSAGE];
	size_t size;

	vsnprintf(line, sizeof(line), format, arguments);
	size = strlen(line) + 1;
	advice->lines =
	    make_room(advice->lines, advice->count, sizeof(*advice->lines));
	advice->lines[advice->count++] = memcpy(allocate(size, 1), line, size);
}

void
advise(struct advice *advice, const char *format, ...)
{
	va_list arguments;

	if (advice == NULL)
		return;
	va_start(arguments, format);
	add_line(advice, format, arguments);
	va_end(arguments);
}

static void
count_repeat(struct advice *advice, struct repeated_line *repeated)
{
	char **line = &advice->lines[repeated->index];

	*line = resize(*line, repeated->length + LONGEST_TALLY, 1);
	snprintf(*line + repeated->length, LONGEST_TALLY,
	    " (likewise %zu more)", ++repeated->repeats);
}

void
advise_once(struct advice *advice, const char *format, ...)
{
	va_list arguments;

	if (advice == NULL)
		return;
	for (size_t i = 0; i < advice->repeated_count; i++)
		if (advice->repeated[i].format == format) {
			count_repeat(advice, &advice->repeated[i]);
			return;
		}
	va_start(arguments, format);
	add_line(advice, format, arguments);
	va_end(arguments);
	advice->repeated = make_room(advice->repeated, advice->repeated_count,
	    sizeof(*advice->repeated));
	advice->repeated[advice->repeated_count++] =
	    (struct repeated_line){format, advice->count - 1,
		strlen(advice->lines[advice->count - 1]), 0};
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
	free(advice->repeated);
}
