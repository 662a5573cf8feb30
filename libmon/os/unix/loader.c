/*
 * Finds the loaded images.  dl_iterate_phdr takes the loader's lock, for which
 * a signal handler or a forked child could wait for ever.  So the list that the
 * loader keeps for debuggers is read instead, and every link in it is doubted.
 */
#include <link.h>

#include "os/unix/elf.h"

/* The start of struct link_map and of struct r_debug, on every ELF system. */
struct entry {
	uintptr_t bias;
	const char *name;
	const void *dynamic;
	const struct entry *next;
};

struct list {
	int version;
	const struct entry *first;
	uintptr_t breakpoint;
	volatile int state;
};

enum {
	UNLOADING = 2 /* the state RT_DELETE */
};

static struct mon_os_image program;
static const char *loader;
static size_t first_count; /* of the images that came with the program */

static int
note_first_image(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void)size, (void)unused;
	if (first_count++ > 0)
		return 0;
	mon_unix_describe(info, &program);
	for (size_t i = 0; i < info->dlpi_phnum; i++)
		if (info->dlpi_phdr[i].p_type == PT_INTERP)
			loader = (const char *)(info->dlpi_addr +
			    info->dlpi_phdr[i].p_vaddr);
	return 0;
}

void
mon_unix_find_program(void)
{
	dl_iterate_phdr(note_first_image, NULL);
	program.flags &= ~(uint32_t)MON_IMAGE_NO_FILE;
	program.flags |= MON_IMAGE_PROGRAM;
	program.path = mon_unix_program_path(program.low);
}

const char *
mon_unix_loader(void)
{
	return loader;
}

bool
mon_unix_is_in_program(uintptr_t address)
{
	return program.low <= address && address < program.high;
}

static const struct list *
loaders_list(void)
{
	static const struct list empty;
	const uintptr_t list = program.dynamic != NULL ?
	    mon_unix_dynamic_value(program.dynamic, DT_DEBUG) :
	    0;

	return list != 0 ? (const struct list *)list : &empty;
}

struct walk {
	const struct list *list;
	const struct entry *entry;
	size_t steps;
	uintptr_t readable_page;
};

static bool
is_readable(struct walk *walk, uintptr_t address)
{
	const uintptr_t page = address & ~(mon_os_page_size() - 1);

	if (page == 0 ||
	    (page != walk->readable_page && !mon_os_readable(page)))
		return false;
	walk->readable_page = page;
	return true;
}

/* Another thread may have freed the last entry, and left junk in it. */
static bool
step(struct walk *walk)
{
	const struct entry *next =
	    walk->entry == NULL ? walk->list->first : walk->entry->next;

	if (++walk->steps > MON_LIVE_IMAGES ||
	    (uintptr_t)next % sizeof(void *) != 0 ||
	    !is_readable(walk, (uintptr_t)next) ||
	    !is_readable(walk, (uintptr_t)(next + 1) - 1))
		return false;
	walk->entry = next;
	return true;
}

/* An image that was linked for an address has its header before its code. */
static bool
find_header(
    const struct entry *entry, uintptr_t inside, struct dl_phdr_info *info)
{
	const size_t page = mon_os_page_size();
	bool is_found = mon_unix_find_segments(entry->bias, info);

	for (inside &= ~(page - 1);
	     !is_found && inside > entry->bias && mon_os_readable(inside);
	     inside -= page)
		is_found = mon_unix_find_segments(inside, info);
	info->dlpi_name = entry->name;
	return is_found && info->dlpi_addr == entry->bias;
}

static bool
next_library(struct walk *walk, struct dl_phdr_info *info)
{
	while (walk->list->state != UNLOADING && step(walk))
		if (walk->entry->dynamic != program.dynamic &&
		    find_header(
			walk->entry, (uintptr_t)walk->entry->dynamic, info))
			return true;
	return false;
}

void
mon_os_list_images(void (*found)(const struct mon_os_image *))
{
	struct walk walk = {.list = loaders_list()};
	struct dl_phdr_info info = {0};
	struct mon_os_image image;

	found(&program);
	while (next_library(&walk, &info))
		if (mon_unix_describe(&info, &image))
			found(&image);
}

#if !MON_LIBC_FINDS_IMAGES
static bool
find_vdso(struct dl_phdr_info *info)
{
	info->dlpi_name = "";
	return mon_unix_find_segments(mon_unix_vdso(), info);
}

static bool
describe_if_at(const struct dl_phdr_info *info, uintptr_t address,
    struct mon_os_image *image)
{
	mon_unix_outline(info, image);
	return image->low <= address && address < image->high &&
	    mon_unix_describe(info, image);
}

/*
 * The dynamic section nearly always follows the code.  An image that the
 * address is not known to lie in is looked at only if nothing is being
 * unloaded.
 */
bool
mon_os_find_image(uintptr_t address, struct mon_os_image *image)
{
	struct entry around = {.dynamic = NULL}, below = {.dynamic = NULL};
	struct walk walk = {.list = loaders_list()};
	struct dl_phdr_info info = {0};

	while (step(&walk)) {
		const struct entry entry = *walk.entry;
		const uintptr_t dynamic = (uintptr_t)entry.dynamic;

		if (entry.bias <= address && address < dynamic &&
		    (around.dynamic == NULL ||
			dynamic < (uintptr_t)around.dynamic))
			around = entry;
		if (dynamic <= address && dynamic > (uintptr_t)below.dynamic)
			below = entry;
	}
	return (around.dynamic != NULL &&
		   find_header(&around, address, &info) &&
		   describe_if_at(&info, address, image)) ||
	    (find_vdso(&info) && describe_if_at(&info, address, image)) ||
	    (below.dynamic != NULL && walk.list->state != UNLOADING &&
		find_header(&below, 0, &info) &&
		describe_if_at(&info, address, image));
}

bool
mon_os_image_stays(uintptr_t address, const void *index)
{
	(void)address;
	return index == NULL || mon_os_readable((uintptr_t)index);
}
#endif

/* Only glibc 2.35 and later show the lists that dlmopen makes. */
static const struct list *
next_list(const struct list *list)
{
#if MON_LIBC_FINDS_IMAGES
	if (list->version >= 2)
		return (const void *)((const struct r_debug_extended *)list)
		    ->r_next;
#endif
	(void)list;
	return NULL;
}

void
mon_os_list_uncounted(void (*found)(const struct mon_os_image *))
{
	struct walk walk = {.list = loaders_list()};
	struct dl_phdr_info info = {0};
	struct mon_os_image image;

	while (walk.steps < first_count && step(&walk))
		continue;
	for (; walk.list != NULL;
	     walk = (struct walk){.list = next_list(walk.list)})
		while (next_library(&walk, &info)) {
			mon_unix_outline(&info, &image);
			if (mon_os_is_uncounted(&image) &&
			    mon_unix_describe(&info, &image))
				found(&image);
		}
}
