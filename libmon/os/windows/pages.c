/*
 * Private memory, and the live file's.  Windows cannot map over pages that are
 * in use, so a move between the two leaves a hole for a moment.  Meanwhile the
 * threads that count there are suspended; and the hole is at the top of the
 * address space, whereas others' allocations come from the bottom.
 */
#include <string.h>

#include "os/windows/win32.h"

static void *
map_private(void *place, size_t size)
{
	return VirtualAlloc(place, size,
	    MEM_RESERVE | MEM_COMMIT | MEM_TOP_DOWN, PAGE_READWRITE);
}

void *
mon_os_map(size_t size)
{
	return map_private(NULL, size);
}

/* Windows has no fork. */
void *
mon_os_map_for_family(size_t size)
{
	(void)size;
	return NULL;
}

void
mon_os_unmap(void *memory, size_t size)
{
	(void)size;
	VirtualFree(memory, 0, MEM_RELEASE);
}

/* Part of a view cannot be replaced; mon_os_let_go() replaces the whole. */
bool
mon_os_map_over(void *memory, size_t size)
{
	(void)memory;
	(void)size;
	return false;
}

/* Windows takes the disk space when it extends the file. */
bool
mon_os_commit(void *memory, size_t size)
{
	(void)memory;
	(void)size;
	return true;
}

size_t
mon_os_page_size(void)
{
	static SYSTEM_INFO system;

	if (system.dwPageSize == 0)
		GetSystemInfo(&system);
	return system.dwPageSize;
}

uintptr_t
mon_os_readable_end(uintptr_t address)
{
	const DWORD readable = PAGE_READONLY | PAGE_READWRITE | PAGE_WRITECOPY |
	    PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
	MEMORY_BASIC_INFORMATION region;

	if (VirtualQuery((const void *)address, &region, sizeof(region)) == 0 ||
	    region.State != MEM_COMMIT || (region.Protect & readable) == 0 ||
	    (region.Protect & PAGE_GUARD) != 0)
		return 0;
	return (uintptr_t)region.BaseAddress + region.RegionSize;
}

bool
mon_os_readable(uintptr_t address)
{
	const DWORD last_error = GetLastError();
	const bool readable = mon_os_readable_end(address) != 0;

	SetLastError(last_error);
	return readable;
}

static bool
is_view(const void *memory)
{
	MEMORY_BASIC_INFORMATION region;

	return VirtualQuery(memory, &region, sizeof(region)) != 0 &&
	    region.Type == MEM_MAPPED;
}

static void *
map_view(HANDLE mapping, uint64_t offset, size_t size, void *place)
{
	return MapViewOfFileEx(mapping, FILE_MAP_WRITE, (DWORD)(offset >> 32),
	    (DWORD)offset, size, place);
}

/* Fills the hole with private memory. */
static void
restore(struct mon_bytes contents, size_t size, const void *copy)
{
	if (map_private(contents.data, size) != NULL)
		memcpy(contents.data, copy, contents.size);
}

static void *
move_into_file(
    HANDLE mapping, uint64_t offset, size_t size, struct mon_bytes contents)
{
	void *copy = map_view(mapping, offset, size, NULL), *view;

	if (copy == NULL)
		return NULL;
	mon_windows_hold_threads();
	memcpy(copy, contents.data, contents.size);
	mon_os_unmap(contents.data, size);
	if ((view = map_view(mapping, offset, size, contents.data)) == NULL)
		restore(contents, size, copy);
	mon_windows_release_threads();
	UnmapViewOfFile(copy);
	return view;
}

/* MapViewOfFileEx has no MEM_TOP_DOWN, so it borrows such a place. */
static void *
map_new_part(HANDLE mapping, uint64_t offset, size_t size)
{
	void *place = mon_os_map(size);

	if (place == NULL)
		return NULL;
	mon_os_unmap(place, size);
	return map_view(mapping, offset, size, place);
}

void *
mon_os_map_file(const char *path, const struct mon_os_file *file,
    uint64_t offset, size_t size, struct mon_bytes contents)
{
	const uint64_t end = offset + size;
	HANDLE handle = mon_windows_reopen(path, file), mapping;
	void *view = NULL;

	if (handle == INVALID_HANDLE_VALUE)
		return NULL;
	mapping = CreateFileMappingW(
	    handle, NULL, PAGE_READWRITE, (DWORD)(end >> 32), (DWORD)end, NULL);
	CloseHandle(handle);
	if (mapping == NULL)
		return NULL;
	if (contents.data == NULL)
		view = map_new_part(mapping, offset, size);
	else if (!is_view(contents.data))
		view = move_into_file(mapping, offset, size, contents);
	CloseHandle(mapping);
	return view;
}

void *
mon_os_map_further(
    const struct mon_os_file *file, void *end, uint64_t offset, size_t size)
{
	(void)file, (void)end, (void)offset, (void)size;
	return NULL;
}

/*
 * Memory was set aside for this, and is freed now so that the new allocation
 * can succeed.
 */
void
mon_os_let_go(struct mon_bytes contents, size_t size)
{
	void *copy, *spare;

	if (!is_view(contents.data) ||
	    (copy = mon_os_map(contents.size)) == NULL)
		return;
	if ((spare = mon_os_map(size)) != NULL) {
		mon_windows_hold_threads();
		memcpy(copy, contents.data, contents.size);
		mon_os_unmap(spare, size);
		UnmapViewOfFile(contents.data);
		restore(contents, size, copy);
		mon_windows_release_threads();
	}
	mon_os_unmap(copy, contents.size);
}
