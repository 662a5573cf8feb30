/*
 * A forked child may be unable to leave a profile where prof will look.  So the
 * first process records how many of its descendants have made counted calls,
 * and each of those records that it is one.  All of this needs an open arena.
 */
#ifndef MON_CONTROL_FAMILY_H
#define MON_CONTROL_FAMILY_H

/* These follow the clearing of the facts: at a new start, and in a child. */
void mon_family_begin(void);
void mon_family_forked(void);

void mon_family_note_call(void);
/* Brings the first process's facts up to date. */
void mon_family_update(void);

#endif
