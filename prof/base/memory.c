#include "base/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct arena_block {
	struct arena_block *next;
	max_align_t data[];
};

static size_t
size_of_array(size_t count, size_t size)
{
	if (count > SIZE_MAX / 2 / size)
		out_of_memory();
	return count == 0 ? 1 : count * size;
}

void *
allocate(size_t count, size_t size)
{
	void *array = calloc(1, size_of_array(count, size));

	if (array == NULL)
		out_of_memory();
	return array;
}

void *
resize(void *array, size_t count, size_t size)
{
	void *moved = realloc(array, size_of_array(count, size));

	if (moved == NULL)
		out_of_memory();
	return moved;
}

void *
make_room(void *array, size_t count, size_t size)
{
	if ((count & (count - 1)) != 0)
		return array;
	return resize(array, count == 0 ? 1 : 2 * count, size);
}

void *
copy_with_room(const void *array, size_t count, size_t size)
{
	size_t capacity = 1;

	while (capacity < count)
		capacity *= 2;
	return memcpy(resize(NULL, capacity, size), array, count * size);
}

void
append_string(struct strings *list, const char *string)
{
	list->items = make_room(list->items, list->count, sizeof(*list->items));
	list->items[list->count++] = string;
}

void *
arena_allocate(struct arena *arena, size_t count, size_t size)
{
	struct arena_block *block =
	    allocate(sizeof(*block) + size_of_array(count, size), 1);

	block->next = arena->blocks;
	arena->blocks = block;
	return block->data;
}

void *
arena_copy(struct arena *arena, const void *array, size_t count, size_t size)
{
	void *copy = arena_allocate(arena, count, size);

	return count == 0 ? copy : memcpy(copy, array, count * size);
}

void *
move_to_arena(struct arena *arena, void *array, size_t count, size_t size)
{
	void *copy = arena_copy(arena, array, count, size);

	free(array);
	return copy;
}

char *
arena_printf(struct arena *arena, const char *format, ...)
{
	va_list arguments;
	int length;
	char *text;

	va_start(arguments, format);
	length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);
	if (length < 0)
		out_of_memory();
	text = arena_allocate(arena, (size_t)length + 1, 1);
	va_start(arguments, format);
	vsnprintf(text, (size_t)length + 1, format, arguments);
	va_end(arguments);
	return text;
}

void
arena_free(struct arena *arena)
{
	while (arena->blocks != NULL) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
}

static void *
take(struct mon_allocator *self, size_t size)
{
	return arena_allocate((struct arena *)self, size, 1);
}

struct mon_allocator *
arena_allocator(struct arena *arena)
{
	arena->allocator.take = take;
	return &arena->allocator;
}
