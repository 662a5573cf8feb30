/* Turns the idle pads of libmon/format/pads.h into counters, after a link. */
#ifndef MONCC_FILL_H
#define MONCC_FILL_H

#include <stdbool.h>
#include <stddef.h>

/*
 * They stay idle with hook_only, and unless the link took compat/pad_table.S.
 * If it took spare pads too, imports get them while they last, and the result
 * is the number of imports.
 */
size_t fill_pads(const char *path, bool hook_only);

#endif
