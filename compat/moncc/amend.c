#include "amend.h"

#include <string.h>

#include "tokens.h"

#define SPARED "__no_instrument_function__"

struct amended {
	const char *text, *copied; /* how far the pieces have got */
	struct words pieces;
};

static void
insert(struct amended *amended, const char *at, const char *piece)
{
	ADD(&amended->pieces,
	    copy(amended->copied, (size_t)(at - amended->copied)), piece);
	amended->copied = at;
}

static const char *
result_of(struct amended *amended)
{
	if (amended->pieces.count == 0)
		return amended->text;
	ADD(&amended->pieces, amended->copied);
	return join_list(amended->pieces.at);
}

/* The end of the attributes that begin with a token, or NULL if none do. */
static const char *
end_of_attributes(struct token token)
{
	const struct token next = token_from(token.end);

	if (*next.at == '(' &&
	    token_is(token, LIST("__attribute__", "__attribute")))
		return past_brackets(next).at;
	return *token.at == '[' && *next.at == '[' ? past_brackets(token).at :
						     NULL;
}

/* The first of some words in attributes, if any begin with the token. */
static struct token
find_attribute(struct token token, const char *const *words)
{
	const char *end = end_of_attributes(token);

	for (; end != NULL && token.at < end; token = token_from(token.end))
		if (token_is(token, words))
			return token;
	return (struct token){0};
}

const char *
spare_naked_functions(const char *text)
{
	struct amended amended = {.text = text, .copied = text};

	for (struct token token = token_from(text); *token.at != '\0';
	     token = token_from(token.end)) {
		const struct token naked =
		    find_attribute(token, LIST("naked", "__naked__"));

		if (naked.at == NULL)
			continue;
		insert(&amended, naked.end,
		    *token.at == '[' ? ", __gnu__::" SPARED : ", " SPARED);
		token = naked;
	}
	return result_of(&amended);
}

/* Passes what must come before any GNU attribute in a declaration. */
static struct token
place_for_attribute(struct token token)
{
	for (;;) {
		const struct token next = token_from(token.end);

		if (*token.at == '[')
			token = past_brackets(token);
		else if (*next.at == '<' && token_is(token, LIST("template")))
			token = past_brackets(next);
		else if (*next.at == '"' ||
		    token_is(token, LIST("public", "protected", "private")))
			token = token_from(next.end);
		else
			return token;
	}
}

/* Braces after parentheses are a body; those of a namespace or class are not.
 */
static bool
heads_function(struct token token, struct token brace)
{
	for (; token.at < brace.at; token = token_from(token.end)) {
		const char *end;

		while ((end = end_of_attributes(token)) != NULL)
			token = token_from(end);
		if (*token.at == '(' && token.at < brace.at)
			return true;
	}
	return false;
}

static bool
has_tail_call(struct token token, const char *end)
{
	for (; token.at < end; token = token_from(token.end))
		if (find_attribute(token, LIST("musttail", "__musttail__")).at)
			return true;
	return false;
}

/* A function's definition, from the start of its heading. */
struct definition {
	struct token heading, brace, after;
};

/* Finds the first at or after a token that begins a declaration. */
static bool
find_definition(struct token token, struct definition *found)
{
	for (found->heading = token; *token.at != '\0';
	     token = token_from(token.end)) {
		if (*token.at == '{' && heads_function(found->heading, token)) {
			found->brace = token;
			found->after = past_brackets(token);
			return true;
		}
		if (strchr("{};", *token.at) != NULL)
			found->heading = token_from(token.end);
	}
	return false;
}

const char *
spare_tail_callers(const char *text)
{
	struct amended amended = {.text = text, .copied = text};
	struct definition function = {.after = token_from(text)};

	while (find_definition(function.after, &function)) {
		const char *place = place_for_attribute(function.heading).at;

		if (place < function.brace.at &&
		    has_tail_call(function.brace, function.after.at))
			insert(&amended, place, "__attribute__((" SPARED ")) ");
	}
	return result_of(&amended);
}

