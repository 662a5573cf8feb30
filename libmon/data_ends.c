/* Linked last; see os/images.h. */
#include "os/images.h"

char mon_data_ends;
