#include "base/glob.h"

#include <string.h>

static bool
set_holds(const char *set, const char *end, unsigned char wanted)
{
	for (; set < end; set++) {
		unsigned char low = (unsigned char)*set;

		if (end - set > 2 && set[1] == '-')
			set += 2;
		if (low <= wanted && wanted <= (unsigned char)*set)
			return true;
	}
	return false;
}

/* What follows the pattern's first element if that matches, or else NULL. */
static const char *
match_one(const char *pattern, char wanted)
{
	if (*pattern == '[') {
		bool negated = pattern[1] == '!' || pattern[1] == '^';
		const char *set = pattern + 1 + negated;
		const char *end = *set == '\0' ? NULL : strchr(set + 1, ']');

		if (end != NULL)
			return set_holds(set, end, (unsigned char)wanted) !=
				negated ?
			    end + 1 :
			    NULL;
	}
	if (*pattern == '?')
		return pattern + 1;
	if (*pattern == '\\' && pattern[1] != '\0')
		pattern++;
	return *pattern == wanted ? pattern + 1 : NULL;
}

bool
glob_matches(const char *pattern, const char *text)
{
	const char *after_star = NULL, *star_took = NULL;

	while (*text != '\0') {
		if (*pattern == '*') {
			after_star = ++pattern;
			star_took = text;
		} else if ((pattern = match_one(pattern, *text)) != NULL) {
			text++;
		} else if (after_star != NULL) {
			pattern = after_star;
			text = ++star_took;
		} else {
			return false;
		}
	}
	return pattern[strspn(pattern, "*")] == '\0';
}
