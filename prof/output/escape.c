#include "output/escape.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

/* The length of the UTF-8 character that text begins with; 0 if invalid. */
static size_t
character_length(const unsigned char *text)
{
	const size_t length = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
	const unsigned low = *text == 0xe0 ? 0xa0 : *text == 0xf0 ? 0x90 : 0x80;
	const unsigned high = *text == 0xed ? 0x9f :
	    *text == 0xf4		    ? 0x8f :
					      0xbf;

	if (*text < 0x80)
		return 1;
	if (*text < 0xc2 || *text > 0xf4 || text[1] < low || text[1] > high)
		return 0;
	for (size_t i = 2; i < length; i++)
		if ((text[i] & 0xc0) != 0x80)
			return 0;
	return length;
}

void
put_json_string(const char *string, FILE *to)
{
	const unsigned char *text = (const unsigned char *)string;

	putc('"', to);
	while (*text != '\0') {
		size_t plain = 0, length;

		while (text[plain] >= ' ' && text[plain] != '"' &&
		    text[plain] != '\\' &&
		    (length = character_length(text + plain)) > 0)
			plain += length;
		fwrite(text, 1, plain, to);
		text += plain;
		if (*text == '"' || *text == '\\')
			fprintf(to, "\\%c", *text++);
		else if (*text != '\0')
			fprintf(to, "\\u%04x", *text++);
	}
	putc('"', to);
}

/* Quotes do not stop a spreadsheet's formula; an apostrophe does. */
void
put_csv_string(const char *text, FILE *to)
{
	const char first = text[strspn(text, " ")];

	putc('"', to);
	if (first != '\0' && strchr("=+-@", first) != NULL)
		putc('\'', to);
	for (; *text != '\0'; text++) {
		if (*text == '"')
			putc('"', to);
		putc((unsigned char)*text < ' ' ? '?' : *text, to);
	}
	putc('"', to);
}

static size_t
count_characters(const unsigned char *text)
{
	size_t count = 0;

	for (; *text != '\0'; count++)
		text += character_length(text) > 0 ? character_length(text) : 1;
	return count;
}

/* XML has no way to write a control character, U+FFFE or U+FFFF. */
static bool
is_unwritable(const unsigned char *text, size_t length)
{
	return *text < ' ' || *text == 0x7f ||
	    (length == 3 && *text == 0xef && text[1] == 0xbf &&
		text[2] >= 0xbe);
}

static void
put_with_entities(const char *string, size_t most, const char *as_entities,
    const char *with_backslash, FILE *to)
{
	const unsigned char *text = (const unsigned char *)string;
	const bool is_cut = count_characters(text) > most;

	for (size_t i = is_cut ? 2 : 0; *text != '\0' && i < most; i++) {
		const size_t length = character_length(text);

		if (is_unwritable(text, length))
			putc('?', to);
		else if (length == 0 || strchr(as_entities, *text) != NULL)
			fprintf(to, "&#%d;", *text);
		else if (strchr(with_backslash, *text) != NULL)
			fprintf(to, "\\%c", *text);
		else
			fwrite(text, 1, length, to);
		text += length > 0 ? length : 1;
	}
	if (is_cut)
		fputs("..", to);
}

void
put_xml_text(const char *text, size_t most, FILE *to)
{
	put_with_entities(text, most, "&<>\"'", "", to);
}

void
put_dot_text(const char *text, size_t most, FILE *to)
{
	put_with_entities(text, most, "&", "\"\\", to);
}

void
put_seconds(uint64_t ns, FILE *to)
{
	fprintf(to, "%" PRIu64 ".%09" PRIu64, ns / 1000000000, ns % 1000000000);
}
