#define _XOPEN_SOURCE 700

#include "moncc_memory.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	LARGEST_BLOCK = 64 * 1024 * 1024
};

struct block {
	struct block *next, *previous;
};

static struct block blocks = {&blocks, &blocks};
static jmp_buf exited;
static char path[32];

void *
listed_realloc(void *memory, size_t size)
{
	struct block *block = memory ? (struct block *)memory - 1 : NULL;

	if (size > LARGEST_BLOCK)
		return NULL;
	if (block != NULL) {
		block->next->previous = block->previous;
		block->previous->next = block->next;
	}
	if ((block = realloc(block, sizeof(*block) + size)) == NULL)
		abort();
	*block = (struct block){blocks.next, &blocks};
	blocks.next->previous = block;
	blocks.next = block;
	return block + 1;
}

void *
listed_calloc(size_t count, size_t size)
{
	void *memory = listed_realloc(NULL, count * size);

	return memory != NULL ? memset(memory, 0, count * size) : NULL;
}

void
listed_free(void *memory)
{
	(void)memory;
}

void
leave_input(int status)
{
	(void)status;
	longjmp(exited, 1);
}

const char *
file_with(const uint8_t *data, size_t size)
{
	FILE *file;

	snprintf(path, sizeof(path), "input-%ld", (long)getpid());
	if ((file = fopen(path, "wb")) == NULL ||
	    fwrite(data, 1, size, file) != size || fclose(file) != 0)
		abort();
	return path;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (setjmp(exited) == 0)
		take_input(data, size);
	for (struct block *at = blocks.next, *next; at != &blocks; at = next) {
		next = at->next;
		free(at);
	}
	blocks = (struct block){&blocks, &blocks};
	remove(path);
	return 0;
}
