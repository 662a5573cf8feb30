/* Copies a live file while its process goes on writing to it. */
#ifndef PROF_INPUT_SNAPSHOT_H
#define PROF_INPUT_SNAPSHOT_H

#include "base/memory.h"

/* Where a part of a live file is in the memory of its process. */
struct live_mapping {
	uint64_t offset, size, address;
};

/* The stream is unbuffered.  With mappings, it is the process's memory. */
struct live_source {
	FILE *stream;
	struct live_mapping *mappings;
	size_t mapping_count;
};

/* False if there is no live file's header. */
bool read_live_facts(const struct live_source *source, uint64_t run[MON_FACTS]);

/*
 * The copy has every call that was made before it was begun, and no call twice.
 * It is for free(), and *date is when it was made.  False, with nothing to
 * free, if the file is cut short, damaged or past PROFILE_LIMIT.
 */
bool take_snapshot(
    const struct live_source *source, struct mon_bytes *copy, uint64_t *date);

#endif
