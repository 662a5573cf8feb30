#include "options.h"

#include <stdlib.h>
#include <string.h>

#include "dialect.h"
#include "input/layout.h"
#include "output/output.h"
#include "system/system.h"

/* getopt_long is of no use: each dialect has its own grammar for letters. */
struct long_option {
	const char *name;
	const char *value; /* NULL for a flag */
	const char *help;
	size_t field; /* the bool or string that is set, unless there is take */
	bool (*take)(struct options *, const char *);
};

void
append_string(struct strings *list, const char *string)
{
	list->items = make_room(list->items, list->count, sizeof(*list->items));
	list->items[list->count++] = string;
}

static bool
take_dialect(struct options *options, const char *name)
{
	options->dialect = find_dialect(name);
	return options->dialect != NULL ||
	    refuse("no dialect '%s': choose sysv, bsd or v7", name);
}

static bool
take_format(struct options *options, const char *name)
{
	options->format = find_format(name);
	return options->format != NULL ||
	    refuse("no format '%s': prof --help lists them", name);
}

static bool
take_layout(struct options *options, const char *name)
{
	options->layout = find_layout(name);
	return options->layout != NULL ||
	    refuse(
		"no layout '%s': choose pdp11, le32, be32, le64 or be64", name);
}

static bool
take_hz(struct options *options, const char *number)
{
	char *end;

	options->hz = strtod(number, &end);
	return (*end == '\0' && options->hz >= 1 && options->hz <= 1e9) ||
	    refuse(
		"--hz needs a number from 1 to 1000000000, not '%s'", number);
}

static bool
take_only(struct options *options, const char *pattern)
{
	append_string(&options->only, pattern);
	return true;
}

static bool
take_search_path(struct options *options, const char *list)
{
	char *copy = arena_printf(&options->memory, "%s", list);

	for (char *directory = strtok(copy, path_list_separator);
	     directory != NULL; directory = strtok(NULL, path_list_separator))
		append_string(&options->search_path, directory);
	return true;
}

#define FIELD(name) offsetof(struct options, name), NULL
#define TAKE(function) 0, function

static const struct long_option long_options[] = {
    {"only", "GLOB", "show only functions with such names", TAKE(take_only)},
    {"threads", NULL, "a table for each thread", FIELD(threads)},
    {"graph", NULL, "callers and callees", FIELD(graph)},
    {"lines", NULL, "time by source line", FIELD(lines)},
    {"annotate", NULL, "the source, with time and calls", FIELD(annotate)},
    {"diff", "BASE", "compare with another profile", FIELD(diff)},
    {"base-program", "FILE", "the build that made BASE", FIELD(base_program)},
    {"format", "FORMAT", "one of the formats below", TAKE(take_format)},
    {"sum", "FILE", "also write the sum of the profiles", FIELD(sum)},
    {"search-path", "DIRS", "where libraries and debug files are",
	TAKE(take_search_path)},
    {"symbols", "FILE", "an nm listing, in place of the program",
	FIELD(symbols)},
    {"layout", "LAYOUT", "pdp11, le32, be32, le64 or be64", TAKE(take_layout)},
    {"hz", "N", "ticks per second in a classic profile", TAKE(take_hz)},
    {"dialect", "SYSTEM", "the letters and columns of sysv, bsd or v7",
	TAKE(take_dialect)},
    {"help", NULL, "this text", FIELD(help)},
    {"version", NULL, "the version", FIELD(version)},
};

void
print_usage(FILE *to)
{
	fputs("usage: prof [-tcanoxglzhsCV] [-m profile] [options] "
	      "[program [profile ...]]\n"
	      "  -t -c -a -n            sort by time, calls, address or name\n"
	      "  -o -x                  show addresses, in octal or hex\n"
	      "  -g -l                  show static functions, or fold them\n"
	      "  -z                     show unused functions too\n"
	      "  -h -s                  omit the heading; add a summary\n"
	      "  -C                     demangle C++ names\n",
	    to);
	for (size_t i = 0; i < COUNT_OF(long_options); i++) {
		const struct long_option *option = &long_options[i];
		int width = fprintf(to, "  --%s", option->name);

		if (option->value != NULL)
			width += fprintf(to, "=%s", option->value);
		fprintf(to, "%*s%s\n", 25 - width, "", option->help);
	}
	fputs("formats:", to);
	for (const struct format *format = formats; format->name != NULL;
	     format++)
		fprintf(to, " %s", format->name);
	putc('\n', to);
}

