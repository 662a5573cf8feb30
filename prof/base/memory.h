/* Allocation that never returns NULL: it calls out_of_memory() instead. */
#ifndef PROF_BASE_MEMORY_H
#define PROF_BASE_MEMORY_H

#include <stddef.h>

#include "base/message.h"
#include "format/profile.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Defined beside main, since it exits. */
_Noreturn void out_of_memory(void);

/* A zeroed array, for free(). */
void *allocate(size_t count, size_t size);

/* realloc() for an array; the new part is not zeroed. */
void *resize(void *array, size_t count, size_t size);

/*
 * Makes array[count] exist.  The array starts as NULL and grows only here, one
 * element at a time, so its capacity follows from count.
 */
void *make_room(void *array, size_t count, size_t size);

/* Memory that is freed all at once.  A zeroed arena is an empty one. */
struct arena {
	struct mon_allocator allocator;
	struct arena_block *blocks;
};

void *arena_allocate(struct arena *arena, size_t count, size_t size);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(struct arena *arena);

/* The arena as the conversions of format/profile.h want it. */
struct mon_allocator *arena_allocator(struct arena *arena);

#endif
