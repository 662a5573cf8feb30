/* Linked first; see os/images.h. */
#include "os/images.h"

void
mon_code_begins(void)
{
}