static bool
names_text(struct token string)
{
	const char *text = copy(string.at, (size_t)(string.end - string.at));

	for (const char *at = text; (at = strstr(at, ".text")) != NULL;) {
		at += strlen(".text");
		if (!is_word_character(*at) && *at != '.')
			return true;
	}
	return false;
}

bool
returns_to_text(const char *text)
{
	struct definition function = {.after = token_from(text)};
	bool is_in_asm = false;

	while (find_definition(function.after, &function))
		for (struct token token = function.brace;
		     token.at < function.after.at;
		     token = token_from(token.end)) {
			is_in_asm =
			    token_is(token, LIST("asm", "__asm", "__asm__")) ||
			    (is_in_asm && *token.at != ';');
			if (is_in_asm && *token.at == '"' && names_text(token))
				return true;
		}
	return false;
}

/* By the flag 3 in the preprocessor's last marker: # 12 "file" 1 3. */
static bool
is_in_system_header(const char *text, const char *at)
{
	while (at > text && !has_prefix(at, "\n# "))
		at--;
	const char *flags = strrchr(copy(at, strcspn(at + 1, "\n") + 1), '"');

	return flags != NULL && strchr(flags, '3') != NULL;
}

/*
 * An extern inline function may be only a shortcut, which hands the hard cases
 * to a library's function of the same name.  That one must not be displaced.
 */
static bool
may_be_shortcut(
    const char *text, const struct definition *function, const char *name)
{
	const char *body = copy(function->brace.at,
	    (size_t)(function->after.at - function->brace.at));

	return is_in_system_header(text, function->brace.at) ||
	    strstr(body, name) != NULL ||
	    strstr(text, JOIN("\"", name, "\")")) != NULL;
}

/* Those that precede a "(" in the heading of an inline function. */
static struct words
names_in(const struct definition *function, struct token *extern_word)
{
	struct words names = {0};
	bool is_inline = false;

	*extern_word = (struct token){0};
	for (struct token token = function->heading;
	     token.at < function->brace.at; token = token_from(token.end)) {
		const char *end = end_of_attributes(token);

		if (end != NULL)
			token.end = end;
		else if (token_is(token, LIST("static")))
			return (struct words){0};
		else if (token_is(token, LIST("extern")))
			*extern_word = token;
		else if (token_is(
			     token, LIST("inline", "__inline", "__inline__")))
			is_inline = true;
		else if (is_word_character(*token.at) &&
		    *token_from(token.end).at == '(')
			ADD(&names,
			    copy(token.at, (size_t)(token.end - token.at)));
	}
	return is_inline ? names : (struct words){0};
}

struct words
inline_names(const char *text)
{
	struct definition function = {.after = token_from(text)};
	struct words names = {0};

	while (find_definition(function.after, &function)) {
		struct token extern_word;
		const struct words own = names_in(&function, &extern_word);

		for (size_t i = 0; i < own.count; i++)
			if (extern_word.at == NULL ||
			    !may_be_shortcut(text, &function, own.at[i]))
				ADD(&names, own.at[i]);
	}
	return names;
}

/* GNU C wants the word "extern" taken away, and C99 wants it added. */
const char *
define_inlines(const char *text, const struct words *names)
{
	struct amended amended = {.text = text, .copied = text};
	struct definition function = {.after = token_from(text)};
	const char *end = text + strlen(text);

	while (find_definition(function.after, &function)) {
		struct token extern_word;
		const struct words own = names_in(&function, &extern_word);

		if (extern_word.at != NULL && own.count > 0 &&
		    in_list(own.at[0], names->at)) {
			insert(&amended, extern_word.at, "");
			amended.copied = extern_word.end;
		}
	}
	for (size_t i = 0; i < names->count; i++)
		insert(&amended, end,
		    JOIN("\nextern __typeof__(", names->at[i], ") ",
			names->at[i], ";\n"));
	return result_of(&amended);
}
