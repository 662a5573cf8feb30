/* Turns the idle pads of libmon/format/pads.h into counters, after a link. */
#ifndef MONCC_FILL_H
#define MONCC_FILL_H

/* They stay idle unless the link took compat/pad_table.S. */
void fill_pads(const char *path);

#endif
