#include "functions.h"

#include <stdlib.h>
#include <string.h>

#include "../tokens.h"

#define TEXT ".text"
#define RODATA ".rodata"

/* Linkers move the sections that have these after ".text." elsewhere. */
static const char *const *const moving =
    LIST("unlikely.", "startup.", "hot.", "exit.", "split.");

/* Also for a list of names, since a function begins with its own. */
static int
compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

struct functions
list_functions(const struct elf_object *object)
{
	struct functions functions = {
	    .at = allocate(object->symbols->bytes.size / symbol_size(object),
		sizeof(struct function))};
	struct elf_symbol symbol;

	for (size_t i = 0; symbol_at(object, i, &symbol); i++)
		if (symbol.entry.type == MON_STT_FUNC && symbol.section != NULL)
			functions.at[functions.count++] = (struct function){
			    symbol.entry.name, symbol.section};
	qsort(functions.at, functions.count, sizeof(*functions.at),
	    compare_names);
	return functions;
}

const struct function *
find_function(const struct functions *functions, const char *name)
{
	return bsearch(&name, functions->at, functions->count,
	    sizeof(*functions->at), compare_names);
}

/* A section's name in the source, which may go on in the next string. */
static const char *
name_at(const char *at)
{
	struct words parts = {0};

	for (;;) {
		const char *end = at;

		while (is_word_character(*end) || *end == '.')
			end++;
		ADD(&parts, copy(at, (size_t)(end - at)));
		if (*end != '"' || *(at = token_from(end + 1).at) != '"')
			return join_list(parts.at);
		at++;
	}
}

/* Only the source shows that .text.f was asked for, and not made up for f. */
static struct words
names_in(const char *source)
{
	const char *const *prefixes = LIST(TEXT, RODATA);
	struct words names = {0};

	ADD(&names, "");
	for (; source != NULL && *prefixes != NULL; prefixes++)
		for (const char *at = source;
		     (at = strstr(at, *prefixes)) != NULL; at++)
			ADD(&names, name_at(at));
	qsort(names.at, names.count, sizeof(*names.at), compare_names);
	return names;
}

static const char *
name_for_code(const struct functions *functions, const char *name, bool keeps)
{
	const char *function = name + strlen(TEXT ".");

	if (find_function(functions, function) == NULL &&
	    starts_with_any(function, moving))
		function = strchr(function, '.') + 1;
	if (find_function(functions, function) == NULL)
		return name;
	return keeps && !starts_with_any(JOIN(function, "."), moving) ?
	    JOIN(TEXT ".", function) :
	    TEXT;
}

/* A function's jump tables are in .rodata.f, and its strings in .f.str1.1. */
static const char *
name_for_constants(const struct functions *functions, const char *name)
{
	const char *function = name + strlen(RODATA ".");
	const char *kind = strstr(function, ".str");

	if (kind == NULL && (kind = strstr(function, ".cst")) == NULL)
		kind = function + strlen(function);
	return find_function(
		   functions, copy(function, (size_t)(kind - function))) ?
	    JOIN(RODATA, kind) :
	    name;
}

void
restore_names(struct elf_object *object, const struct functions *functions,
    const struct treatment *treatment)
{
	const struct words chosen = names_in(treatment->source);

	for (size_t i = 1; i < object->section_count; i++) {
		struct section *section = &object->sections[i];
		struct section *table = section->relocations;
		const char *name = section->header.name;
		const bool keeps = treatment->keeps_names ||
		    treatment->source == NULL || section->group != NULL;

		if (bsearch(&name, chosen.at, chosen.count, sizeof(name),
			compare_names) != NULL)
			continue;
		if (has_prefix(name, TEXT "."))
			name = name_for_code(functions, name, keeps);
		else if (has_prefix(name, RODATA ".") && !keeps)
			name = name_for_constants(functions, name);
		if (strcmp(name, section->header.name) == 0)
			continue;
		section->header.name = name;
		if (table != NULL)
			table->header.name =
			    JOIN(table->header.type == MON_SHT_RELA ? ".rela" :
								      ".rel",
				name);
	}
}
