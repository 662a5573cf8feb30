/* What the libFuzzer harnesses share; regress/fuzz/run runs them. */
#ifndef REGRESS_FUZZ_HARNESS_H
#define REGRESS_FUZZ_HARNESS_H

#include "input/input.h"
#include "symbols/symbols.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* As read_file() would give it: aligned, with a NUL after it, for free(). */
struct mon_bytes copy_of(const uint8_t *data, size_t size);

/* Aborts, so that the fuzzer keeps the input. */
void require(bool holds);

/*
 * Each takes what a parser accepted through the rest of prof, with a fixed
 * program or profile for the other half.
 */
void report_on_profile(const struct profile *profile);
void report_on_object(struct object *object);

/* A whole harness for parse_profile(). */
void try_profile(struct mon_bytes file, const struct hints *hints);

#endif
