/* The sections of a linked 64-bit little-endian ELF file, read so as to change
 * them. */
#ifndef MONCC_IMAGE_H
#define MONCC_IMAGE_H

#include "format/elf.h"

struct section {
	uint64_t address, offset;
	size_t size;
	uint8_t *bytes;
	bool is_code;
};

struct image {
	const char *path;
	struct section *sections;
	size_t section_count;
	uint64_t machine;
	bool has_interpreter;
};

/*
 * Reads the section of that name, which it returns, and all the code.  NULL if
 * the file is of another kind or lacks the section.
 */
const struct section *load_image(
    struct image *image, const char *path, const char *name);
/* Writes those sections back.  Failure is fatal. */
void save_image(const struct image *image);

#endif
