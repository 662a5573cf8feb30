#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "system.h"
#include "words.h"

/* Patterns in the arguments are the compiler's to expand. */
int _dowildcard = 0;

const char path_separator[] = ";";
const char dir_separators[] = "/\\";
const char program_suffix[] = ".exe";

char *
real_path(const char *path)
{
	char *full = _fullpath(NULL, path, 0);

	for (char *at = full; at != NULL && *at != '\0'; at++)
		if (*at == '\\')
			*at = '/';
	return full;
}

char *
own_path(void)
{
	return real_path(_pgmptr);
}

bool
is_program(const char *path)
{
	return is_file(path);
}

bool
make_private_dir(const char *path)
{
	return _mkdir(path) == 0;
}

void
set_variable(const char *name, const char *value)
{
	if (_putenv(JOIN(name, "=", value)) != 0)
		die("out of memory");
}

/* _spawnv joins its arguments with spaces, and the child splits them again. */
static char *
quoted(const char *word)
{
	char *result = allocate(2 * strlen(word) + 3, 1), *out = result;

	*out++ = '"';
	for (; *word != '\0'; word++) {
		char next = word[strspn(word, "\\")];

		if (next == '"' || next == '\0')
			*out++ = '\\';
		*out++ = *word;
	}
	*out++ = '"';
	*out = '\0';
	return result;
}

static intptr_t
start(const char *const *command)
{
	struct words line = {0};

	for (size_t i = 0; command[i] != NULL; i++)
		ADD(&line, quoted(command[i]));
	return _spawnv(_P_NOWAIT, command[0], line.at);
}

static int
status_of(intptr_t child)
{
	int status;

	return _cwait(&status, child, _WAIT_CHILD) == -1 ? 1 : status;
}

int
run(const char *const *command)
{
	intptr_t child = start(command);

	if (child == -1)
		DIE(command[0], ": ", strerror(errno));
	return status_of(child);
}

void
become(const char *const *command)
{
	exit(run(command));
}

char *
output_of(const char *const *command)
{
	int ends[2], out = _dup(1), err = _dup(2);
	int null = _open("NUL", _O_WRONLY | _O_NOINHERIT);

	if (_pipe(ends, BUFSIZ, _O_TEXT | _O_NOINHERIT) != 0)
		DIE("pipe: ", strerror(errno));
	_dup2(ends[1], 1);
	_dup2(null, 2);
	intptr_t child = start(command);

	_dup2(out, 1);
	_dup2(err, 2);
	_close(ends[1]);
	char *text = read_and_close(_fdopen(ends[0], "r"));

	if (child != -1 && status_of(child) == 0)
		return text;
	free(text);
	return NULL;
}
