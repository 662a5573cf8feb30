#ifndef MONCC_RESPONSE_H
#define MONCC_RESPONSE_H

#include "words.h"

/*
 * Adds the words that an argument stands for: those in the file for "@file",
 * as gcc reads them, and otherwise the argument itself.
 */
void expand_argument(struct words *words, const char *argument);

#endif
