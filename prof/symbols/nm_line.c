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

/* HP-UX on 32-bit PA-RISC, and Tru64. */
enum {
	HP_NAME,
	HP_VALUE,
	HP_SCOPE,
	HP_TYPE,
	HP_SUBSPACE,
	HP_COLUMNS
};

enum {
	TRU64_NAME,
	TRU64_VALUE,
	TRU64_LETTER,
	TRU64_SIZE,
	TRU64_COLUMNS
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
	unsigned least_radix = 0;
	bool is_too_long = false;

	if (word.length > 2 && word.text[0] == '0' &&
	    tolower((unsigned char)word.text[1]) == 'x') {
		word = after(word, 2);
		least_radix = 16;
	}
	*number = 0;
	for (size_t i = 0; i < word.length; i++) {
		const int letter = tolower((unsigned char)word.text[i]);
		const unsigned digit =
		    (unsigned)(isdigit(letter) ? letter - '0' :
						 letter - 'a' + 10);

		if (!isxdigit(letter))
			return false;
		if (digit >= least_radix)
			least_radix = digit + 1;
		is_too_long |= *number > (UINT64_MAX - digit) / parsed->radix;
		*number = *number * parsed->radix + digit;
	}
	if (least_radix > parsed->least_radix)
		parsed->least_radix = least_radix;
	parsed->is_too_long |= is_too_long;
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
	/* HP-UX adds an S to a secondary definition, which is a weak one. */
	if (span_is(word, "TS") || span_is(word, "DS")) {
		parsed->letter = *word.text == 'T' ? 'W' : 'D';
		return true;
	}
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
	/* A bare number is not a name, but ppc64's "0000001b.plt_call.f" is. */
	return parsed->name.length == 0 ||
	    !isdigit((unsigned char)*parsed->name.text) ||
	    memchr(parsed->name.text, '.', parsed->name.length) != NULL;
}

/* nm -l adds a tab and "file:line". */
static struct span
without_place(struct span line)
{
	size_t end = line.length;

	while (end > 0 && line.text[end - 1] != ':')
		end--;
	if (end == 0 || end == line.length ||
	    (!isdigit((unsigned char)line.text[end]) && line.text[end] != '?'))
		return line;
	while (end > 0 && line.text[end - 1] != '\t')
		end--;
	return end > 0 ? (struct span){line.text, end - 1} : line;
}

/* From the right, since a demangled name has spaces. */
static bool
parse_posix(struct span rest, struct nm_line *parsed)
{
	struct span last = take_last_word(&rest), before = rest, first;
	const struct span second = take_last_word(&before);
	struct span name = before;

	/* A hex digit looks like a type letter, so go by position. */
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

/* With -A the name follows a file's and a colon.  C++ has colons of its own. */
static struct span
name_in_table(struct span column)
{
	for (size_t i = 0; i + 1 < column.length; i++) {
		const char next = column.text[i + 1];

		if (column.text[i] == '[' && next == 'a') /* [abi:tag] */
			break;
		if (column.text[i] != ':' || next == '\\' || next == '/')
			continue;
		if (next != ':')
			return trim(after(column, i + 1));
		break;
	}
	return column;
}

static bool
contains(struct span span, const char *text)
{
	for (; span.length >= strlen(text); span = after(span, 1))
		if (memcmp(span.text, text, strlen(text)) == 0)
			return true;
	return false;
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
			parsed->letter =
			    islower((unsigned char)parsed->letter) ? 'd' : 'D';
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
		parsed->letter = contains(bind, "LOC") ? 't' : 'T';
	return parse_table_numbers(
	    columns[SVR4_VALUE], columns[SVR4_SIZE], parsed);
}

static bool
parse_hp(const struct span *columns, struct nm_line *parsed)
{
	const struct span scope = columns[HP_SCOPE], type = columns[HP_TYPE];
	const struct span subspace = columns[HP_SUBSPACE];
	const bool is_local = span_is(scope, "static");
	const bool is_weak = span_is(scope, "sdef");
	const bool is_defined =
	    is_local || is_weak || contains(scope, "extern");

	if (!is_defined && !contains(scope, "undef") && !span_is(scope, "uext"))
		return false;
	parsed->name = columns[HP_NAME];
	parsed->is_usually_decimal = true;
	/* Constants and unwinding tables have the type "code" too. */
	if (!is_defined)
		parsed->letter = 'U';
	else if (span_is(type, "data") || span_is(type, "storage"))
		parsed->letter = is_local ? 'd' : 'D';
	else if ((span_is(type, "code") || span_is(type, "entry") ||
		     contains(type, "milli") || contains(type, "_prog")) &&
	    (subspace.length == 0 || contains(subspace, "CODE")))
		parsed->letter = (char)(is_local ? 't' : is_weak ? 'W' : 'T');
	return columns[HP_VALUE].length == 0 ||
	    parse_address(columns[HP_VALUE], parsed);
}

/* Tru64's nm gives every function a size of 8, so that column is ignored. */
static bool
parse_tru64(const struct span *columns, struct nm_line *parsed)
{
	parsed->name = columns[TRU64_NAME];
	parsed->is_usually_decimal = true;
	return parse_letter(columns[TRU64_LETTER], parsed) &&
	    parse_address(columns[TRU64_VALUE], parsed);
}

/* From the right, since further bars are part of the name: operator|. */
static bool
split_columns(struct span line, struct span *columns, size_t count)
{
	for (size_t end = line.length; count > 1; line.length = --end) {
		while (end > 0 && line.text[end - 1] != '|')
			end--;
		if (end == 0)
			return false;
		columns[--count] = trim(after(line, end));
	}
	columns[0] = name_in_table(trim(line));
	return true;
}

static bool
parse_table(struct span line, struct nm_line *parsed)
{
	struct span columns[SVR4_COLUMNS], rest = line;

	if (split_columns(line, columns, HP_COLUMNS) &&
	    parse_hp(columns, parsed))
		return true;
	if (split_columns(line, columns, TRU64_COLUMNS) &&
	    parse_tru64(columns, parsed))
		return true;
	if (!split_columns(line, columns, COFF_COLUMNS))
		return false;
	if (*columns[0].text != '[') {
		/* GNU's table, whose class is one letter, is in hexadecimal. */
		parsed->is_usually_decimal = columns[COFF_CLASS].length > 1;
		return parse_coff(columns, parsed);
	}
	for (size_t i = 0; i < SVR4_NAME; i++)
		columns[i] = take_up_to(&rest, '|');
	columns[SVR4_NAME] = name_in_table(trim(rest));
	parsed->is_usually_decimal = true;
	return parse_svr4(columns, parsed);
}

bool
parse_nm_line(
    struct span line, enum nm_form form, unsigned radix, struct nm_line *parsed)
{
	*parsed = (struct nm_line){.letter = '-', .radix = radix};
	if (form == NM_BSD)
		return parse_bsd(line, parsed);
	return form == NM_POSIX ? parse_posix(without_place(line), parsed) :
				  parse_table(line, parsed);
}
