/* Names stay text in every format.  A byte that is not UTF-8 is Latin-1. */
#ifndef PROF_OUTPUT_ESCAPE_H
#define PROF_OUTPUT_ESCAPE_H

#include <stdint.h>
#include <stdio.h>

/* These write the quotes too. */
void put_json_string(const char *text, FILE *to);
void put_csv_string(const char *text, FILE *to);

/* At most so many characters, of which the last two are dots if it is cut. */
void put_xml_text(const char *text, size_t most, FILE *to);
void put_dot_text(const char *text, size_t most, FILE *to);

/* With nine decimals, and no rounding. */
void put_seconds(uint64_t ns, FILE *to);

#endif
