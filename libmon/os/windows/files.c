#include <string.h>

#include "os/text.h"
#include "os/windows/win32.h"

enum {
	LARGEST_WRITE = 1 << 30,
	/* A virus scanner or an indexer holds a new file open for a moment. */
	BUSY_TRIES = 50,
	BUSY_WAIT_MS = 10
};

static struct mon_os_file first_stderr;
static HANDLE just_created; /* keeps it in use, until it is mapped */
static DWORD last_error;

/* The result lasts until the next call. */
static const WCHAR *
wide(const char *path)
{
	static WCHAR buffer[MON_PATH_SIZE];

	return mon_windows_widen(path, buffer);
}

static struct mon_os_file
identity(HANDLE handle)
{
	BY_HANDLE_FILE_INFORMATION facts = {0};

	GetFileInformationByHandle(handle, &facts);
	return (struct mon_os_file){facts.dwVolumeSerialNumber,
	    (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow};
}

static bool
is_same(HANDLE handle, const struct mon_os_file *file)
{
	const struct mon_os_file found = identity(handle);

	return found.volume == file->volume && found.index == file->index;
}

static bool
write_all(HANDLE handle, const void *data, size_t size)
{
	DWORD written;

	for (; size > 0; size -= written) {
		if (!WriteFile(handle, data,
			size < LARGEST_WRITE ? (DWORD)size : LARGEST_WRITE,
			&written, NULL) ||
		    written == 0)
			return false;
		data = (const uint8_t *)data + written;
	}
	return true;
}

HANDLE
mon_windows_open(const WCHAR *path, DWORD access, DWORD disposition)
{
	return CreateFileW(path, access,
	    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
	    disposition, FILE_ATTRIBUTE_NORMAL, NULL);
}

HANDLE
mon_windows_reopen(const char *path, const struct mon_os_file *file)
{
	HANDLE handle = just_created;

	just_created = NULL;
	if (handle == NULL)
		handle = mon_windows_open(
		    wide(path), GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING);
	if (handle == INVALID_HANDLE_VALUE || is_same(handle, file))
		return handle;
	CloseHandle(handle);
	return INVALID_HANDLE_VALUE;
}

void
mon_os_with_files(void (*work)(void *), void *argument)
{
	work(argument);
}

static enum mon_os_outcome
failed(void)
{
	last_error = GetLastError();
	return last_error == ERROR_FILE_EXISTS ||
		last_error == ERROR_ALREADY_EXISTS ?
	    MON_OS_NAME_TAKEN :
	    MON_OS_FAILED;
}

/* After a failure: waits, and returns whether another try is worth making. */
static bool
outwait(int *tries)
{
	const DWORD error = GetLastError();

	if ((error != ERROR_SHARING_VIOLATION &&
		error != ERROR_ACCESS_DENIED) ||
	    ++*tries == BUSY_TRIES)
		return false;
	Sleep(BUSY_WAIT_MS);
	return true;
}

enum mon_os_outcome
mon_os_create(const char *path, struct mon_os_file *file)
{
	HANDLE handle = mon_windows_open(
	    wide(path), GENERIC_READ | GENERIC_WRITE, CREATE_NEW);

	if (handle == INVALID_HANDLE_VALUE) {
		const enum mon_os_outcome outcome = failed();

		/* A file that is being deleted denies access. */
		return mon_os_kind_of(path) == MON_OS_ABSENT ?
		    outcome :
		    MON_OS_NAME_TAKEN;
	}
	*file = identity(handle);
	just_created = handle;
	return MON_OS_DONE;
}

bool
mon_os_remove(const char *path, const struct mon_os_file *file)
{
	if (file != NULL) {
		HANDLE handle = mon_windows_reopen(path, file);

		if (handle == INVALID_HANDLE_VALUE)
			return true;
		CloseHandle(handle);
	}
	for (int tries = 0; !DeleteFileW(wide(path)) && outwait(&tries);)
		continue;
	return true;
}

/* Fails while anyone may write to the file, even through a view. */
static HANDLE
open_if_unused(const char *path)
{
	return CreateFileW(wide(path), GENERIC_READ,
	    FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
	    FILE_ATTRIBUTE_NORMAL, NULL);
}

enum mon_os_use
mon_os_probe(const char *path, struct mon_bytes start)
{
	HANDLE handle = open_if_unused(path);
	enum mon_os_use use = MON_OS_UNUSED;
	DWORD size;

	memset(start.data, 0, start.size);
	if (handle == INVALID_HANDLE_VALUE &&
	    GetLastError() == ERROR_SHARING_VIOLATION) {
		use = MON_OS_IN_USE;
		handle =
		    mon_windows_open(wide(path), GENERIC_READ, OPEN_EXISTING);
	}
	if (handle == INVALID_HANDLE_VALUE)
		return MON_OS_UNREADABLE;
	ReadFile(handle, start.data, (DWORD)start.size, &size, NULL);
	CloseHandle(handle);
	return use;
}

void
mon_os_remove_unused(const char *path)
{
	HANDLE handle = open_if_unused(path);

	if (handle == INVALID_HANDLE_VALUE)
		return;
	DeleteFileW(wide(path));
	CloseHandle(handle);
}

/* FormatMessage would take the loader's lock. */
static const char *
error_text(DWORD error)
{
	static struct mon_text text;

	switch (error) {
	case ERROR_FILE_NOT_FOUND:
	case ERROR_PATH_NOT_FOUND:
		return "No such file or directory";
	case ERROR_ACCESS_DENIED:
		return "Permission denied";
	case ERROR_SHARING_VIOLATION:
		return "The file is in use";
	case ERROR_DISK_FULL:
		return "No space left on device";
	default:
		mon_text_set(&text, "Windows error ");
		mon_text_add_number(&text, error);
		return text.data;
	}
}

struct mon_os_failure
mon_os_failure(void)
{
	return (struct mon_os_failure){.text = error_text(last_error),
	    .is_denial = last_error == ERROR_ACCESS_DENIED,
	    .is_absence = last_error == ERROR_FILE_NOT_FOUND};
}

/* Windows has no fork, so there are few files, and they get no holes. */
enum mon_os_outcome
mon_os_write(const char *path, struct mon_bytes contents)
{
	HANDLE handle = mon_windows_open(wide(path), GENERIC_WRITE, CREATE_NEW);
	enum mon_os_outcome outcome = MON_OS_DONE;

	if (handle == INVALID_HANDLE_VALUE)
		return failed();
	SetLastError(ERROR_WRITE_FAULT);
	if (!write_all(handle, contents.data, contents.size))
		outcome = failed();
	CloseHandle(handle);
	if (outcome != MON_OS_DONE)
		mon_os_remove(path, NULL);
	return outcome;
}

struct mon_bytes
mon_os_view(const char *path)
{
	HANDLE file = mon_windows_open(wide(path), GENERIC_READ, OPEN_EXISTING);
	HANDLE mapping = NULL;
	LARGE_INTEGER size;
	uint8_t *view;

	if (file == INVALID_HANDLE_VALUE)
		return (struct mon_bytes){0};
	if (GetFileSizeEx(file, &size))
		mapping =
		    CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
	CloseHandle(file);
	if (mapping == NULL)
		return (struct mon_bytes){0};
	view = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
	CloseHandle(mapping);
	return (struct mon_bytes){view, view ? (size_t)size.QuadPart : 0};
}

void
mon_os_close_view(struct mon_bytes view)
{
	if (view.data != NULL)
		UnmapViewOfFile(view.data);
}

void
mon_os_list_directory(const char *path,
    void (*found)(const char *name, void *argument), void *argument)
{
	static struct mon_text pattern;
	static char name[MON_PATH_SIZE];
	WIN32_FIND_DATAW entry;
	HANDLE list;

	mon_text_join(&pattern, path, "*");
	if ((list = FindFirstFileW(wide(pattern.data), &entry)) ==
	    INVALID_HANDLE_VALUE)
		return;
	do {
		mon_windows_narrow_path(entry.cFileName, name);
		found(name, argument);
	} while (FindNextFileW(list, &entry));
	FindClose(list);
}

enum mon_os_outcome
mon_os_move(const char *from, const char *to, bool replace)
{
	static WCHAR source[MON_PATH_SIZE];
	int tries = 0;

	mon_windows_widen(from, source);
	while (!MoveFileExW(
	    source, wide(to), replace ? MOVEFILE_REPLACE_EXISTING : 0))
		if (!outwait(&tries))
			return failed() == MON_OS_NAME_TAKEN && !replace ?
			    MON_OS_NAME_TAKEN :
			    MON_OS_FAILED;
	return MON_OS_DONE;
}

enum mon_os_kind
mon_os_kind_of(const char *path)
{
	const DWORD attributes = GetFileAttributesW(wide(path));

	if (attributes == INVALID_FILE_ATTRIBUTES)
		return MON_OS_ABSENT;
	return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? MON_OS_OTHER :
							      MON_OS_PLAIN_FILE;
}

void
mon_windows_note_stderr(void)
{
	first_stderr = identity(GetStdHandle(STD_ERROR_HANDLE));
}

/* A program that closed descriptor 2 may have its data there now. */
void
mon_os_complain(const char *line, size_t size)
{
	HANDLE handle = GetStdHandle(STD_ERROR_HANDLE);

	if (GetFileType(handle) == FILE_TYPE_CHAR ||
	    is_same(handle, &first_stderr))
		write_all(handle, line, size);
}
