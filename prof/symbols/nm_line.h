/* One line of nm's output, in any of its forms. */
#ifndef PROF_SYMBOLS_NM_LINE_H
#define PROF_SYMBOLS_NM_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum nm_form {
	NM_BSD,	  /* address [size] letter name */
	NM_POSIX, /* name letter address [size] */
	NM_TABLE, /* System V's columns, between bars */
	NM_FORMS
};

struct span {
	const char *text;
	size_t length;
};

/*
 * nm does not say its radix, so numbers are read as if they were hexadecimal:
 * each digit keeps four bits to itself until the radix is known.
 */
struct nm_line {
	struct span name;
	char letter; /* BSD's, whatever the form: T, t, W, D, U ... */
	uint64_t address, size;
	size_t address_width;
	bool has_address;
	bool is_hex; /* by a prefix */
};

/* The line has no line end.  False if it is not a symbol in that form. */
bool parse_nm_line(struct span line, enum nm_form form, struct nm_line *parsed);

struct span trim(struct span span);
bool span_is(struct span span, const char *text);

#endif
