#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "system/system.h"

/* Windows counts in units of 100 ns from 1601. */
#define UNITS_BEFORE_1970 UINT64_C(116444736000000000)

const char directory_separators[] = "/\\:";
const char path_list_separator[] = ";";

static bool
stat_file(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
	HANDLE file = CreateFileA(path, 0,
	    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
	    OPEN_EXISTING, 0, NULL);
	bool described;

	if (file == INVALID_HANDLE_VALUE)
		return false;
	described = GetFileInformationByHandle(file, facts);
	CloseHandle(file);
	return described;
}

static uint64_t
ns_of(FILETIME time)
{
	const uint64_t units =
	    (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;

	return (units - UNITS_BEFORE_1970) * 100;
}

uint64_t
modification_time(const char *path)
{
	BY_HANDLE_FILE_INFORMATION facts;

	return stat_file(path, &facts) ? ns_of(facts.ftLastWriteTime) : 0;
}

uint64_t
date_ns(void)
{
	FILETIME now;

	GetSystemTimeAsFileTime(&now);
	return ns_of(now);
}

uint64_t
steady_ns(void)
{
	return GetTickCount64() * 1000000;
}

void
pause_for(uint64_t ns)
{
	Sleep((DWORD)((ns + 999999) / 1000000));
}

bool
runs_unlocked(uint64_t pid)
{
	(void)pid;
	return false;
}

/* A running process keeps its live file open for writing. */
bool
is_in_use(const char *path)
{
	HANDLE file = CreateFileA(path, GENERIC_READ,
	    FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);

	if (file == INVALID_HANDLE_VALUE)
		return GetLastError() == ERROR_SHARING_VIOLATION;
	CloseHandle(file);
	return false;
}

bool
is_same_file(const char *one, const char *other)
{
	BY_HANDLE_FILE_INFORMATION a, b;

	return stat_file(one, &a) && stat_file(other, &b) &&
	    a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
	    a.nFileIndexHigh == b.nFileIndexHigh &&
	    a.nFileIndexLow == b.nFileIndexLow;
}

const char *
real_path(const char *path, struct arena *arena)
{
	char *real = _fullpath(NULL, path, 0);

	if (real != NULL)
		path = arena_printf(arena, "%s", real);
	free(real);
	return path;
}

bool
seek_to(FILE *file, uint64_t offset)
{
	return _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
}

/* _isatty() is true of NUL too. */
bool
is_terminal(FILE *stream)
{
	DWORD mode;

	return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode) !=
	    0;
}

FILE *
open_own_vdso(void)
{
	return NULL;
}

void
set_binary(FILE *stream)
{
	_setmode(_fileno(stream), _O_BINARY);
}

bool
replace_file(const char *path, struct mon_bytes contents)
{
	struct arena memory = {0};
	const char *draft =
	    arena_printf(&memory, "%s.%lu.tmp", path, GetCurrentProcessId());
	FILE *file = fopen(draft, "wb");
	bool replaced = file != NULL &&
	    fwrite(contents.data, 1, contents.size, file) == contents.size;
	int error;

	replaced = file != NULL && fclose(file) == 0 && replaced;
	error = replaced ? EACCES : errno;
	replaced = replaced &&
	    MoveFileExA(draft, path,
		MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
	if (!replaced)
		DeleteFileA(draft);
	arena_free(&memory);
	errno = error;
	return replaced;
}

bool
is_directory(const char *path)
{
	const DWORD attributes = GetFileAttributesA(path);

	return attributes != INVALID_FILE_ATTRIBUTES &&
	    (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

/* Only tests that it exists: Windows tells no more without a real write. */
bool
is_writable(const char *path)
{
	return _access(path, 0) == 0;
}

/* Each user has a temporary directory of their own. */
const char *
make_private_path(struct arena *arena)
{
	char directory[MAX_PATH + 1], path[MAX_PATH];

	errno = EACCES;
	if (GetTempPathA(sizeof(directory), directory) == 0 ||
	    GetTempFileNameA(directory, "mon", 0, path) == 0)
		return NULL;
	return arena_printf(arena, "%s", path);
}

void
remove_private_path(const char *path)
{
	DeleteFileA(path);
}

/* The "D" removes the file when it is closed. */
FILE *
open_temporary(void)
{
	struct arena memory = {0};
	const char *path = make_private_path(&memory);
	FILE *file = path == NULL ? NULL : fopen(path, "w+bD");

	arena_free(&memory);
	return file;
}

/* Backslashes are doubled only before a quote, as the C runtime expects. */
static char *
append_quoted(char *line, const char *argument)
{
	size_t backslashes = 0;

	*line++ = '"';
	for (;; argument++) {
		if (*argument == '"' || *argument == '\0') {
			backslashes += *argument == '"';
			memset(line, '\\', backslashes);
			line += backslashes;
		}
		if (*argument == '\0')
			break;
		backslashes = *argument == '\\' ? backslashes + 1 : 0;
		*line++ = *argument;
	}
	*line++ = '"';
	*line++ = ' ';
	return line;
}

static char *
command_line(const char *const *arguments, struct arena *arena)
{
	size_t size = 1;
	char *line, *end;

	for (size_t i = 0; arguments[i] != NULL; i++)
		size += 2 * strlen(arguments[i]) + sizeof("\"\" ");
	end = line = arena_allocate(arena, size, 1);
	for (size_t i = 0; arguments[i] != NULL; i++)
		end = append_quoted(end, arguments[i]);
	return line;
}

static HANDLE
inheritable(FILE *stream)
{
	HANDLE handle = (HANDLE)_get_osfhandle(_fileno(stream));

	SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
	return handle;
}

bool
run_tool(const char *const *arguments, FILE *input, FILE *output)
{
	STARTUPINFOA start = {.cb = sizeof(start),
	    .dwFlags = STARTF_USESTDHANDLES,
	    .hStdOutput = output == NULL ? NULL : inheritable(output)};
	struct arena memory = {0};
	PROCESS_INFORMATION child;
	DWORD status = 1;

	if (input != NULL && (fflush(input) != 0 || !seek_to(input, 0)))
		return false;
	if (input != NULL)
		start.hStdInput = inheritable(input);
	if (CreateProcessA(NULL, command_line(arguments, &memory), NULL, NULL,
		TRUE, 0, NULL, NULL, &start, &child)) {
		WaitForSingleObject(child.hProcess, INFINITE);
		GetExitCodeProcess(child.hProcess, &status);
		CloseHandle(child.hThread);
		CloseHandle(child.hProcess);
	}
	arena_free(&memory);
	if (output != NULL)
		rewind(output);
	return status == 0;
}
