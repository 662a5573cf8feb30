#include "tokens.h"

#include <ctype.h>
#include <string.h>

bool
is_word_character(char character)
{
	return isalnum((unsigned char)character) || character == '_' ||
	    character == '$' || (character & 0x80) != 0;
}

/* It stops with the line, so that a raw string can mislead only so far. */
static const char *
past_quotes(const char *at)
{
	const char quote = *at++;

	while (*at != '\0' && *at != '\n' && *at != quote)
		at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
	return *at == quote ? at + 1 : at;
}

struct token
token_from(const char *at)
{
	const char *end;

	while (isspace((unsigned char)*at) || *at == '#')
		at += *at == '#' ? strcspn(at, "\n") : 1;
	if (*at == '"' || *at == '\'')
		return (struct token){at, past_quotes(at)};
	end = at + (*at != '\0');
	/* An apostrophe in a number separates its digits. */
	while (is_word_character(*at) &&
	    (is_word_character(*end) ||
		(*end == '\'' && isdigit((unsigned char)*at))))
		end++;
	return (struct token){at, end};
}

bool
token_is(struct token token, const char *const *words)
{
	const size_t length = (size_t)(token.end - token.at);

	for (; *words != NULL; words++)
		if (**words == *token.at && strlen(*words) == length &&
		    memcmp(*words, token.at, length) == 0)
			return true;
	return false;
}

struct token
past_brackets(struct token opening)
{
	const char open = *opening.at, close = strchr("()[]{}<>", open)[1];
	struct token token = opening;
	size_t depth = 0;

	do {
		depth += *token.at == open;
		depth -= *token.at == close;
		token = token_from(token.end);
	} while (depth > 0 && *token.at != '\0');
	return token;
}
