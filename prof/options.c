#include "options.h"

#include <stdlib.h>
#include <string.h>

#include "dialect.h"
#include "input/layout.h"
#include "output/output.h"
#include "system/system.h"

#define RUN "--run"

/* getopt_long is of no use: each dialect has its own grammar for letters. */
struct long_option {
	const char *name;
	const char *value; /* NULL for a flag */
	const char *help;
	size_t field; /* the bool or string that is set, unless there is take */
	bool (*take)(struct options *, const char *, struct refusal *);
};

static bool
take_dialect(struct options *options, const char *name, struct refusal *why)
{
	options->dialect = find_dialect(name);
	return options->dialect != NULL ||
	    refuse(why, "no dialect '%s': choose sysv, bsd or v7", name);
}

static bool
take_format(struct options *options, const char *name, struct refusal *why)
{
	options->format = find_format(name);
	return options->format != NULL ||
	    refuse(why, "no format '%s': prof --help lists them", name);
}

static bool
take_layout(struct options *options, const char *name, struct refusal *why)
{
	options->layout = find_layout(name);
	return options->layout != NULL ||
	    refuse(why,
		"no layout '%s': choose pdp11, le32, be32, le64 or be64", name);
}

static bool
take_hz(struct options *options, const char *number, struct refusal *why)
{
	char *end;

	options->hz = strtod(number, &end);
	return (*end == '\0' && options->hz >= 1 && options->hz <= 1e9) ||
	    refuse(why, "--hz needs a number from 1 to 1000000000, not '%s'",
		number);
}

static bool
take_only(struct options *options, const char *pattern, struct refusal *why)
{
	(void)why;
	append_string(&options->only, pattern);
	return true;
}

static bool
take_hide(struct options *options, const char *pattern, struct refusal *why)
{
	(void)why;
	append_string(&options->hide, pattern);
	return true;
}

static bool
take_image(struct options *options, const char *pattern, struct refusal *why)
{
	(void)why;
	append_string(&options->images, pattern);
	return true;
}

static bool
take_top(struct options *options, const char *number, struct refusal *why)
{
	char *end;
	const long long count = strtoll(number, &end, 10);

	options->top = count < UINT32_MAX ? (size_t)count : UINT32_MAX;
	return (*end == '\0' && count >= 1) ||
	    refuse(why, "--top needs a number of rows, from 1 up, not '%s'",
		number);
}

static bool
take_min(struct options *options, const char *number, struct refusal *why)
{
	char *end;

	options->min_percent = strtod(number, &end);
	return (end != number && (*end == '\0' || strcmp(end, "%") == 0) &&
		   options->min_percent >= 0 && options->min_percent <= 100) ||
	    refuse(why, "--min needs a percentage from 0 to 100, not '%s'",
		number);
}

static bool
take_names(struct options *options, const char *style, struct refusal *why)
{
	if (strcmp(style, "raw") == 0)
		options->names = RAW_NAMES;
	else if (strcmp(style, "full") == 0)
		options->names = FULL_NAMES;
	else if (strcmp(style, "short") == 0)
		options->names = SHORT_NAMES;
	else
		return refuse(
		    why, "no names '%s': choose raw, full or short", style);
	return true;
}

static bool
take_search_path(struct options *options, const char *list, struct refusal *why)
{
	char *copy = arena_printf(&options->memory, "%s", list);

	(void)why;
	for (char *directory = strtok(copy, path_list_separator);
	     directory != NULL; directory = strtok(NULL, path_list_separator))
		append_string(&options->search_path, directory);
	return true;
}

static bool
take_fail_over(struct options *options, const char *number, struct refusal *why)
{
	char *end;

	options->has_gate = true;
	options->fail_over = strtod(number, &end);
	return (end != number && (*end == '\0' || strcmp(end, "%") == 0) &&
		   options->fail_over >= 0 && options->fail_over <= 1e9) ||
	    refuse(why, "--fail-over needs a percentage, such as 5, not '%s'",
		number);
}

static bool
take_pid(struct options *options, const char *number, struct refusal *why)
{
	char *end;
	const long long pid = strtoll(number, &end, 10);

	options->pid = (uint64_t)pid;
	return (*end == '\0' && pid >= 1 && pid <= INT32_MAX) ||
	    refuse(
		why, "--pid needs the number of one process, not '%s'", number);
}

static bool
take_for(struct options *options, const char *number, struct refusal *why)
{
	char *end;
	const double seconds = strtod(number, &end);

	if ((*end != '\0' && strcmp(end, "s") != 0) ||
	    !(seconds >= 0.001 && seconds <= 1e9))
		return refuse(why,
		    "--for needs a number of seconds, from 0.001 up, not '%s'",
		    number);
	options->for_ns = (uint64_t)(seconds * 1e9);
	return true;
}

