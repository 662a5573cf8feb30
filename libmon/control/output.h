/* Writes the profile, without replacing that of another process of the job. */
#ifndef MON_CONTROL_OUTPUT_H
#define MON_CONTROL_OUTPUT_H

#include "format/profile.h"

/* The status is that of gathering the profile. */
bool mon_output_write(struct mon_allocator *memory, enum mon_status status,
    const struct mon_profile *profile);

/* Removes what a forked child last wrote, since its recording goes on. */
void mon_output_withdraw(void);

/*
 * If this process wrote a profile as a forked child, before an exec, joins that
 * job.  Within mon_os_with_files().
 */
void mon_output_join_predecessor(uint64_t born_ns);

/* A failure is reported only once, until this is called. */
void mon_output_afresh(void);

#endif
