#define _XOPEN_SOURCE 700

#include "image.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../files.h"
#include "../words.h"

/* A NUL follows the bytes. */
static struct mon_bytes
read_part(void *file, uint64_t offset, uint64_t size)
{
	uint8_t *bytes =
	    size < SIZE_MAX ? resize(NULL, (size_t)size + 1) : NULL;

	if (bytes == NULL || fseeko(file, (off_t)offset, SEEK_SET) != 0 ||
	    fread(bytes, 1, (size_t)size, file) != size)
		return (struct mon_bytes){0};
	bytes[size] = '\0';
	return (struct mon_bytes){bytes, (size_t)size};
}

/* Adds all the code or, given a name, the data of that name. */
static bool
read_sections(struct image *image, FILE *file, const struct mon_elf *elf,
    const char *name)
{
	struct mon_elf_section header;

	for (size_t i = 0; mon_elf_section(elf, i, &header); i++) {
		struct mon_bytes part;

		image->has_interpreter |= strcmp(header.name, ".interp") == 0;
		if (header.type != MON_SHT_PROGBITS ||
		    header.is_code != (name == NULL) ||
		    (name != NULL && strcmp(header.name, name) != 0))
			continue;
		part = read_part(file, header.offset, header.size);
		if (part.data == NULL)
			return false;
		image->sections = grow(image->sections, image->section_count,
		    sizeof(struct section));
		image->sections[image->section_count++] =
		    (struct section){header.address, header.offset, part.size,
			part.data, header.is_code};
	}
	return true;
}

/* The named section comes first, so that it is also saved first. */
const struct section *
load_image(struct image *image, const char *path, const char *name)
{
	FILE *file = is_file(path) ? fopen(path, "rb") : NULL;
	struct mon_elf elf = {0};
	enum mon_status status;

	*image = (struct image){.path = path};
	if (file == NULL)
		return NULL;
	status = mon_elf_open(read_part, file, &elf);
	image->machine = elf.machine;
	if (elf.is_wide && !elf.big_endian &&
	    (status == MON_CUT || !read_sections(image, file, &elf, name) ||
		(image->section_count == 1 &&
		    !read_sections(image, file, &elf, NULL))))
		DIE(path, ": cannot read what the linker wrote");
	fclose(file);
	return image->sections;
}

void
save_image(const struct image *image)
{
	FILE *file = fopen(image->path, "r+b");
	bool saved = file != NULL;

	for (size_t i = 0; saved && i < image->section_count; i++) {
		const struct section *section = &image->sections[i];

		saved = fseeko(file, (off_t)section->offset, SEEK_SET) == 0 &&
		    fwrite(section->bytes, 1, section->size, file) ==
			section->size;
	}
	if (!saved || fclose(file) != 0) {
		const char *reason = strerror(errno);

		remove(image->path);
		DIE(image->path, ": ", reason);
	}
}
