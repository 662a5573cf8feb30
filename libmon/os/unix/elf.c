/* Describes loaded ELF images from their program headers. */
#include <link.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "format/elf.h"
#include "os/memory.h"
#include "os/os.h"
#include "os/unix/elf.h"

#ifdef __arm__
#define UNWIND_SEGMENT PT_ARM_EXIDX
#else
#define UNWIND_SEGMENT PT_GNU_EH_FRAME
#endif

struct listing {
	void (*found)(const struct mon_os_image *);
	size_t count; /* of those passed so far */
};

static struct mon_os_image program;
static size_t first_count; /* of the images that came with the program */

static void
find_build_id(
    struct mon_bytes notes, uint64_t align, struct mon_os_image *image)
{
	/*
	 * Under a linker script, gold may start this segment off its alignment
	 * and leave gaps in it.  A note may then begin at any word.
	 */
	const bool has_gaps = align == 8 && (uintptr_t)notes.data % 8 != 0;
	const size_t end = has_gaps ? notes.size : 1;
	struct mon_bytes id = {0};

	for (size_t at = 0; id.data == NULL && at < end; at += 4)
		id = mon_elf_build_id(
		    (struct mon_bytes){notes.data + at, notes.size - at}, align,
		    __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	if (id.data != NULL && id.size <= MON_ID_MAX) {
		image->id_size = (uint32_t)id.size;
		memcpy(image->id, id.data, id.size);
	}
}

bool
mon_unix_find_segments(uintptr_t start, struct dl_phdr_info *info)
{
	const struct mon_bytes page = {(uint8_t *)start, mon_os_page_size()};
	struct mon_elf elf;

	if (start == 0 || !mon_os_readable(start) ||
	    !mon_elf_header(page, &elf) ||
	    elf.segments_at + elf.segments_size > page.size)
		return false;
	info->dlpi_phdr = (const void *)(page.data + elf.segments_at);
	info->dlpi_phnum = elf.segment_count;
	return true;
}

/* Sets the bounds to those of the readable segment that holds the bytes. */
static bool
find_segment(const struct dl_phdr_info *info, uintptr_t start, size_t size,
    struct mon_tables *tables)
{
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		tables->low = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
		tables->high = tables->low + info->dlpi_phdr[i].p_filesz;
		if (info->dlpi_phdr[i].p_type == PT_LOAD &&
		    (info->dlpi_phdr[i].p_flags & PF_R) != 0 &&
		    mon_tables_hold(tables, start, size))
			return true;
	}
	return false;
}

static void
find_tables(const struct dl_phdr_info *info, uintptr_t index, size_t size,
    struct mon_tables *tables)
{
	tables->index = (const void *)index;
	if (size < 8 || !find_segment(info, index, size, tables))
		return;
#ifndef __arm__
	/* Its second word leads to .eh_frame, which may be among the data. */
	int32_t offset;

	memcpy(&offset, (const void *)(index + 4), sizeof(offset));
	if (!find_segment(info, index + 4 + (uintptr_t)offset, 1, tables))
		return;
#endif
	tables->index_size = size;
}

/* All but what costs time.  Returns the size of its first code, if readable. */
static size_t
outline(const struct dl_phdr_info *info, struct mon_os_image *image)
{
	size_t readable_code = 0;

	*image = (struct mon_os_image){
	    .path = info->dlpi_name ? info->dlpi_name : "",
	    .bias = info->dlpi_addr};
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const uint32_t type = info->dlpi_phdr[i].p_type;
		const uint32_t flags = info->dlpi_phdr[i].p_flags;
		uintptr_t start = image->bias + info->dlpi_phdr[i].p_vaddr;
		size_t size = info->dlpi_phdr[i].p_filesz;

		if (type == PT_LOAD && (flags & PF_X) != 0 && size > 0) {
			if (image->high == 0) {
				image->low = start;
				readable_code = (flags & PF_R) != 0 ? size : 0;
			}
			image->high = start + size;
		} else if (type == UNWIND_SEGMENT) {
			find_tables(info, start, size, &image->tables);
		} else if (type == PT_DYNAMIC) {
			image->dynamic = (const void *)start;
		} else if (type == PT_NOTE) {
			find_build_id(
			    (struct mon_bytes){(uint8_t *)start, size},
			    info->dlpi_phdr[i].p_align, image);
		}
	}
	return readable_code;
}

bool
mon_unix_describe(const struct dl_phdr_info *info, struct mon_os_image *image)
{
	const size_t readable_code = outline(info, image);

	if (mon_unix_is_vdso(info)) {
		image->path = "[vdso]";
		image->flags = MON_IMAGE_NO_FILE;
	} else if (image->id_size == 0 && readable_code > 0) {
		image->flags = MON_IMAGE_CODE_ID;
		image->id_size = MON_CODE_ID_SIZE;
		mon_code_id(
		    (const uint8_t *)image->low, readable_code, image->id);
	}
	return image->high != 0;
}

/* glibc lists the loader after the C library, and before all that is opened. */
static bool
is_permanent(const struct mon_os_image *image)
{
#if defined(__GLIBC__) && !MON_OS_FINDS_IMAGES
	const uintptr_t loader = _r_debug.r_ldbase; /* 0 in a static program */

	for (const struct link_map *map = _r_debug.r_map;
	     loader != 0 && map != NULL && map->l_addr != loader;
	     map = map->l_next)
		if (map->l_ld == image->dynamic)
			return true;
#else
	(void)image;
#endif
	return false;
}

