#include "base/message.h"

#include <stdarg.h>
#include <string.h>

#include "base/memory.h"

enum {
	LONGEST_MESSAGE = 16384
};

static char refusal[LONGEST_MESSAGE];
static char **advice;
static size_t advice_count;
static struct arena advice_memory;

void
put_printable(const char *text, FILE *to)
{
	while (*text != '\0') {
		size_t length = 0;

		while ((unsigned char)text[length] >= ' ' &&
		    text[length] != '\177')
			length++;
		fwrite(text, 1, length, to);
		text += length;
		if (*text != '\0') {
			putc('?', to);
			text++;
		}
	}
}

static void
print_line(const char *text, FILE *to)
{
	fputs("prof: ", to);
	put_printable(text, to);
	putc('\n', to);
}

void
set_refusal(const char *format, ...)
{
	char line[LONGEST_MESSAGE]; /* an argument may be the last refusal */
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	memcpy(refusal, line, strlen(line) + 1);
}

const char *
last_refusal(void)
{
	return refusal;
}

void
print_refusal(void)
{
	print_line(refusal, stderr);
}

void
advise(const char *format, ...)
{
	char line[LONGEST_MESSAGE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	advice = make_room(advice, advice_count, sizeof(*advice));
	advice[advice_count++] = arena_printf(&advice_memory, "%s", line);
}

void
flush_advice(FILE *to)
{
	for (size_t i = 0; to != NULL && i < advice_count; i++)
		print_line(advice[i], to);
	advice_count = 0;
	arena_free(&advice_memory);
}
