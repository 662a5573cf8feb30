/* Linked first; see os/images.h. */
#include "os/images.h"

char mon_data_begins;

void
mon_code_begins(void)
{
}
