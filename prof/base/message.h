/*
 * What prof says on standard error.  Nothing is printed until main knows the
 * outcome: a failure gets its one line, and a report gets the advice.
 */
#ifndef PROF_BASE_MESSAGE_H
#define PROF_BASE_MESSAGE_H

#include <stdbool.h>
#include <stdio.h>

#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_STYLE __MINGW_PRINTF_FORMAT
#else
#define PRINTF_STYLE printf
#endif
#define PRINTF_LIKE(n) __attribute__((format(PRINTF_STYLE, n, (n) + 1)))

enum {
	LONGEST_MESSAGE = 16384
};

/*
 * Why something failed.  A function that can fail takes one of these last, as
 * "why", and fills it in only if it returns false or NULL.
 */
struct refusal {
	char text[LONGEST_MESSAGE];
};

/* why->text may be among the arguments.  A NULL why discards the reason. */
void set_refusal(struct refusal *why, const char *format, ...) PRINTF_LIKE(2);

/* For "return refuse(why, ...)". */
#define refuse(...) (set_refusal(__VA_ARGS__), false)

void print_refusal(const struct refusal *why);

/*
 * Lines of warning or advice, in order.  A function that has any to give adds
 * them to its caller's list.  Start with a zeroed one.
 */
struct advice {
	char **lines;
	size_t count;
	struct repeated_line *repeated; /* for advise_once() */
	size_t repeated_count;
};

/* A NULL advice discards the line. */
void advise(struct advice *advice, const char *format, ...) PRINTF_LIKE(2);

/*
 * For what may be true of each of many files or processes.  Only the first line
 * with this format is kept, and it says how many more there were.
 */
void advise_once(struct advice *advice, const char *format, ...) PRINTF_LIKE(2);

void print_advice(const struct advice *advice);
void free_advice(struct advice *advice);

#endif
