/*
 * Strings and lists of them.  moncc lives for a moment, so nothing is freed,
 * and want of memory is fatal.
 */
#ifndef MONCC_WORDS_H
#define MONCC_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/memory.h"

/* Starts as all zeros.  Once it has a word, a NULL follows the last. */
struct words {
	const char **at;
	size_t count;
};

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ADD(words, ...) add_list(words, LIST(__VA_ARGS__))
#define JOIN(...) join_list(LIST(__VA_ARGS__))
#define DIE(...) die(JOIN(__VA_ARGS__))

/* A list ends with NULL; a NULL list is empty. */
void add_list(struct words *words, const char *const *list);
char *join_list(const char *const *list);
bool in_list(const char *word, const char *const *list);
bool starts_with_any(const char *word, const char *const *list);
bool has_prefix(const char *word, const char *prefix);

/* Cuts at each separator, keeping empty fields. */
struct words split(const char *text, const char *separators);

char *copy(const char *text, size_t length);
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints one line and exits with status 1. */
_Noreturn void die(const char *message);

#endif
