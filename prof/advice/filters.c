/* Says when a filter cannot have done what was meant. */
#include <stdlib.h>
#include <string.h>

#include "advice/advice.h"
#include "base/glob.h"

/* side is NULL if there is no base. */
static bool
has_match(const struct report *side, const struct options *options,
    const char *pattern)
{
	bool *is_used, is_match = false;

	if (side == NULL)
		return false;
	is_used = find_used(side->frames);
	for (size_t i = 0; !is_match && i < side->function_count; i++)
		is_match = (is_used[i] || options->show_unused) &&
		    side->functions[i].kind != NO_CODE &&
		    matches_function(pattern, &side->functions[i]);
	free(is_used);
	return is_match;
}

static const char *
hint_for(const struct report *report, const struct options *options,
    const char *pattern)
{
	/* It was copied from a row, such as "helper (util.c)". */
	if (strstr(pattern, " (") != NULL || strstr(pattern, " [") != NULL)
		return "; give the name alone, without the (...) or [...] that "
		       "follows it in a report";
	if (needs(options, NEEDS_INLINING) || has_flag(report, MON_TIMED))
		return "";
	return "; if it was inlined, add --inline";
}

/*
 * A pattern that matches nothing is a typing mistake, or names a function that
 * the compiler inlined.  Returns whether any pattern matched.
 */
static bool
check_function_patterns(const struct report *report,
    const struct options *options, const char *option,
    const struct strings *patterns, struct advice *advice)
{
	bool has_any = false;

	for (size_t i = 0; i < patterns->count; i++) {
		const char *pattern = patterns->items[i];

		if (has_match(report, options, pattern))
			has_any = true;
		else if (!has_match(report->base, options, pattern))
			advise(advice, "no function in %s matches %s=%s%s",
			    report->base != NULL ? "either profile" :
						   "the profile",
			    option, pattern,
			    hint_for(report, options, pattern));
	}
	return has_any;
}

static bool
names_an_image(const struct report *report, const char *pattern)
{
	for (uint32_t i = 0; i < report->symbols->image_count; i++)
		if (matches_image(pattern, report, i))
			return true;
	return glob_matches(
	    pattern, image_name(report->frames, report->symbols->hook));
}

/* Whether any function had a row before --top and --min were applied. */
static bool
had_rows(const struct report *report)
{
	for (size_t i = 0; i < report->function_count; i++)
		if (report->choices[i] == MINOR)
			return true;
	return report->whole.count > 0;
}

void
explain_filters(const struct report *report, const struct options *options,
    struct advice *advice)
{
	check_function_patterns(
	    report, options, "--hide", &options->hide, advice);
	for (size_t i = 0; i < options->images.count; i++)
		if (!names_an_image(report, options->images.items[i]))
			advise(advice,
			    "no program or library matches --image=%s; a "
			    "pattern must match a whole name, as 'libc.*' does",
			    options->images.items[i]);
	if (check_function_patterns(
		report, options, "--only", &options->only, advice) &&
	    !had_rows(report) && !report->frames->shows_waits)
		advise(advice,
		    "what --only matches has no time or calls of its own%s",
		    options->hide.count > 0 || options->images.count > 0 ?
			", or another filter leaves it out" :
			"");
}
