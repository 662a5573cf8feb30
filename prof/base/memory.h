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
 * Makes room for array[count], and returns the array.  It must start as NULL
 * and grow only here, by one element at a time: the capacity is not stored, but
 * doubles whenever count reaches a power of two.
 */
void *make_room(void *array, size_t count, size_t size);

/* A copy that make_room() can go on growing. */
void *copy_with_room(const void *array, size_t count, size_t size);

/* The items are for free(). */
struct strings {
	const char **items;
	size_t count;
};

void append_string(struct strings *list, const char *string);

/* Memory that is freed all at once.  A zeroed arena is an empty one. */
struct arena {
	struct mon_allocator allocator;
	struct arena_block *blocks;
};

void *arena_allocate(struct arena *arena, size_t count, size_t size);

/* count may be 0, and array then NULL. */
void *arena_copy(
    struct arena *arena, const void *array, size_t count, size_t size);

/* The same, and frees the array. */
void *move_to_arena(
    struct arena *arena, void *array, size_t count, size_t size);

char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(struct arena *arena);

/* An allocator, for the functions of format/profile.h, that uses the arena. */
struct mon_allocator *arena_allocator(struct arena *arena);

#endif
