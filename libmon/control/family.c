#include "control/family.h"
#include "control/identity.h"
#include "storage/header.h"

static uint32_t *callers; /* in memory that all of them share; or NULL */
static bool is_among_callers;

void
mon_family_begin(void)
{
	mon_fact_set(MON_CHILDREN_HELD, is_among_callers);
	if (mon_is_forked())
		return;
	if (callers == NULL)
		callers = mon_os_map_for_family(sizeof(*callers));
	else
		__atomic_store_n(callers, 0, __ATOMIC_RELAXED);
}

void
mon_family_forked(void)
{
	is_among_callers = false;
}

void
mon_family_note_call(void)
{
	if (is_among_callers || !mon_is_forked())
		return;
	is_among_callers = true;
	mon_fact_set(MON_CHILDREN_HELD, 1);
	if (callers != NULL)
		__atomic_add_fetch(callers, 1, __ATOMIC_RELAXED);
}

void
mon_family_update(void)
{
	if (callers != NULL && !mon_is_forked())
		mon_fact_set(MON_CALLING_CHILDREN,
		    __atomic_load_n(callers, __ATOMIC_RELAXED));
}
