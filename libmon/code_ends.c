/* Linked before the wrappers and after all else; see sample.h. */
#include "sample.h"

void
mon_code_ends(void)
{
}
