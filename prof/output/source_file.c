#include "output/source_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/prefix.h"
#include "symbols/debuginfod.h"
#include "system/system.h"

#define SOURCE_LIMIT (256 * MEBIBYTE)

/* Each tail of the path is tried in each directory. */
const char *
find_source(const struct report *report, const struct options *options,
    const char *path, struct arena *arena)
{
	const struct strings *directories = &options->search_path;

	for (size_t i = 0; i <= directories->count; i++) {
		if (i == directories->count && is_regular_file(path))
			return path;
		for (const char *tail = path; tail != NULL;
		     tail = strpbrk(tail + 1, "/\\")) {
			const char *moved = arena_printf(arena, "%s/%s",
			    i < directories->count ?
				directories->items[i] :
				path_beside(arena, report->program, "."),
			    tail + (*tail == '/' || *tail == '\\'));

			if (is_regular_file(moved))
				return moved;
		}
	}
	return NULL;
}

/* To gcc and clang a carriage return on its own also ends a line. */
static void
end_lines_with_newlines(struct mon_bytes contents)
{
	for (size_t i = 0; i < contents.size; i++)
		if (contents.data[i] == '\r' && contents.data[i + 1] != '\n')
			contents.data[i] = '\n';
}

bool
read_source(const struct report *report, const struct options *options,
    uint32_t number, uint32_t function, struct source_file *file,
    struct advice *advice, struct refusal *why)
{
	const char *named = report->frames->positions.files.items[number];
	const struct image *image =
	    &report->images[report->functions[function].image];
	const char *cached = NULL;

	*file = (struct source_file){0};
	/* What was fetched by build id is the very text that was compiled. */
	if (image->object != NULL)
		cached = cached_source(
		    build_id_of(image->object), named, &file->memory);
	file->path = cached != NULL ?
	    cached :
	    find_source(report, options, named, &file->memory);
	if (file->path == NULL)
		set_refusal(why,
		    "%s: no such file; give its directory with --search-path",
		    named);
	if (file->path == NULL ||
	    !read_file(file->path, SOURCE_LIMIT, &file->contents, why)) {
		arena_free(&file->memory);
		return false;
	}
	if (cached == NULL && image->path != NULL &&
	    is_regular_file(image->path) &&
	    modification_time(file->path) > modification_time(image->path))
		advise_once(advice,
		    "%s: newer than %s; if it was edited, the margin is beside "
		    "the wrong lines",
		    file->path, image->path);
	if (cached != NULL)
		file->path = named;
	end_lines_with_newlines(file->contents);
	file->text = (const char *)file->contents.data;
	file->end = file->text + file->contents.size;
	file->text += length_of_byte_order_mark(file->text);
	return true;
}

void
free_source(struct source_file *file)
{
	free(file->contents.data);
	arena_free(&file->memory);
}
