#define _XOPEN_SOURCE 700

#include "files.h"

#include <sys/stat.h>

#include <errno.h>
#include <string.h>
#include <unistd.h>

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

bool
is_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static char *
read_bytes(FILE *file, size_t *size)
{
	char *text = NULL;
	size_t used = 0, room = BUFSIZ;

	if (file == NULL)
		return NULL;
	do {
		room *= 2;
		text = resize(text, room + 1);
		used += fread(text + used, 1, room - used, file);
	} while (used == room);
	text[used] = '\0';
	if (file != stdin)
		fclose(file);
	*size = used;
	return text;
}

char *
read_and_close(FILE *file)
{
	size_t size;

	return read_bytes(file, &size);
}

char *
read_code(FILE *file)
{
	static const char escape[] = "\\000";
	const size_t escape_size = sizeof(escape) - 1;
	size_t size = 0, end;
	char *text = read_bytes(file, &size);

	if (text == NULL)
		return NULL;
	end = size;
	for (size_t i = 0; i < size; i++)
		end += text[i] == '\0' ? escape_size - 1 : 0;
	text = resize(text, end + 1);
	text[end] = '\0';
	/* From the back, so that no byte is overwritten before it has moved. */
	while (size < end)
		if (text[--size] == '\0')
			memcpy(
			    text + (end -= escape_size), escape, escape_size);
		else
			text[--end] = text[size];
	return text;
}

FILE *
temporary_file(void)
{
	FILE *file = tmpfile();

	if (file == NULL)
		DIE("cannot make a temporary file: ", strerror(errno));
	return file;
}

void
use_as_input(FILE *file)
{
	if (fflush(file) != 0 || ferror(file) ||
	    fseek(file, 0, SEEK_SET) != 0 ||
	    dup2(fileno(file), STDIN_FILENO) < 0)
		DIE("cannot write a temporary file: ", strerror(errno));
	if (fileno(file) != STDIN_FILENO)
		fclose(file);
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
