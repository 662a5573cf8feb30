#include "symbols/nm_line.h"

#include <ctype.h>
#include <string.h>

/* The columns of the table before SVR4, which GNU nm imitates, and since. */
enum {
	COFF_NAME,
	COFF_VALUE,
	COFF_CLASS,
	COFF_TYPE,
	COFF_SIZE,
	COFF_LINE,
	COFF_SECTION,
	COFF_COLUMNS
};

enum {
	SVR4_INDEX,
	SVR4_VALUE,
	SVR4_SIZE,
	SVR4_TYPE,
	SVR4_BIND,
	SVR4_OTHER,
	SVR4_SECTION,
	SVR4_NAME,
	SVR4_COLUMNS
};

static bool
is_space(char character)
{
	return isspace((unsigned char)character) != 0;
}

static struct span
after(struct span span, size_t skipped)
{
	return (struct span){span.text + skipped, span.length - skipped};
}

struct span
trim(struct span span)
{
	while (span.length > 0 && is_space(span.text[0]))
		span = after(span, 1);
	while (span.length > 0 && is_space(span.text[span.length - 1]))
		span.length--;
	return span;
}

bool
span_is(struct span span, const char *text)
{
	return span.length == strlen(text) &&
	    memcmp(span.text, text, span.length) == 0;
}

static struct span
take_word(struct span *rest)
{
	struct span word;

	*rest = trim(*rest);
	word = (struct span){rest->text, 0};
	while (word.length < rest->length && !is_space(word.text[word.length]))
		word.length++;
	*rest = after(*rest, word.length);
	return word;
}

static struct span
take_last_word(struct span *rest)
{
	const struct span all = trim(*rest);

	*rest = all;
	while (rest->length > 0 && !is_space(rest->text[rest->length - 1]))
		rest->length--;
	return after(all, rest->length);
}

/* The whole of the span if the character is not in it. */
static struct span
take_up_to(struct span *rest, char end)
{
	const char *found = memchr(rest->text, end, rest->length);
	struct span taken = *rest;

	if (found != NULL)
		taken.length = (size_t)(found - rest->text);
	*rest = after(*rest, taken.length + (found != NULL));
	return trim(taken);
}

static bool
parse_number(struct span word, uint64_t *number, struct nm_line *parsed)
{
	if (word.length > 2 && word.text[0] == '0' &&
	    tolower((unsigned char)word.text[1]) == 'x') {
		word = after(word, 2);
		parsed->is_hex = true;
	}
	*number = 0;
	for (size_t i = 0; i < word.length; i++) {
		const int digit = tolower((unsigned char)word.text[i]);

		if (!isxdigit(digit) || *number >> 60 != 0)
			return false;
		*number = *number << 4 |
		    (uint64_t)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);
	}
	return word.length > 0;
}

static bool
parse_address(struct span word, struct nm_line *parsed)
{
	parsed->address_width = word.length;
	parsed->has_address = parse_number(word, &parsed->address, parsed);
	return parsed->has_address;
}

static bool
parse_letter(struct span word, struct nm_line *parsed)
{
	if (word.length != 1 ||
	    (!isalpha((unsigned char)*word.text) && *word.text != '-' &&
		*word.text != '?'))
		return false;
	parsed->letter = *word.text;
	return true;
}

static bool
is_undefined(char letter)
{
	return strchr("Uuwv", letter) != NULL;
}

/* nm -A and -o begin each line with the file's name and a colon. */
static struct span
without_file(struct span line)
{
	struct span rest = line;
	const struct span word = take_word(&rest);

	for (size_t i = word.length; i > 0; i--)
		if (word.text[i - 1] == ':')
			return after(line, (size_t)(word.text - line.text) + i);
	return line;
}

static bool
parse_bsd(struct span rest, struct nm_line *parsed)
{
	struct span word;

	rest = without_file(rest);
	word = take_word(&rest);
	if (!parse_letter(word, parsed) || !is_undefined(parsed->letter)) {
		if (!parse_address(word, parsed))
			return false;
		word = take_word(&rest);
		if (!parse_letter(word, parsed) &&
		    (!parse_number(word, &parsed->size, parsed) ||
			!parse_letter(take_word(&rest), parsed)))
			return false;
	}
	rest = trim(rest);
	parsed->name = take_up_to(&rest, '\t'); /* nm -l adds a place */
	return parsed->name.length == 0 ||
	    !isdigit((unsigned char)*parsed->name.text);
}

