/* Linked before the wrappers and after all else; see os/images.h. */
#include "os/images.h"

void
mon_code_ends(void)
{
}
