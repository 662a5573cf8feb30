/* Between the runtime's paths and those of Windows. */
#include "os/windows/win32.h"

const WCHAR *
mon_windows_widen(const char *text, WCHAR wide[MON_PATH_SIZE])
{
	if (MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, MON_PATH_SIZE) == 0)
		wide[0] = L'\0';
	return wide;
}

void
mon_windows_narrow_path(const WCHAR *wide, char path[MON_PATH_SIZE])
{
	if (WideCharToMultiByte(
		CP_UTF8, 0, wide, -1, path, MON_PATH_SIZE, NULL, NULL) == 0)
		path[0] = '\0';
	for (; *path != '\0'; path++)
		if (*path == '\\')
			*path = '/';
}

bool
mon_os_is_absolute(const char *path)
{
	return path[0] == '/' || (path[0] != '\0' && path[1] == ':');
}

void
mon_os_directory(char path[MON_PATH_SIZE])
{
	static WCHAR wide[MON_PATH_SIZE];
	const DWORD length = GetCurrentDirectoryW(MON_PATH_SIZE, wide);

	mon_windows_narrow_path(
	    length > 0 && length < MON_PATH_SIZE ? wide : L".", path);
}