static int
list_image(struct dl_phdr_info *info, size_t size, void *argument)
{
	struct listing *listing = argument;
	struct mon_os_image image;

	(void)size;
	if (!mon_unix_describe(info, &image))
		return 0;
	image.is_permanent = is_permanent(&image);
	if (listing->count++ == 0) {
		image.flags &= ~(uint32_t)MON_IMAGE_NO_FILE;
		image.flags |= MON_IMAGE_PROGRAM;
		image.path = mon_unix_program_path();
		program = image;
	}
	listing->found(&image);
	return 0;
}

#if defined(__GLIBC__) && !MON_OS_FINDS_IMAGES
/*
 * If another thread was in dlopen or dl_iterate_phdr at a fork, glibc leaves
 * the loader's lock held in the child, where dl_iterate_phdr would wait for
 * ever.  So a child walks the loader's list without the lock, until it calls
 * dlclose.  That needs the lock itself, and makes such a walk unsafe.
 */
static volatile int pid_with_good_lock;
static int walkers;

static void
walk_libraries(struct listing *listing)
{
	const struct link_map *map = _r_debug.r_map;

	listing->found(&program);
	listing->count = 1;
	while (map != NULL && (map = map->l_next) != NULL) {
		struct dl_phdr_info info = {
		    .dlpi_addr = map->l_addr, .dlpi_name = map->l_name};

		/* The fork may have come just after a library was unmapped. */
		if (mon_unix_find_segments(map->l_addr, &info))
			list_image(&info, 0, listing);
	}
}

static bool
may_be_locked_out(void)
{
	return program.high != 0 && pid_with_good_lock != 0 &&
	    pid_with_good_lock != MON_SYS(getpid)();
}

static bool
list_without_lock(struct listing *listing)
{
	bool is_child;

	__atomic_add_fetch(&walkers, 1, __ATOMIC_SEQ_CST);
	if ((is_child = may_be_locked_out()))
		walk_libraries(listing);
	__atomic_sub_fetch(&walkers, 1, __ATOMIC_SEQ_CST);
	return is_child;
}

/* The wait is bounded, since the count may be of a thread of the parent's. */
void
mon_unix_trust_loader(void)
{
	const int pid = MON_SYS(getpid)();

	if (__atomic_exchange_n(&pid_with_good_lock, pid, __ATOMIC_SEQ_CST) ==
	    pid)
		return;
	for (int i = 0;
	     i < 100 && __atomic_load_n(&walkers, __ATOMIC_SEQ_CST) > 0; i++)
		MON_SYS(nanosleep)(&(struct timespec){0, 1000000}, NULL);
}
#else
static bool
may_be_locked_out(void)
{
	return false;
}

static bool
list_without_lock(struct listing *listing)
{
	(void)listing;
	return false;
}

void
mon_unix_trust_loader(void)
{
}
#endif

/* A handler that interrupted this might wait for the loader's lock too. */
static void
list_with_lock(int (*visit)(struct dl_phdr_info *, size_t, void *),
    struct listing *listing)
{
	struct mon_unix_hold hold;

	mon_unix_hold_signals(&hold);
	dl_iterate_phdr(visit, listing);
	mon_unix_release_signals(&hold);
}

void
mon_os_list_images(void (*found)(const struct mon_os_image *))
{
	struct listing listing = {found, 0};

	if (!list_without_lock(&listing))
		list_with_lock(list_image, &listing);
}

bool
mon_unix_is_in_program(uintptr_t address)
{
	return program.low <= address && address < program.high;
}

static int
count_image(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void)info;
	(void)size;
	(void)unused;
	first_count++;
	return 0;
}

void
mon_unix_note_first_images(void)
{
	list_with_lock(count_image, NULL);
	mon_unix_trust_loader();
}

/* dl_iterate_phdr leaves out what dlmopen loaded, but its lock covers that. */
static void
list_other_namespaces(void (*found)(const struct mon_os_image *))
{
#if MON_OS_FINDS_IMAGES && defined(__GLIBC__)
	const struct r_debug_extended *space = program.dynamic == NULL ?
	    NULL :
	    (const void *)mon_unix_dynamic_value(program.dynamic, DT_DEBUG);
	struct mon_os_image image;

	while (space != NULL && space->base.r_version >= 2 &&
	    (space = space->r_next) != NULL)
		for (const struct link_map *map = space->base.r_map;
		     map != NULL; map = map->l_next)
			if (mon_os_find_image((uintptr_t)map->l_ld, &image) &&
			    mon_os_is_uncounted(&image))
				found(&image);
#else
	(void)found;
#endif
}

static int
list_if_uncounted(struct dl_phdr_info *info, size_t size, void *argument)
{
	struct listing *listing = argument;
	struct mon_os_image image;

	(void)size;
	if (listing->count == 0)
		list_other_namespaces(listing->found);
	if (listing->count++ < first_count)
		return 0;
	outline(info, &image);
	if (mon_os_is_uncounted(&image) && mon_unix_describe(info, &image))
		listing->found(&image);
	return 0;
}

void
mon_os_list_uncounted(void (*found)(const struct mon_os_image *))
{
	if (!may_be_locked_out())
		list_with_lock(list_if_uncounted, &(struct listing){found, 0});
}

#if !MON_OS_FINDS_IMAGES
bool
mon_os_find_image(uintptr_t address, struct mon_os_image *image)
{
	(void)address;
	(void)image;
	return false;
}

bool
mon_os_image_stays(uintptr_t address, const void *index)
{
	(void)address;
	return index == NULL || mon_os_readable((uintptr_t)index);
}
#endif
