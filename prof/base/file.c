#include "base/file.h"

#include <sys/stat.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "system/system.h"

#define PIPE_LIMIT (256 * MEBIBYTE)
#define FIRST_READ ((size_t)1 << 16)

static struct table input_hashes = {.width = 1};
static struct strings input_paths;
static struct arena input_memory;

bool
refuse_size(const char *name, size_t limit, struct refusal *why)
{
	return refuse(why, "%s: larger than prof's limit of %zu MiB", name,
	    limit / MEBIBYTE);
}

/* Asks for one byte too many, so that a short read shows the file's end. */
static bool
read_to_end(FILE *stream, const char *name, size_t expected, size_t limit,
    struct mon_bytes *contents, struct refusal *why)
{
	struct mon_bytes read = {0};

	for (;; expected = 2 * expected + FIRST_READ) {
		if (expected > limit)
			expected = limit;
		read.data = resize(read.data, expected + 1, 1);
		read.size += fread(
		    read.data + read.size, 1, expected + 1 - read.size, stream);
		if (read.size <= expected || read.size > limit)
			break;
	}
	if (!ferror(stream) && read.size <= limit) {
		read.data[read.size] = '\0';
		*contents = read;
		return true;
	}
	if (ferror(stream))
		set_refusal(why, "%s: %s", name, strerror(errno));
	else
		refuse_size(name, limit, why);
	free(read.data);
	return false;
}

bool
read_stream(FILE *stream, const char *name, size_t limit,
    struct mon_bytes *contents, struct refusal *why)
{
	return read_to_end(stream, name, FIRST_READ,
	    limit < PIPE_LIMIT ? limit : PIPE_LIMIT, contents, why);
}

FILE *
open_input(const char *path)
{
	uint32_t number;

	if (table_add(&input_hashes, (uint64_t[]){hash_text(path)}, &number))
		append_string(
		    &input_paths, arena_printf(&input_memory, "%s", path));
	return fopen(path, "rb");
}

bool
is_among(const char *path, struct strings paths)
{
	for (size_t i = 0; i < paths.count; i++)
		if (is_same_file(path, paths.items[i]))
			return true;
	return false;
}

bool
was_input(const char *path)
{
	return is_among(path, input_paths);
}

/* Closes the stream, which is NULL if it could not be opened. */
static bool
read_opened(FILE *stream, const char *path, size_t limit,
    struct mon_bytes *contents, struct refusal *why)
{
	struct stat status = {0};
	bool read;

	if (stream == NULL)
		return refuse(why, "%s: %s", path, strerror(errno));
	stat(path, &status);
	if (!S_ISREG(status.st_mode))
		read = read_stream(stream, path, limit, contents, why);
	else if ((uint64_t)status.st_size > limit)
		read = refuse_size(path, limit, why);
	else
		read = read_to_end(
		    stream, path, (size_t)status.st_size, limit, contents, why);
	fclose(stream);
	return read;
}

bool
read_file(const char *path, size_t limit, struct mon_bytes *contents,
    struct refusal *why)
{
	return read_opened(open_input(path), path, limit, contents, why);
}

bool
peek_at_file(const char *path, size_t limit, struct mon_bytes *contents)
{
	return read_opened(fopen(path, "rb"), path, limit, contents, NULL);
}

bool
file_exists(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 || errno != ENOENT;
}

bool
is_regular_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *
base_name(const char *path)
{
	const char *name = path + strlen(path);

	while (name > path && strchr(directory_separators, name[-1]) == NULL)
		name--;
	return name;
}

char *
path_beside(struct arena *arena, const char *path, const char *name)
{
	return arena_printf(
	    arena, "%.*s%s", (int)(base_name(path) - path), path, name);
}

uint64_t
file_size(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

bool
starts_with(const char *path, const char *magic)
{
	FILE *file = is_regular_file(path) ? fopen(path, "rb") : NULL;

	if (file == NULL)
		return false;
	while (*magic != '\0' && getc(file) == (unsigned char)*magic)
		magic++;
	fclose(file);
	return *magic == '\0';
}
