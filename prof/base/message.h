/*
 * What prof says on standard error.  Nothing is printed until main knows the
 * outcome: a failure gets its one line, and a report gets the advice.
 */
#ifndef PROF_BASE_MESSAGE_H
#define PROF_BASE_MESSAGE_H

#include <stdbool.h>
#include <stdio.h>

#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_LIKE(n) \
	__attribute__((format(__MINGW_PRINTF_FORMAT, n, (n) + 1)))
#else
#define PRINTF_LIKE(n) __attribute__((format(printf, n, (n) + 1)))
#endif

/* Records why something failed, in place of any earlier reason. */
void set_refusal(const char *format, ...) PRINTF_LIKE(1);

/* For "return refuse(...)" in a function that returns false on failure. */
#define refuse(...) (set_refusal(__VA_ARGS__), false)

const char *last_refusal(void);
void print_refusal(void);

/* Queues a line of warning or advice. */
void advise(const char *format, ...) PRINTF_LIKE(1);

/* Empties the queue, to a stream or, given NULL, to nowhere. */
void flush_advice(FILE *to);

/* Writes text with "?" for each control character. */
void put_printable(const char *text, FILE *to);

#endif
