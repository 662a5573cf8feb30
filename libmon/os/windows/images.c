/*
 * The runtime's own list of loaded images, since the loader's needs its lock.
 * The loader tells of each DLL before any of its code runs, and again before
 * it is unmapped; so whoever holds the runtime's lock may read any in the list.
 */
#include <string.h>

#include "entries.h"
#include "os/memory.h"
#include "os/windows/win32.h"

#include <psapi.h>
#include <winternl.h>

struct image {
	struct mon_code code; /* zeros once it is unloaded */
	struct mon_os_image facts;
	char path[MON_PATH_SIZE];
};

struct entry {
	struct entry *next;
	struct image image;
};

/* What LdrRegisterDllNotification has no header for. */
struct notice {
	ULONG flags;
	const UNICODE_STRING *path, *name;
	void *base;
};

typedef void CALLBACK listener(ULONG, const struct notice *, void *);
typedef NTSTATUS NTAPI registrar(ULONG, listener *, void *, void **);

enum {
	LOADED = 1,
	MOST_FIRST_IMAGES = 1024,
	HEADERS_SIZE = 4096
};

static struct entry *entries; /* the program is first */

/* The loader rewrites the link-time base and the code, but not in the file. */
static void
consult_file(const WCHAR *path, struct mon_pe *loaded, struct mon_image *facts)
{
	HANDLE file = mon_windows_open(path, GENERIC_READ, OPEN_EXISTING);
	HANDLE mapping = NULL;
	LARGE_INTEGER size;
	struct mon_pe stored;
	uint8_t *view;

	if (file == INVALID_HANDLE_VALUE)
		return;
	if (GetFileSizeEx(file, &size))
		mapping =
		    CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
	CloseHandle(file);
	if (mapping == NULL)
		return;
	view = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
	CloseHandle(mapping);
	if (view == NULL)
		return;
	if (mon_pe_open((struct mon_bytes){view, (size_t)size.QuadPart},
		&stored) == MON_OK) {
		loaded->base = stored.base;
		mon_pe_identify(&stored, facts);
	}
	UnmapViewOfFile(view);
}

static bool
describe(uint8_t *base, const WCHAR *path, struct image *image)
{
	struct mon_image facts = {0};
	struct mon_pe_span functions;
	struct mon_pe pe;
	uintptr_t bias;

	if (mon_pe_open((struct mon_bytes){base, HEADERS_SIZE}, &pe) != MON_OK)
		return false;
	consult_file(path, &pe, &facts);
	mon_pe_find_code(&pe, &facts);
	bias = (uintptr_t)base - pe.base;
	functions = mon_pe_table(&pe, MON_PE_FUNCTIONS);
	if ((uint64_t)functions.address + functions.size > pe.loaded_size)
		functions = (struct mon_pe_span){0};
	image->code = (struct mon_code){{base, pe.loaded_size},
	    {base + functions.address, functions.size}, facts.low + bias,
	    facts.high + bias};
	image->facts = (struct mon_os_image){.flags = facts.flags,
	    .id_size = facts.id_size,
	    .bias = bias,
	    .low = image->code.low,
	    .high = image->code.high,
	    .tables.index = base};
	memcpy(image->facts.id, facts.id, sizeof(facts.id));
	mon_windows_narrow_path(path, image->path);
	return facts.high != 0;
}

static void
remove_within(const uint8_t *start, size_t size)
{
	for (struct entry *entry = entries; entry; entry = entry->next) {
		const struct mon_bytes other = entry->image.code.image;

		if ((uintptr_t)other.data < (uintptr_t)start + size &&
		    (uintptr_t)start < (uintptr_t)other.data + other.size)
			entry->image.code = (struct mon_code){0};
	}
}

/* An image may be both listed and announced, or go unannounced if it fails. */
static void
add(uint8_t *base, const WCHAR *path)
{
	struct entry **place = &entries;
	struct mon_os_guard guard;
	struct image image;

	if (!describe(base, path, &image))
		return;
	if (base == (uint8_t *)GetModuleHandleW(NULL))
		image.facts.flags |= MON_IMAGE_PROGRAM;
	if (!mon_enter(&guard))
		return;
	remove_within(base, image.code.image.size);
	while (*place != NULL && (*place)->image.code.image.data != NULL)
		place = &(*place)->next;
	if (*place != NULL || (*place = mon_keep(sizeof(**place))) != NULL)
		(*place)->image = image;
	mon_leave(&guard);
}

static void CALLBACK
on_notice(ULONG reason, const struct notice *notice, void *unused)
{
	static WCHAR path[MON_PATH_SIZE]; /* under the loader's lock */
	const DWORD last_error = GetLastError();
	struct mon_os_guard guard;

	(void)unused;
	if (reason != LOADED) {
		mon_unloading_begins();
		if (mon_enter(&guard)) {
			remove_within(notice->base, 1);
			mon_leave(&guard);
		}
		mon_unloading_ends();
	} else if (notice->path->Length < sizeof(path)) {
		memcpy(path, notice->path->Buffer, notice->path->Length);
		path[notice->path->Length / sizeof(WCHAR)] = L'\0';
		add(notice->base, path);
	}
	SetLastError(last_error);
}

/* Called under the loader's lock, so none comes or goes meanwhile. */
void
mon_windows_watch_images(void)
{
	static HMODULE bases[MOST_FIRST_IMAGES];
	static WCHAR path[MON_PATH_SIZE];
	registrar *listen = (registrar *)mon_windows_function(
	    "ntdll.dll", "LdrRegisterDllNotification");
	void *registration;
	DWORD size = 0;

	K32EnumProcessModules(GetCurrentProcess(), bases, sizeof(bases), &size);
	for (size_t i = 0; i < size / sizeof(HMODULE) && i < MOST_FIRST_IMAGES;
	     i++)
		if (GetModuleFileNameW(bases[i], path, MON_PATH_SIZE) > 0)
			add((uint8_t *)bases[i], path);
	if (listen != NULL)
		listen(0, on_notice, NULL, &registration);
}

const char *
mon_windows_program_path(void)
{
	return entries != NULL ? entries->image.path : "";
}

static const struct image *
image_at(uintptr_t address)
{
	for (const struct entry *entry = entries; entry; entry = entry->next)
		if (entry->image.code.low <= address &&
		    address < entry->image.code.high)
			return &entry->image;
	return NULL;
}

const struct mon_code *
mon_os_code_at(uintptr_t address)
{
	const struct image *image = image_at(address);

	return image != NULL ? &image->code : NULL;
}

bool
mon_os_find_image(uintptr_t address, struct mon_os_image *facts)
{
	const struct image *image = image_at(address);

	if (image == NULL)
		return false;
	*facts = image->facts;
	facts->path = image->path;
	return true;
}

bool
mon_os_image_stays(uintptr_t address, const void *index)
{
	const struct image *image = image_at(address);

	return image != NULL && image->facts.tables.index == index;
}

void
mon_os_list_images(void (*found)(const struct mon_os_image *))
{
	for (const struct entry *entry = entries; entry; entry = entry->next) {
		struct mon_os_image facts = entry->image.facts;

		facts.path = entry->image.path;
		if (entry->image.code.image.data != NULL)
			found(&facts);
	}
}

/* A DLL with a copy of libmon says so itself; see start.c. */
void
mon_os_list_uncounted(void (*found)(const struct mon_os_image *))
{
	(void)found;
}

bool
mon_os_is_uncounted(const struct mon_os_image *image)
{
	(void)image;
	return false;
}
