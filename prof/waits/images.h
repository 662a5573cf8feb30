/* The code that other processes have mapped, read from their memory. */
#ifndef PROF_WAITS_IMAGES_H
#define PROF_WAITS_IMAGES_H

#include "base/memory.h"
#include "base/table.h"
#include "os/tables.h"

/* A program or library, which many processes may have. */
struct code_file {
	struct mon_image image; /* without a bias */
	bool is_native;		/* of prof's own word size */

	/* These and the id are read when a stack first goes through it. */
	bool is_read;
	struct mon_tables tables; /* in prof's memory */
	uintptr_t tables_offset;  /* from a link-time address to that memory */
};

/* Start with zeros.  Files are numbered from 1. */
struct code_files {
	struct table keys;
	struct code_file *items;
	struct arena memory;
};

struct mapping {
	uint64_t low, high, bias;
	uint64_t header; /* where the file begins */
	uint32_t file;	 /* or 0 for generated code */
};

/* One process's executable mappings, in order of address. */
struct address_space {
	uint64_t task; /* any of its threads that is still there */
	struct mapping *mappings;
	size_t count;
};

bool read_memory(const struct address_space *space, uint64_t address,
    void *bytes, size_t size);

void read_mappings(struct address_space *space, struct code_files *files);

/* NULL if no code is known there.  Reads the file's tables, the first time. */
const struct mapping *mapping_at(const struct address_space *space,
    struct code_files *files, uint64_t address);

void free_code_files(struct code_files *files);

#endif
