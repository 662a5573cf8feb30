/* How the prof commands of the historical systems differ. */
#ifndef PROF_DIALECT_H
#define PROF_DIALECT_H

#include "options.h"

struct report;
struct sheet;

struct dialect {
	const char *name; /* "" for prof's own */
	bool folds_statics;
	bool shows_unused;
	bool keeps_to_range; /* no rows for code outside the classic range */
	bool ties_by_name;
	bool says_no_time;	 /* prints "No time accumulated" */
	const char *old_letters; /* the options that V7 or BSD knew */

	/* Reads **words, and leaves *words at the last word that it used. */
	bool (*take_letters)(struct options *options, char ***words,
	    struct advice *advice, struct refusal *why);

	void (*put_table)(const struct report *report,
	    const struct sheet *sheet, const struct options *options, FILE *to);
};

/* NULL if there is none of that name. */
const struct dialect *find_dialect(const char *name);

static inline bool
is_historical(const struct dialect *dialect)
{
	return dialect->name[0] != '\0';
}

#endif
