/*
 * A program calls the wrappers of libmon.a without the PLT.  So where imports
 * are counted, each wrapper counts itself, with MON_COUNT_WRAPPED().
 */
#ifndef MON_ENTRIES_COUNT_H
#define MON_ENTRIES_COUNT_H

#include "format/pads.h"
#include "os/os.h"

#if MON_HAS_PADS
MON_PUBLIC void _mon_count_wrapped(void *site);
#define MON_COUNT_WRAPPED() _mon_count_wrapped(__builtin_return_address(0))
#else
#define MON_COUNT_WRAPPED() ((void)0)
#endif

#endif