#define FIELD(name) offsetof(struct options, name), NULL
#define TAKE(function) 0, function

static const struct long_option long_options[] = {
    {"only", "GLOB", "show only functions with such names", TAKE(take_only)},
    {"image", "GLOB", "show only such programs or libraries", TAKE(take_image)},
    {"hide", "GLOB", "give such functions' time to their callers",
	TAKE(take_hide)},
    {"top", "N", "show only the first N rows", TAKE(take_top)},
    {"min", "PERCENT", "show only rows with at least that share",
	TAKE(take_min)},
    {"inline", NULL, "inlined functions are rows and frames", FIELD(inlining)},
    {"names", "STYLE", "raw, full or short", TAKE(take_names)},
    {"threads", NULL, "a table for each thread", FIELD(threads)},
    {"processes", NULL, "a table for each process", FIELD(processes)},
    {"wall", NULL, "each thread's elapsed time, waits included", FIELD(wall)},
    {"graph", NULL, "callers and callees", FIELD(graph)},
    {"lines", NULL, "time by source line", FIELD(lines)},
    {"annotate", NULL, "the source, with time and calls", FIELD(annotate)},
    {"diff", "BASE", "compare with another profile", FIELD(diff)},
    {"base-program", "FILE", "the build that made BASE", FIELD(base_program)},
    {"fail-over", "PERCENT", "with --diff: status 3 if calls grew by more",
	TAKE(take_fail_over)},
    {"format", "FORMAT", "one of the formats below", TAKE(take_format)},
    {"output", "FILE", "write the report there", FIELD(output)},
    {"save", "FILE", "also write a profile that carries its names",
	FIELD(save)},
    {"pid", "PID", "a running process; with --job, its descendants too",
	TAKE(take_pid)},
    {"for", "SECONDS", "only the next SECONDS, or until Ctrl-C",
	TAKE(take_for)},
    {"since", "FILE", "only what came after FILE was saved", FIELD(since)},
    {"job", NULL, "add the profiles of the job's other processes", FIELD(job)},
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
	      "       prof [options] --run command [argument ...]\n"
	      "       prof [options] --pid=PID\n"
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

static void
note_loose_value(struct options *options, const void *field, char *const *value)
{
	if (field == &options->sum)
		options->loose_sum = value;
	else if (field == &options->save)
		options->loose_save = value;
	else if (field == &options->output)
		options->loose_output = value;
}

/* Like a dialect's take_letters, this leaves *words at the last one it used. */
static bool
take_long_option(struct options *options, char ***words, struct refusal *why)
{
	const struct long_option *option = find_long_option(**words);
	const char *value = strchr(**words, '=');
	void *field;

	if (strncmp(**words, RUN "=", strlen(RUN "=")) == 0)
		return refuse(why, "the command follows --run after a space");
	if (option == NULL)
		return refuse(why, "no option %s: see prof --help", **words);
	field = (char *)options + option->field;
	if (option->value == NULL) {
		*(bool *)field = true;
		return value == NULL ||
		    refuse(why, "--%s takes no value", option->name);
	}
	if (value == NULL)
		note_loose_value(options, field, *words + 1);
	value = value != NULL ? value + 1 : *++*words;
	if (value == NULL || *value == '\0' || strcmp(value, RUN) == 0)
		return refuse(why, "--%s needs a value: --%s=%s", option->name,
		    option->name, option->value);
	if (option->take != NULL)
		return option->take(options, value, why);
	*(const char **)field = value;
	return true;
}

/* Letters may come before the --dialect that gives them their meaning. */
static bool
choose_dialect(struct options *options, char **words, struct refusal *why)
{
	const char *name = getenv("PROFDIALECT");

	for (; *words != NULL && strcmp(*words, "--") != 0 &&
	     strcmp(*words, RUN) != 0;
	     words++) {
		const struct long_option *option =
		    strncmp(*words, "--", 2) == 0 ? find_long_option(*words) :
						    NULL;

		if (option != NULL && option->take == take_dialect &&
		    !take_long_option(options, &words, why))
			return false;
	}
	if (options->dialect != NULL)
		return true;
	return take_dialect(options, name == NULL ? "" : name, why) ||
	    refuse(why, "PROFDIALECT: %s", why->text);
}

static bool
take_command(struct options *options, char **words, struct refusal *why)
{
	if (*words != NULL && strcmp(*words, "--") == 0)
		words++;
	else if (*words != NULL && **words == '-')
		return refuse(
		    why, "--run comes last, so put %s before it", *words);
	options->command = words;
	return *words != NULL || refuse(why, "--run needs a command after it");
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
	options->names_profiles = options->profiles.count > 0;
	if (!options->names_profiles)
		append_string(&options->profiles, "mon.out");
}

static bool
check_source(const struct options *options, struct refusal *why)
{
	if (options->command != NULL && options->has_operands)
		return refuse(why,
		    "--run makes its own profile, so no program, profile or "
		    "listing may come before it");
	if (options->command != NULL && options->pid != 0)
		return refuse(why,
		    "--run starts a process and --pid names one that is "
		    "running; choose one");
	if (options->command != NULL && wants_window(options))
		return refuse(why,
		    "--run reports on the whole command; for a part, give --%s "
		    "and --pid to another prof while it runs",
		    options->since != NULL ? "since" : "for");
	if (options->pid != 0 && options->has_operands)
		return refuse(why,
		    "--pid finds the program and the profile itself, so name "
		    "neither; --search-path finds an unstripped copy");
	if (options->wall && (options->pid != 0) != (options->for_ns > 0))
		return refuse(why,
		    "--wall sees waits only while it watches a process; give "
		    "both --pid and --for");
	return options->for_ns == 0 || options->since == NULL ||
	    refuse(why,
		"--for begins a window now, and --since began it earlier; "
		"choose one");
}

static bool
check_combination(const struct options *options, struct refusal *why)
{
	const struct format *format = options->format;

	if (options->diff == NULL && options->has_gate)
		return refuse(
		    why, "--fail-over needs --diff=BASE to compare with");
	if (options->diff == NULL && options->base_program != NULL)
		return refuse(why, "--base-program is of use only with --diff");
	if (options->diff != NULL && (options->lines || options->annotate))
		return refuse(why, "--diff compares functions, not lines");
	if (options->diff != NULL && !format->has_diff)
		return refuse(why,
		    "--diff cannot be written as %s; try text, json or html",
		    format->name);
	return !options->annotate || format == formats ||
	    refuse(why, "--annotate writes text; for %s, use --lines",
		format->name);
}

static void
settle_needs(struct options *options)
{
	options->needs = options->format->needs;
	if (options->graph || needs(options, NEEDS_STACKS))
		options->needs |= NEEDS_GRAPH;
	if (options->lines || options->annotate)
		options->needs |= NEEDS_LINES;
	if (options->inlining || options->annotate)
		options->needs |= NEEDS_INLINING;
	/* The table of waits gives the calling lines, in inlined code too. */
	if (options->wall && options->format == formats &&
	    options->diff == NULL && !options->graph && !options->lines)
		options->needs |= NEEDS_LINES | NEEDS_INLINING;
	options->threads |= needs(options, NEEDS_THREADS);
}

static enum names
usual_names(const struct options *options)
{
	const bool is_for_terminal = options->format == formats &&
	    options->output == NULL && !is_historical(options->dialect) &&
	    is_terminal(stdout);

	if (options->demangle)
		return FULL_NAMES;
	return is_for_terminal || options->format->has_short_names ?
	    SHORT_NAMES :
	    RAW_NAMES;
}

bool
parse_options(int argc, char **argv, struct options *options,
    struct advice *advice, struct refusal *why)
{
	char **words = argv + (argc > 0);
	struct strings operands = {0};
	bool good, only_operands = false;

	*options = (struct options){
	    .format = formats, .prof_name = argc > 0 ? argv[0] : "prof"};
	if (!choose_dialect(options, words, why))
		return false;
	options->fold_statics = options->dialect->folds_statics;
	options->show_unused = options->dialect->shows_unused;
	for (good = true; good && *words != NULL && options->command == NULL;
	     words++) {
		const char *word = *words;

		if (only_operands || word[0] != '-' || word[1] == '\0')
			append_string(&operands, word);
		else if (strcmp(word, "--") == 0)
			only_operands = true;
		else if (strcmp(word, RUN) == 0)
			good = take_command(options, words + 1, why);
		else if (word[1] == '-')
			good = take_long_option(options, &words, why);
		else
			good = options->dialect->take_letters(
			    options, &words, advice, why);
	}
	take_operands(options, operands);
	free(operands.items);
	if (good) {
		settle_needs(options);
		if (options->names == USUAL_NAMES)
			options->names = usual_names(options);
	}
	return good && check_source(options, why) &&
	    check_combination(options, why);
}

void
free_options(struct options *options)
{
	free(options->profiles.items);
	free(options->search_path.items);
	free(options->only.items);
	free(options->hide.items);
	free(options->images.items);
	arena_free(&options->memory);
}
