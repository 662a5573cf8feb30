/* Keeps each output from replacing a file that could not be made again. */
#ifndef PROF_DESTINATIONS_H
#define PROF_DESTINATIONS_H

#include "stages.h"

/* Before anything is read or run: a run may be long, and must not be wasted. */
bool check_destinations(const struct options *options, struct refusal *why);

/* For the file of --save or --sum. */
bool check_profile_destination(const char *path, const struct inputs *inputs,
    const struct report *report, const struct options *options,
    struct refusal *why);

/* For that of --output, once the profiles have been written. */
bool check_report_destination(const struct report *report,
    const struct options *options, struct refusal *why);

/* What a file holds, if it is a profile of libmon's; otherwise all false. */
struct occupant {
	bool is_profile, is_saved, has_ended;
};

struct occupant occupant_of(const char *path);

#endif
