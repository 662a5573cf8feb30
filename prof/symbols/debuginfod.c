#include "symbols/debuginfod.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/object.h"
#include "system/system.h"

enum {
	LONGEST_TAIL = 117 /* what a hashed name keeps of a path */
};

static const char *
setting(const char *name)
{
	const char *value = getenv(name);

	return value != NULL && *value != '\0' ? value : NULL;
}

/* In the order of debuginfod-client-config(7). */
static const char *
cache_directory(struct arena *arena)
{
	const char *chosen = setting("DEBUGINFOD_CACHE_PATH");
	const char *caches = setting("XDG_CACHE_HOME"), *home = setting("HOME");
	const char *older;

	if (chosen != NULL)
		return chosen;
	if (home == NULL)
		home = "";
	older = arena_printf(arena, "%s/.debuginfod_client_cache", home);
	if (is_directory(older))
		return older;
	return caches != NULL ?
	    arena_printf(arena, "%s/debuginfod_client", caches) :
	    arena_printf(arena, "%s/.cache/debuginfod_client", home);
}

const char *
cached_file(struct mon_bytes id, const char *name, struct arena *arena)
{
	const char *path = arena_printf(arena, "%s/%s/%s",
	    cache_directory(arena), id_as_text(id, arena), name);

	/* An empty file records that no server had it. */
	return id.size > 0 && is_regular_file(path) && file_size(path) > 0 ?
	    path :
	    NULL;
}

/* The name of /a/b.c in older releases of elfutils: source##a##b.c */
static const char *
escaped_name(const char *path, struct arena *arena)
{
	char *name = arena_allocate(arena, strlen(path) + 1, 2), *end = name;

	for (; *path != '\0'; path++) {
		if (*path == '/' || *path == '#')
			*end++ = '#';
		*end++ = (char)(*path == '/' ? '#' :
			*path == '#'	     ? '_' :
					       *path);
	}
	return arena_printf(arena, "source%s", name);
}

/* Its name in newer ones, with Bernstein's hash: source-HASH-#a#b.c */
static const char *
hashed_name(const char *path, struct arena *arena)
{
	const size_t length = strlen(path);
	char *tail = arena_printf(arena, "%s",
	    path + (length > LONGEST_TAIL ? length - LONGEST_TAIL : 0));
	uint32_t hash = 5381;

	for (; *path != '\0'; path++)
		hash = (uint32_t)((int64_t)hash * 33 + *path);
	for (char *at = tail; *at != '\0'; at++)
		if (!isalnum((unsigned char)*at) && strchr(".-_", *at) == NULL)
			*at = '#';
	return arena_printf(arena, "source-%08" PRIx32 "-%s", hash, tail);
}

const char *
cached_source(struct mon_bytes id, const char *path, struct arena *arena)
{
	const char *found = cached_file(id, hashed_name(path, arena), arena);

	return found != NULL ?
	    found :
	    cached_file(id, escaped_name(path, arena), arena);
}
