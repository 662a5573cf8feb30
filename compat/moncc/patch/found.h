/* The pads that have been found in an image, and each CPU's way with them. */
#ifndef MONCC_FOUND_H
#define MONCC_FOUND_H

#include <string.h>

#include "format/pads.h"
#include "image.h"

#define SIZE(code) (sizeof(code) - 1)
#define HOLDS(bytes, code) (memcmp(bytes, code, SIZE(code)) == 0)

struct place {
	uint8_t *bytes;
	uint64_t address;
};

struct pad {
	struct place start;
	uint64_t entry;	 /* where a direct call leads */
	uint64_t callee; /* where the hook returns */
	uint64_t slot;
};

struct site {
	uint8_t *pad, *operand;
	uint64_t return_address;
	const struct pad *callee;
};

struct found {
	struct pad *pads; /* in order of address */
	struct site *sites;
	size_t pad_count, site_count;
	struct mon_pad_table table;
	uint64_t table_address;
	bool is_static;
};

struct cpu {
	uint64_t machine; /* as ELF numbers it */
	/* These say whether one begins at that offset, and describe it if so.
	 */
	bool (*is_pad)(const struct section *code, size_t at, struct pad *pad);
	bool (*is_site)(const struct found *found, const struct section *code,
	    size_t at, struct site *site); /* NULL if sites have no pads */
	void (*fill_pad)(const struct found *found, uint32_t number);
	void (*fill_site)(const struct found *found, uint32_t number);
};

extern const struct cpu x86_64, aarch64;

/* The pad of the function at that address, or NULL. */
const struct pad *pad_at(const struct found *found, uint64_t entry);

/* From the end of an area to a function's first count, for a hash of 0. */
static inline uint64_t
first_count(const struct mon_pad_table *table, uint32_t number)
{
	return mon_pad_bucket(table, 0, number) + MON_PAD_CELL_CALLS -
	    mon_pad_buckets_size(table) - mon_pad_counts_size(table);
}

#endif
