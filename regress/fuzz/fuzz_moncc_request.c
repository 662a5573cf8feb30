/*
 * The input is the text of a response file, which every @name stands for.  It
 * is read as moncc reads a command line.
 */
#include <stdlib.h>
#include <string.h>

#include "moncc/files.h"
#include "moncc/request.h"
#include "moncc_memory.h"

static const char *given;
static int reads;

const char *
base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash != NULL ? slash + 1 : path;
}

/* Only the first few exist, or most inputs would be slow loops. */
bool
is_file(const char *path)
{
	(void)path;
	return reads++ < 3;
}

char *
read_and_close(FILE *file)
{
	if (file != NULL)
		fclose(file);
	return copy(given, strlen(given));
}

void
take_input(const uint8_t *data, size_t size)
{
	struct request request;

	given = copy((const char *)data, size);
	reads = 0;
	request = read_request(LIST("@file"));
	if (request.counted && request.timed)
		abort();
}
