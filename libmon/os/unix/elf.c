/* Describes loaded ELF images from their program headers. */
#include <link.h>
#include <string.h>

#include "memory.h"
#include "os/os.h"

#ifndef NT_GNU_BUILD_ID
#define NT_GNU_BUILD_ID 3
#endif

struct listing {
	void (*found)(const struct mon_os_image *);
	bool is_first;
};

struct note {
	uint32_t name_size, id_size, type;
	char name[4];
};

static void
find_build_id(
    const uint8_t *notes, size_t size, size_t align, struct mon_os_image *image)
{
	struct note note;

	for (size_t at = 0; at + sizeof(note) <= size;) {
		memcpy(&note, notes + at, sizeof(note));
		if (note.name_size > size || note.id_size > size)
			return;
		at = mon_round_up(
		    at + offsetof(struct note, name) + note.name_size, align);
		if (note.type == NT_GNU_BUILD_ID && at + note.id_size <= size &&
		    note.id_size <= MON_ID_MAX &&
		    memcmp(note.name, "GNU", sizeof(note.name)) == 0) {
			image->id_size = note.id_size;
			memcpy(image->id, notes + at, note.id_size);
		}
		at = mon_round_up(at + note.id_size, align);
	}
}

bool
mon_unix_describe(const struct dl_phdr_info *info, struct mon_os_image *image)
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
		} else if (type == PT_GNU_EH_FRAME) {
			image->unwind = (const void *)start;
		} else if (type == PT_NOTE) {
			find_build_id((const uint8_t *)start, size,
			    info->dlpi_phdr[i].p_align == 8 ? 8 : 4, image);
		}
	}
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

static int
list_image(struct dl_phdr_info *info, size_t size, void *argument)
{
	struct listing *listing = argument;
	struct mon_os_image image;

	(void)size;
	if (!mon_unix_describe(info, &image))
		return 0;
	if (listing->is_first) {
		image.flags &= ~(uint32_t)MON_IMAGE_NO_FILE;
		image.flags |= MON_IMAGE_PROGRAM;
		image.path = mon_unix_program_path();
	}
	listing->is_first = false;
	listing->found(&image);
	return 0;
}

void
mon_os_list_images(void (*found)(const struct mon_os_image *))
{
	dl_iterate_phdr(list_image, &(struct listing){found, true});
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
mon_os_image_stays(uintptr_t address, const void *unwind)
{
	(void)address;
	return unwind == NULL || mon_os_readable((uintptr_t)unwind);
}
#endif
