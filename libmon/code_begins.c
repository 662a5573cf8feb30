/* Linked first; see sample.h. */
#include "sample.h"

void
mon_code_begins(void)
{
}