static const struct long_option *
find_long_option(const char *word)
{
	size_t length = strcspn(word + 2, "=");

	for (size_t i = 0; i < COUNT_OF(long_options); i++)
		if (strlen(long_options[i].name) == length &&
		    strncmp(long_options[i].name, word + 2, length) == 0)
			return &long_options[i];
	return NULL;
}

/* Like a dialect's take_letters, this leaves *words at the last one it used. */
static bool
take_long_option(struct options *options, char ***words)
{
	const struct long_option *option = find_long_option(**words);
	const char *value = strchr(**words, '=');
	void *field;

	if (option == NULL)
		return refuse("no option %s: see prof --help", **words);
	field = (char *)options + option->field;
	if (option->value == NULL) {
		*(bool *)field = true;
		return value == NULL ||
		    refuse("--%s takes no value", option->name);
	}
	value = value != NULL ? value + 1 : *++*words;
	if (value == NULL || *value == '\0')
		return refuse("--%s needs a value: --%s=%s", option->name,
		    option->name, option->value);
	if (option->take != NULL)
		return option->take(options, value);
	*(const char **)field = value;
	return true;
}

/* Letters may come before the --dialect that gives them their meaning. */
static bool
choose_dialect(struct options *options, char **words)
{
	const char *name = getenv("PROFDIALECT");

	for (; *words != NULL && strcmp(*words, "--") != 0; words++) {
		const struct long_option *option =
		    strncmp(*words, "--", 2) == 0 ? find_long_option(*words) :
						    NULL;

		if (option != NULL && option->take == take_dialect &&
		    !take_long_option(options, &words))
			return false;
	}
	if (options->dialect != NULL)
		return true;
	return take_dialect(options, name == NULL ? "" : name) ||
	    refuse("PROFDIALECT: %s", last_refusal());
}

static void
take_operands(struct options *options, struct strings operands)
{
	options->has_operands = operands.count > 0 ||
	    options->profiles.count > 0 || options->symbols != NULL;
	for (size_t i = 0; i < operands.count; i++) {
		if (i == 0 && options->symbols == NULL)
			options->program = operands.items[i];
		else
			append_string(&options->profiles, operands.items[i]);
	}
	if (options->profiles.count == 0)
		append_string(&options->profiles, "mon.out");
}

static bool
check_combination(const struct options *options)
{
	const struct format *format = options->format;

	if (options->diff == NULL && options->base_program != NULL)
		return refuse("--base-program is of use only with --diff");
	if (options->diff != NULL && (options->lines || options->annotate))
		return refuse("--diff compares functions, not lines");
	if (options->diff != NULL && !format->has_diff)
		return refuse(
		    "--diff is written as text, json or csv, not as %s",
		    format->name);
	return !options->annotate || format == formats ||
	    refuse("--annotate writes text; for %s, use --lines", format->name);
}

bool
parse_options(int argc, char **argv, struct options *options)
{
	char **words = argv + (argc > 0);
	struct strings operands = {0};
	bool good, only_operands = false;

	*options = (struct options){.format = formats};
	if (!choose_dialect(options, words))
		return false;
	options->fold_statics = options->dialect->folds_statics;
	options->show_unused = options->dialect->shows_unused;
	for (good = true; good && *words != NULL; words++) {
		const char *word = *words;

		if (only_operands || word[0] != '-' || word[1] == '\0')
			append_string(&operands, word);
		else if (strcmp(word, "--") == 0)
			only_operands = true;
		else if (word[1] == '-')
			good = take_long_option(options, &words);
		else
			good = options->dialect->take_letters(options, &words);
	}
	take_operands(options, operands);
	free(operands.items);
	return good && check_combination(options);
}

void
free_options(struct options *options)
{
	free(options->profiles.items);
	free(options->search_path.items);
	free(options->only.items);
	arena_free(&options->memory);
}
