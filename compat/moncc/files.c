#define _XOPEN_SOURCE 700

#include "files.h"

#include <sys/stat.h>

#include <errno.h>
#include <string.h>

#include "system.h"
#include "words.h"

const char *
base_name(const char *path)
{
	const char *separator;

	while ((separator = strpbrk(path, dir_separators)) != NULL)
		path = separator + 1;
	return path;
}

char *
dir_name(const char *path)
{
	size_t length = (size_t)(base_name(path) - path);

	return copy(path, length > 0 ? length - 1 : 0);
}

char *
without_extension(const char *path)
{
	const char *dot = strrchr(base_name(path), '.');

	return copy(path, dot != NULL ? (size_t)(dot - path) : strlen(path));
}

bool
is_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

struct mon_bytes
read_bytes(FILE *file)
{
	struct mon_bytes bytes = {0};
	size_t room = BUFSIZ;

	if (file == NULL)
		return bytes;
	do {
		room *= 2;
		bytes.data = resize(bytes.data, room + 1, 1);
		bytes.size +=
		    fread(bytes.data + bytes.size, 1, room - bytes.size, file);
	} while (bytes.size == room);
	bytes.data[bytes.size] = '\0';
	if (file != stdin)
		fclose(file);
	return bytes;
}

char *
read_and_close(FILE *file)
{
	return (char *)read_bytes(file).data;
}

struct mon_bytes
contents_of(const char *path)
{
	return read_bytes(is_file(path) ? fopen(path, "rb") : NULL);
}

void
replace_file(const char *path, struct mon_bytes bytes)
{
	FILE *file;

	remove(path);
	if ((file = fopen(path, "wb")) == NULL ||
	    fwrite(bytes.data, 1, bytes.size, file) != bytes.size ||
	    fclose(file) != 0) {
		const char *reason = strerror(errno);

		remove(path);
		DIE(path, ": ", reason);
	}
}

bool
file_holds(const char *path, const char *text)
{
	static char block[1 << 16];
	FILE *file = is_file(path) ? fopen(path, "rb") : NULL;
	size_t length = strlen(text), used = 0;
	bool found = false;

	if (file == NULL)
		return false;
	while (!found) {
		used += fread(block + used, 1, sizeof(block) - used, file);
		if (used < length)
			break;
		const char *at = block, *end = block + used - length + 1;

		while (!found &&
		    (at = memchr(at, text[0], (size_t)(end - at))) != NULL)
			found = memcmp(at++, text, length) == 0;
		/* The string may straddle two blocks. */
		used = length - 1;
		memmove(block, end, used);
	}
	fclose(file);
	return found;
}
