/* Just enough of C's and C++'s tokens to find things in preprocessed source. */
#ifndef MONCC_TOKENS_H
#define MONCC_TOKENS_H

#include "words.h"

struct token {
	const char *at, *end; /* at the end of the text, *at is NUL */
};

bool is_word_character(char character);

/* The first at or after a place.  A directive's line is passed over. */
struct token token_from(const char *at);
bool token_is(struct token token, const char *const *words);

/* The token after a bracket's partner. */
struct token past_brackets(struct token opening);

#endif
