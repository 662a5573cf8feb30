#include "dialect.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "output/text.h"

static void
sort_as_sysv(struct options *options, enum order order, char letter,
    struct advice *advice)
{
	if (options->order_letter != 0 && options->order_letter != letter)
		advise(advice, "Warning: %c overrides previous specification",
		    letter);
	options->order = order;
	options->order_letter = letter;
}

static bool
take_sysv_letter(struct options *options, char letter, struct advice *advice,
    struct refusal *why)
{
	switch (letter) {
	case 't':
		sort_as_sysv(options, BY_TIME, letter, advice);
		break;
	case 'c':
		sort_as_sysv(options, BY_CALLS, letter, advice);
		break;
	case 'a':
		sort_as_sysv(options, BY_ADDRESS, letter, advice);
		break;
	case 'n':
		sort_as_sysv(options, BY_NAME, letter, advice);
		break;
	case 'o':
	case 'x':
		options->address_base = letter == 'o' ? 8 : 16;
		break;
	case 'g':
	case 'l':
		options->fold_statics = letter == 'l';
		break;
	case 'z':
		options->show_unused = true;
		break;
	case 'h':
		options->no_heading = true;
		break;
	case 's':
		options->summary = true;
		break;
	case 'C':
		options->demangle = true;
		break;
	case 'V':
		options->version = true;
		break;
	default:
		return refuse(why, "no option -%c: see prof --help%s", letter,
		    letter == 'v' || isdigit((unsigned char)letter) ?
			"; plots need --dialect=bsd or v7" :
			"");
	}
	return true;
}

static bool
take_sysv_letters(struct options *options, char ***words, struct advice *advice,
    struct refusal *why)
{
	const char *letter = **words + 1;

	for (; *letter != '\0' && *letter != 'm'; letter++)
		if (!take_sysv_letter(options, *letter, advice, why))
			return false;
	if (*letter == 'm') {
		const char *profile =
		    letter[1] != '\0' ? letter + 1 : *++*words;

		if (profile == NULL)
			return refuse(why, "-m needs the name of a profile");
		append_string(&options->profiles, profile);
	}
	return true;
}

static void
take_plot_limit(struct options *options, const char *digits)
{
	long percent = strtol(digits, NULL, 10);
	size_t which = options->plot_window_count > 0;

	options->plot_window[which] = percent < 100 ? (int)percent : 100;
	options->plot_window_count = which + 1;
}

/* V7 and BSD ignored a letter that they did not know. */
static bool
take_old_letters(struct options *options, char ***words, struct advice *advice,
    struct refusal *why)
{
	const char *word = **words;

	(void)why;
	if (isdigit((unsigned char)word[1])) {
		take_plot_limit(options, word + 1);
		return true;
	}
	for (const char *letter = word + 1; *letter != '\0'; letter++) {
		if (strchr(options->dialect->old_letters, *letter) == NULL)
			advise(advice,
			    "-%c is ignored: the %s dialect has no such option",
			    *letter, options->dialect->name);
		else if (*letter == 'a')
			options->fold_statics = false;
		else if (*letter == 'l')
			options->order = BY_ADDRESS;
		else if (*letter == 'v')
			options->plot = true;
		else if (*letter == 'z')
			options->show_unused = true;
		else if (*letter == 's')
			options->sum = "mon.sum";
		else if (*letter == 'n' && options->order != BY_ADDRESS)
			options->order = BY_CALLS;
	}
	return true;
}

static const struct dialect dialects[] = {
    {.name = "",
	.take_letters = take_sysv_letters,
	.put_table = put_sysv_table},
    {.name = "sysv",
	.folds_statics = true,
	.keeps_to_range = true,
	.take_letters = take_sysv_letters,
	.put_table = put_sysv_table},
    {.name = "bsd",
	.folds_statics = true,
	.ties_by_name = true,
	.says_no_time = true,
	.old_letters = "alnsvz",
	.take_letters = take_old_letters,
	.put_table = put_bsd_table},
    {.name = "v7",
	.folds_statics = true,
	.shows_unused = true,
	.says_no_time = true,
	.old_letters = "alv",
	.take_letters = take_old_letters,
	.put_table = put_v7_table},
};

const struct dialect *
find_dialect(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(dialects); i++)
		if (strcmp(dialects[i].name, name) == 0)
			return &dialects[i];
	return NULL;
}
