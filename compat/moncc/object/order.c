/*
 * A range is named by two functions, so they must lie in source order.  The
 * flags that keep gcc to that order also change its code, and clang has none.
 * So the compiler puts each function in a section of its own, and this sorts
 * the sections by their first lines.  Linkers keep them in that order.
 */
#include <stdlib.h>
#include <string.h>

#include "../files.h"
#include "../tokens.h"
#include "functions.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct piece {
	struct section *section;
	const char *name;	 /* of the function whose place it takes */
	struct first_line start; /* of that function */
	bool is_part;		 /* a clone, or cold code */

	/* In the preprocessed source; or with -flto, the file's in the link. */
	size_t line_offset, name_offset;
};

struct pieces {
	struct piece *at;
	size_t count;
};

static int
compare_lines(const void *left, const void *right)
{
	const struct first_line *a = &((const struct piece *)left)->start;
	const struct first_line *b = &((const struct piece *)right)->start;

	return a->line != b->line ? COMPARE(a->line, b->line) :
				    strcmp(a->file, b->file);
}

static int
compare_places(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;
	const int orders[] = {COMPARE(a->line_offset, b->line_offset),
	    strcmp(a->start.file, b->start.file),
	    COMPARE(a->start.line, b->start.line),
	    COMPARE(a->start.column, b->start.column),
	    COMPARE(a->name_offset, b->name_offset),
	    COMPARE(a->is_part, b->is_part)};

	for (size_t i = 0; i < COUNT_OF(orders); i++)
		if (orders[i] != 0)
			return orders[i];
	return COMPARE(a->section, b->section);
}

/*
 * The function that f.isra.0.cold, say, was made from.  But f.lto_priv.0 is a
 * static function that -flto has renamed.
 */
static const struct function *
parent_of(const struct functions *functions, const struct function *function)
{
	const char *name = function->name, *dot = strstr(name, ".lto_priv.");

	for (dot = dot ? dot + strlen(".lto_priv.") : name;
	     (dot = strchr(dot, '.')) != NULL; dot++) {
		const struct function *parent =
		    find_function(functions, copy(name, (size_t)(dot - name)));

		if (parent != NULL)
			return parent;
	}
	return function;
}

/*
 * C++ inline functions are in groups, of which the linker keeps just one, and
 * code that the compiler made up has no line.  Those go last.
 */
static struct pieces
list_pieces(const struct elf_object *object, const struct functions *functions)
{
	const struct first_line *lines = first_lines(object);
	struct pieces pieces = {
	    .at = allocate(functions->count, sizeof(struct piece))};

	for (size_t i = 0; i < functions->count; i++) {
		const struct function *function = &functions->at[i];
		const struct function *parent = parent_of(functions, function);
		const struct first_line *start =
		    &lines[parent->section - object->sections];
		struct section *section = function->section;

		if (start->line == 0 || section->rank != 0 ||
		    section->group != NULL ||
		    !has_prefix(JOIN(section->header.name, "."), ".text."))
			continue;
		section->rank = 1;
		pieces.at[pieces.count++] = (struct piece){section,
		    copy(parent->name, strcspn(parent->name, ".")), *start,
		    .is_part = parent != function};
	}
	return pieces;
}

/* The offset of a word among a line's tokens, or 0. */
static size_t
offset_of_word(const char *word, const char *line)
{
	const char *end = line + strcspn(line, "\n");

	for (struct token token = token_from(line); token.at < end;
	     token = token_from(token.end))
		if (token_is(token, LIST(word)))
			return (size_t)(token.at - line);
	return 0;
}

/* Gives a line of preprocessed source to the pieces that begin on it. */
static void
claim_line(struct pieces pieces, const struct piece *key, const char *source,
    const char *line)
{
	struct piece *at =
	    bsearch(key, pieces.at, pieces.count, sizeof(*key), compare_lines);

	while (at != NULL && at > pieces.at && !compare_lines(at - 1, key))
		at--;
	for (; at != NULL && at < pieces.at + pieces.count &&
	     !compare_lines(at, key) && at->line_offset == 0;
	     at++) {
		at->line_offset = (size_t)(line - source);
		at->name_offset = offset_of_word(at->name, line);
	}
}

/*
 * Line numbers do not order the functions of two files, nor those that one
 * macro defines.  This follows the preprocessor's markers: # 12 "file" 1.
 */
static void
locate_in_source(struct pieces pieces, const char *source)
{
	struct piece key = {.start.file = ""};

	qsort(pieces.at, pieces.count, sizeof(key), compare_lines);
	for (const char *line = source; *line != '\0';) {
		char *rest = NULL;
		const uint64_t number =
		    *line == '#' ? strtoull(line + 1, &rest, 10) : 0;

		if (rest != NULL && has_prefix(rest, " \"")) {
			key.start.file = base_name(
			    copy(rest + 2, strcspn(rest + 2, "\"\n")));
			key.start.line = number;
		} else {
			if (*line != '\n')
				claim_line(pieces, &key, source, line);
			key.start.line++;
		}
		line += strcspn(line, "\n");
		line += *line != '\0';
	}
}

/* The place of a.c, or of an a.o or a.c.o that may have come from it. */
static size_t
place_among(const struct words *files, const char *file)
{
	const char *stem = JOIN(without_extension(file), ".");
	size_t i = 0;

	while (i < files->count && !has_prefix(files->at[i], stem))
		i++;
	return i;
}

/* With -flto the functions of many files come together, and take link order. */
static void
locate_in_link(struct pieces pieces, const struct words *files)
{
	qsort(pieces.at, pieces.count, sizeof(*pieces.at), compare_places);
	for (struct piece *at = pieces.at; at < pieces.at + pieces.count; at++)
		at->line_offset = at > pieces.at &&
			strcmp(at[-1].start.file, at->start.file) == 0 ?
		    at[-1].line_offset :
		    place_among(files, at->start.file);
}

void
order_functions(struct elf_object *object, const struct treatment *treatment)
{
	const struct functions functions = list_functions(object);
	const struct pieces pieces = list_pieces(object, &functions);
	struct section *shared = section_named(object, ".text");

	if (treatment->source != NULL)
		locate_in_source(pieces, treatment->source);
	else
		locate_in_link(pieces, &treatment->files);
	qsort(pieces.at, pieces.count, sizeof(*pieces.at), compare_places);
	/* It holds the assembly that is outside all functions. */
	if (shared != NULL)
		shared->rank = 1;
	for (size_t i = 0; i < pieces.count; i++)
		pieces.at[i].section->rank = i + 2;
	restore_names(object, &functions, treatment);
}
