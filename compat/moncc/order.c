/*
 * clang puts a function where the file first uses it, and has no flag against
 * that.  So moncc reads the order of the definitions from the preprocessed
 * source, and has order.h lay out a section for each.  A word that is wrongly
 * taken for a function only makes an empty section.
 */
#include <ctype.h>
#include <string.h>

#include "flags.h"
#include "system.h"

enum {
	LONGEST_ARGUMENT = 128 * 1024 - 64
};

/* The linker takes the sections of these names for gcc's, and moves them. */
static const char *const *const special =
    LIST("exit", "hot", "startup", "unlikely");

struct outline {
	struct words defined;
	struct words recent;	/* the words before a "(" in this declaration */
	struct words old_style; /* those of the last K&R heading */
	const char *word;	/* the last token, if it was one */
	char last;		/* its last character */
	int braces, parentheses;
	bool in_system_header;
};

static bool
is_word_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static const char *
token_end(const char *at)
{
	const char first = *at++;

	if (first == '#')
		return at + strcspn(at, "\n");
	if (first == '"' || first == '\'') {
		while (*at != '\0' && *at != first)
			at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
		return *at == first ? at + 1 : at;
	}
	while (is_word_character(first) && is_word_character(*at))
		at++;
	return at;
}

/* A token that is outside all braces. */
static void
note_token(struct outline *outline, const char *at, const char *end)
{
	if (*at == '(' && outline->word != NULL)
		ADD(&outline->recent, outline->word);
	if (isalpha((unsigned char)*at) && outline->last == ')' &&
	    outline->parentheses == 0) {
		outline->old_style = (struct words){0};
		add_list(&outline->old_style, outline->recent.at);
	}
	if (*at == '{' && !outline->in_system_header)
		add_list(&outline->defined,
		    outline->last == ';' ? outline->old_style.at :
					   outline->recent.at);
	if (*at == '{' || *at == ';')
		outline->recent = (struct words){0};
	outline->parentheses += (*at == '(') - (*at == ')');
	outline->word =
	    is_word_character(*at) ? copy(at, (size_t)(end - at)) : NULL;
	outline->last = end[-1];
}

static struct words
functions_in(const char *source)
{
	struct outline outline = {0};

	for (const char *at = source, *end; *at != '\0'; at = end) {
		end = token_end(at);
		if (*at == '#') {
			const char *flags = end;

			while (flags > at && flags[-1] != '"')
				flags--;
			if (flags > at && at[1] == ' ')
				outline.in_system_header =
				    memchr(flags, '3', (size_t)(end - flags));
		} else if (!isspace((unsigned char)*at)) {
			if (outline.braces == 0)
				note_token(&outline, at, end);
			outline.braces += (*at == '{') - (*at == '}');
		}
	}
	return outline.defined;
}

void
keep_source_order(struct additions *additions, const struct compiler *compiler,
    const struct request *request)
{
	struct words command = {0}, macro = {0}, names;
	const char *source, *definition;

	add_list(&command, compiler->command.at);
	add_list(&command, request->preprocessing.at);
	ADD(&command, "-E", "-w", "-isystem",
	    JOIN(compiler->root, "/lib/mon/include"));
	/* The compilation proper will say what is wrong. */
	if ((source = output_of(command.at)) == NULL)
		return;
	names = functions_in(source);
	ADD(&macro, "-D_MON_ORDER=\"");
	for (size_t i = 0; i < names.count; i++) {
		if (in_list(names.at[i], special))
			return;
		ADD(&macro, ",", names.at[i]);
	}
	ADD(&macro, "\"");
	definition = join_list(macro.at);
	if (names.count > 1 && strlen(definition) < LONGEST_ARGUMENT)
		ADD(&additions->last, "-ffunction-sections", "-mllvm",
		    "-profile-guided-section-prefix=false", definition,
		    "-include", JOIN(compiler->root, "/lib/mon/order.h"));
}
