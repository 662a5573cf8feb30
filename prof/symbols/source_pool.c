/* Keeps one copy of each path and function that an answer names. */
#include <stdlib.h>

#include "symbols/dwarf/dwarf.h"

struct source_pool
new_pool(struct arena *arena)
{
	return (struct source_pool){.arena = arena,
	    .paths_by_hash.width = 1,
	    .functions_by_hash.width = 3,
	    .functions_by_entry.width = 2};
}

const char *
pool_path(struct source_pool *pool, const char *path)
{
	uint32_t number;

	if (table_add(
		&pool->paths_by_hash, (uint64_t[]){hash_text(path)}, &number)) {
		pool->paths =
		    make_room(pool->paths, number, sizeof(*pool->paths));
		pool->paths[number] = arena_printf(pool->arena, "%s", path);
	}
	return pool->paths[number];
}

struct pooled_function *
pool_function(
    struct source_pool *pool, struct pooled_function function, bool is_external)
{
	const uint64_t key[] = {hash_text(function.function.name),
	    is_external ? 0 : (uintptr_t)function.function.file,
	    is_external ? 0 : function.function.line};
	uint32_t number;

	if (table_add(&pool->functions_by_hash, key, &number)) {
		function.function.name =
		    arena_printf(pool->arena, "%s", function.function.name);
		pool->functions = make_room(
		    pool->functions, number, sizeof(struct pooled_function *));
		pool->functions[number] =
		    arena_copy(pool->arena, &function, 1, sizeof(function));
	}
	return pool->functions[number];
}

void
free_pool(struct source_pool *pool)
{
	table_free(&pool->paths_by_hash);
	table_free(&pool->functions_by_hash);
	table_free(&pool->functions_by_entry);
	free(pool->paths);
	free(pool->functions);
	free(pool->entry_functions);
}
