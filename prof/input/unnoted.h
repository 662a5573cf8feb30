/* The readers of profiles without notes, for unnoted.c to choose among. */
#ifndef PROF_INPUT_UNNOTED_H
#define PROF_INPUT_UNNOTED_H

#include "input/input.h"

/* How well a file fits one format and layout. */
struct fit {
	enum {
		NO_FIT,
		FITS_BUT_CUT,
		FITS_BUT_DAMAGED,
		FITS
	} verdict;
	int score; /* higher for what real files look like */
};

/* A reader may be called only if its file FITS. */
struct fit fit_of_classic(struct mon_bytes file, const struct layout *layout);
void read_classic(struct mon_bytes file, struct profile *profile);
struct fit fit_of_old_gmon(struct mon_bytes file, const struct layout *layout);
void read_old_gmon(struct mon_bytes file, struct profile *profile);

/* NO_FIT means that the magic number is not there, in this byte order. */
struct fit fit_of_bsd_gmon(struct mon_bytes file, const struct layout *layout);
void read_bsd_gmon(struct mon_bytes file, struct profile *profile);
struct fit fit_of_gnu_gmon(struct mon_bytes file, const struct layout *layout);
void read_gnu_gmon(struct mon_bytes file, struct profile *profile);

/* Describes a file of a known kind that prof does not read; otherwise NULL. */
const char *unread_kind(struct mon_bytes file);

/* What a header's range and the size of its histogram add to a score. */
int score_range(uint64_t low, uint64_t high, uint64_t buckets);

/* Appends to the arrays, for which the reader has made room. */
void append_arc(
    struct profile *profile, uint64_t site, uint64_t callee, uint64_t calls);
struct histogram *append_histogram(
    struct profile *profile, uint64_t low, uint64_t high, size_t count);
void add_buckets(const struct layout *layout, const uint8_t *buckets,
    struct histogram *histogram);

#endif
