/* Describes loaded ELF images from their program headers. */
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "format/elf.h"
#include "os/unix/elf.h"

enum {
	SUNW_UNWIND = 0x6464e550 /* illumos's linker has this type for it */
};

static bool
is_index_of_tables(uint32_t type)
{
#ifdef __arm__
	return type == PT_ARM_EXIDX;
#else
	return type == PT_GNU_EH_FRAME || type == SUNW_UNWIND;
#endif
}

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
	for (size_t i = 0; i < info->dlpi_phnum; i++)
		if (info->dlpi_phdr[i].p_type == PT_LOAD) {
			info->dlpi_addr = start -
			    (uintptr_t)(info->dlpi_phdr[i].p_vaddr -
				info->dlpi_phdr[i].p_offset);
			return true;
		}
	return false;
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

size_t
mon_unix_outline(const struct dl_phdr_info *info, struct mon_os_image *image)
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
		} else if (is_index_of_tables(type)) {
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
	const size_t readable_code = mon_unix_outline(info, image);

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