/* From the right, since a demangled name has spaces. */
static bool
parse_posix(struct span rest, struct nm_line *parsed)
{
	struct span last = take_last_word(&rest), before = rest, first;
	const struct span second = take_last_word(&before);
	struct span name = before;

	/* The letter's place decides, as a hex digit may pass for one. */
	if (parse_letter(last, parsed) && is_undefined(parsed->letter)) {
		name = rest;
	} else if (parse_letter(take_last_word(&name), parsed) &&
	    trim(name).length > 0 && parse_address(second, parsed)) {
		if (!parse_number(last, &parsed->size, parsed))
			return false;
	} else if (parse_letter(second, parsed) &&
	    parse_address(last, parsed)) {
		name = before;
	} else {
		return false;
	}
	parsed->name = trim(name);
	first = take_word(&name);
	if (first.length > 0 && first.text[first.length - 1] == ':')
		parsed->name = trim(name);
	return parsed->name.length > 0;
}

static bool
parse_table_numbers(struct span value, struct span size, struct nm_line *parsed)
{
	return (value.length == 0 || parse_address(value, parsed)) &&
	    (size.length == 0 || parse_number(size, &parsed->size, parsed));
}

static bool
parse_coff(const struct span *columns, struct nm_line *parsed)
{
	const struct span class = columns[COFF_CLASS];
	struct span section = columns[COFF_SECTION];
	const bool is_global = span_is(class, "extern");

	parsed->name = columns[COFF_NAME];
	section = take_word(&section);
	if (parse_letter(class, parsed)) {
		if (span_is(columns[COFF_TYPE], "OBJECT"))
			parsed->letter = 'd';
	} else if (!is_global && !span_is(class, "static")) {
		parsed->letter = '-';
	} else if (span_is(section, ".text")) {
		parsed->letter = is_global ? 'T' : 't';
	} else {
		parsed->letter =
		    span_is(section, ".data") || span_is(section, ".bss") ?
		    'd' :
		    '-';
	}
	return parse_table_numbers(
	    columns[COFF_VALUE], columns[COFF_SIZE], parsed);
}

static bool
parse_svr4(const struct span *columns, struct nm_line *parsed)
{
	const struct span section = columns[SVR4_SECTION];
	const struct span bind = columns[SVR4_BIND];

	parsed->name = columns[SVR4_NAME];
	if (span_is(section, "UNDEF") || span_is(section, "ABS"))
		parsed->letter = 'U';
	else if (!span_is(columns[SVR4_TYPE], "FUNC"))
		parsed->letter =
		    span_is(columns[SVR4_TYPE], "OBJT") ? 'd' : '-';
	else if (span_is(bind, "WEAK"))
		parsed->letter = 'W';
	else
		parsed->letter = span_is(bind, "LOCL") ? 't' : 'T';
	return parse_table_numbers(
	    columns[SVR4_VALUE], columns[SVR4_SIZE], parsed);
}

static bool
parse_table(struct span rest, struct nm_line *parsed)
{
	struct span columns[SVR4_COLUMNS];
	size_t bars = 0;

	for (size_t i = 0; i < rest.length; i++)
		bars += rest.text[i] == '|';
	if (bars < COFF_COLUMNS - 1)
		return false;
	if (*trim(rest).text == '[' && bars >= SVR4_COLUMNS - 1) {
		for (size_t i = 0; i < SVR4_NAME; i++)
			columns[i] = take_up_to(&rest, '|');
		columns[SVR4_NAME] = trim(rest);
		return parse_svr4(columns, parsed);
	}
	/* Further bars are part of the name: operator|. */
	columns[COFF_NAME].text = rest.text;
	for (; bars >= COFF_COLUMNS - 1; bars--)
		take_up_to(&rest, '|');
	columns[COFF_NAME].length =
	    (size_t)(rest.text - columns[COFF_NAME].text) - 1;
	columns[COFF_NAME] = trim(columns[COFF_NAME]);
	for (size_t i = COFF_VALUE; i < COFF_COLUMNS; i++)
		columns[i] = take_up_to(&rest, '|');
	return parse_coff(columns, parsed);
}

bool
parse_nm_line(struct span line, enum nm_form form, struct nm_line *parsed)
{
	*parsed = (struct nm_line){.letter = '-'};
	if (form == NM_BSD)
		return parse_bsd(line, parsed);
	return form == NM_POSIX ? parse_posix(line, parsed) :
				  parse_table(line, parsed);
}
