/*
 * The headers of a Windows program or DLL, as they lie in its file.  The
 * runtime and prof share this, so that they know an image by the same id.
 * An "address" here is relative to the start of the loaded image.
 */
#ifndef MON_FORMAT_PE_H
#define MON_FORMAT_PE_H

#include "format/support.h"

enum mon_pe_table {
	MON_PE_EXPORTS = 0,
	MON_PE_FUNCTIONS = 3, /* their bounds, and how to unwind them */
	MON_PE_DEBUG = 6
};

enum {
	MON_PE_NAME_SIZE = 8,

	/* The fields of a record of MON_PE_FUNCTIONS on x86-64. */
	MON_PE_FUNCTION_START = 0,
	MON_PE_FUNCTION_END = 4,
	MON_PE_FUNCTION_UNWIND = 8,
	MON_PE_FUNCTION_SIZE = 12
};

struct mon_pe {
	struct mon_bytes file;
	bool is_wide;
	uint16_t machine;
	uint64_t base; /* the link-time address of the start */
	uint32_t loaded_size;
	uint32_t symbols_at, symbol_count; /* not checked */
	const uint8_t *tables, *sections;
	uint32_t table_count, section_count;
};

struct mon_pe_span {
	uint32_t address, size;
};

struct mon_pe_section {
	const uint8_t *name; /* has no NUL if it is of full size */
	struct mon_pe_span span;
	struct mon_bytes stored; /* as much of it as the file holds */
	bool is_code;
};

static inline uint32_t
mon_pe_number(const uint8_t *bytes, size_t size)
{
	return (uint32_t)mon_load(bytes, size, false);
}

/* Reads only headers.  MON_ABSENT unless they are a loadable image's. */
enum mon_status mon_pe_open(struct mon_bytes file, struct mon_pe *pe);

/* NULL unless the file holds all of these bytes. */
uint8_t *mon_pe_part(const struct mon_pe *pe, uint64_t offset, uint64_t size);
struct mon_pe_section mon_pe_section(const struct mon_pe *pe, uint32_t index);
/* Empty if there is no such table. */
struct mon_pe_span mon_pe_table(
    const struct mon_pe *pe, enum mon_pe_table table);
/* What the file holds from an address to the end of its section, if any. */
struct mon_bytes mon_pe_from(const struct mon_pe *pe, uint32_t address);

/* Sets the image's low and high; both are 0 if it has no code. */
void mon_pe_find_code(const struct mon_pe *pe, struct mon_image *image);
/* Sets its id, and MON_IMAGE_CODE_ID if that is no build id. */
void mon_pe_identify(const struct mon_pe *pe, struct mon_image *image);

/* The record of the first function that ends after an address, or NULL. */
const uint8_t *mon_pe_function_after(
    struct mon_bytes functions, uint32_t address);

#endif
