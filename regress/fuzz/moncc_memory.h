/*
 * moncc frees nothing, and exits on an error.  So the harnesses have it
 * compiled with these in place of the C library's functions; see "run".
 */
#ifndef REGRESS_FUZZ_MONCC_MEMORY_H
#define REGRESS_FUZZ_MONCC_MEMORY_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each harness has one.  All its memory goes when it returns or exits. */
void take_input(const uint8_t *data, size_t size);

/* Writes the input to a file of the harness's own, and gives its name. */
const char *file_with(const uint8_t *data, size_t size);

void *listed_calloc(size_t count, size_t size);
void *listed_realloc(void *memory, size_t size);
void listed_free(void *memory);
_Noreturn void leave_input(int status);

#endif
