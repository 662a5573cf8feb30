#include "os/windows/win32.h"
#include "text.h"

enum {
	LARGEST_WRITE = 1 << 30
};

static struct mon_os_file first_stderr;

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
	HANDLE handle = mon_windows_open(
	    wide(path), GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING);

	if (handle == INVALID_HANDLE_VALUE || is_same(handle, file))
		return handle;
	CloseHandle(handle);
	return INVALID_HANDLE_VALUE;
}

bool
mon_os_create(const char *path, struct mon_os_file *file)
{
	HANDLE handle = mon_windows_open(wide(path), GENERIC_WRITE, CREATE_NEW);

	if (handle == INVALID_HANDLE_VALUE)
		return false;
	*file = identity(handle);
	CloseHandle(handle);
	return true;
}

void
mon_os_remove(const char *path, const struct mon_os_file *file)
{
	if (file != NULL) {
		HANDLE handle = mon_windows_reopen(path, file);

		if (handle == INVALID_HANDLE_VALUE)
			return;
		CloseHandle(handle);
	}
	DeleteFileW(wide(path));
}

bool
mon_os_read(const char *path, struct mon_bytes bytes)
{
	HANDLE handle =
	    mon_windows_open(wide(path), GENERIC_READ, OPEN_EXISTING);
	DWORD size = 0;

	if (handle == INVALID_HANDLE_VALUE)
		return false;
	ReadFile(handle, bytes.data, (DWORD)bytes.size, &size, NULL);
	CloseHandle(handle);
	return size == bytes.size;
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

const char *
mon_os_replace(
    const char *path, const char *temporary, struct mon_bytes contents)
{
	static WCHAR draft[MON_PATH_SIZE];
	DWORD error = ERROR_SUCCESS;
	HANDLE handle;

	DeleteFileW(mon_windows_widen(temporary, draft));
	handle = mon_windows_open(draft, GENERIC_WRITE, CREATE_NEW);
	if (handle == INVALID_HANDLE_VALUE)
		return error_text(GetLastError());
	SetLastError(ERROR_WRITE_FAULT);
	if (!write_all(handle, contents.data, contents.size))
		error = GetLastError();
	CloseHandle(handle);
	if (error == ERROR_SUCCESS &&
	    !MoveFileExW(draft, wide(path), MOVEFILE_REPLACE_EXISTING))
		error = GetLastError();
	if (error == ERROR_SUCCESS)
		return NULL;
	DeleteFileW(draft);
	return error_text(error);
}

bool
mon_os_exists(const char *path)
{
	return GetFileAttributesW(wide(path)) != INVALID_FILE_ATTRIBUTES;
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
