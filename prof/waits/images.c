#include "waits/images.h"

#include <sys/uio.h>

#include <elf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "format/elf.h"
#include "input/proc.h"

#define VDSO "[vdso]"

enum {
	HEADERS_SIZE = 4096,
	LARGEST_PART = 256 * MEBIBYTE
};

bool
read_memory(const struct address_space *space, uint64_t address, void *bytes,
    size_t size)
{
	const struct iovec here = {bytes, size};
	const struct iovec there = {(void *)(uintptr_t)address, size};

	return address == (uintptr_t)address &&
	    process_vm_readv((pid_t)space->task, &here, 1, &there, 1, 0) ==
	    (ssize_t)size;
}

/* The start of a file, which has its segments. */
struct headers {
	uint8_t bytes[HEADERS_SIZE];
	struct mon_elf elf;
};

static bool
read_headers(const struct address_space *space, uint64_t address,
    struct headers *headers)
{
	return read_memory(space, address, headers->bytes, HEADERS_SIZE) &&
	    mon_elf_header((struct mon_bytes){headers->bytes, HEADERS_SIZE},
		&headers->elf) &&
	    headers->elf.segments_at <= HEADERS_SIZE &&
	    headers->elf.segments_size <=
	    HEADERS_SIZE - headers->elf.segments_at;
}

static bool
get_segment(
    struct headers *headers, size_t index, struct mon_elf_segment *segment)
{
	return mon_elf_segment(&headers->elf,
	    (struct mon_bytes){headers->bytes + headers->elf.segments_at,
		(size_t)headers->elf.segments_size},
	    index, segment);
}

static bool
is_code(const struct mon_elf_segment *segment)
{
	return segment->type == MON_PT_LOAD &&
	    (segment->flags & MON_PF_X) != 0 && segment->file_size > 0;
}

/* The data is for free(), and NULL if it cannot be read. */
static struct mon_bytes
copy_part(const struct address_space *space, uint64_t address, uint64_t size)
{
	struct mon_bytes part = {NULL, (size_t)size};

	if (size <= LARGEST_PART &&
	    read_memory(
		space, address, part.data = allocate(part.size, 1), part.size))
		return part;
	free(part.data);
	return (struct mon_bytes){0};
}

/* As the runtime does: the build id, or else a digest of the first code. */
static void
read_id(const struct address_space *space, uint64_t bias,
    struct headers *headers, struct mon_image *image)
{
	struct mon_elf_segment segment, code = {0};
	struct mon_bytes part;

	for (size_t i = 0; get_segment(headers, i, &segment); i++) {
		struct mon_bytes id;

		if (is_code(&segment) && code.file_size == 0)
			code = segment;
		if (segment.type != MON_PT_NOTE)
			continue;
		part =
		    copy_part(space, bias + segment.address, segment.file_size);
		id = mon_elf_build_id(
		    part, segment.alignment, headers->elf.big_endian);
		if (id.data != NULL && id.size <= MON_ID_MAX)
			memcpy(image->id, id.data,
			    image->id_size = (uint32_t)id.size);
		free(part.data);
	}
	if (image->id_size > 0 || (image->flags & MON_IMAGE_NO_FILE) != 0 ||
	    (part = copy_part(space, bias + code.address, code.file_size))
		    .data == NULL)
		return;
	image->flags |= MON_IMAGE_CODE_ID;
	image->id_size = MON_CODE_ID_SIZE;
	mon_code_id(part.data, part.size, image->id);
	free(part.data);
}

/* Copies the index and the entries, to the end of the entries' segment. */
static void
read_tables(const struct address_space *space, uint64_t bias,
    struct headers *headers, struct code_file *file)
{
	struct mon_elf_segment segment, index = {0};
	uint64_t entries, low, high;
	struct mon_bytes copy;
	int32_t offset;

	for (size_t i = 0; get_segment(headers, i, &segment); i++)
		if (segment.type == PT_GNU_EH_FRAME)
			index = segment;
	if (!file->is_native || index.file_size < 8 ||
	    index.file_size > LARGEST_PART ||
	    !read_memory(
		space, bias + index.address + 4, &offset, sizeof(offset)))
		return;
	entries = index.address + 4 + (uint64_t)offset;
	low = entries < index.address ? entries : index.address;
	high = index.address + index.file_size;
	for (size_t i = 0; get_segment(headers, i, &segment); i++)
		if (segment.type == MON_PT_LOAD &&
		    entries - segment.address < segment.file_size &&
		    segment.address + segment.file_size > high)
			high = segment.address + segment.file_size;
	if (high < index.address ||
	    (copy = copy_part(space, bias + low, high - low)).data == NULL)
		return;
	file->tables = (struct mon_tables){copy.data + (index.address - low),
	    (size_t)index.file_size, (uintptr_t)copy.data,
	    (uintptr_t)copy.data + copy.size};
	file->tables_offset = (uintptr_t)copy.data - (uintptr_t)low;
}

const struct mapping *
mapping_at(const struct address_space *space, struct code_files *files,
    uint64_t address)
{
	const size_t after = space->count == 0 ?
	    0 :
	    count_up_to(&space->mappings->low, space->count,
		sizeof(struct mapping), address);
	const struct mapping *mapping =
	    after == 0 ? NULL : &space->mappings[after - 1];
	struct code_file *file;
	struct headers headers;

	if (mapping == NULL || address >= mapping->high)
		return NULL;
	if (mapping->file == 0 ||
	    (file = &files->items[mapping->file - 1])->is_read ||
	    !read_headers(space, mapping->header, &headers))
		return mapping;
	file->is_read = true;
	read_id(space, mapping->bias, &headers, &file->image);
	read_tables(space, mapping->bias, &headers, file);
	return mapping;
}

/* A rebuilt file may have the path of the old one, but not its headers. */
static void
identify(const struct address_space *space, struct code_files *files,
    const char *path, struct mapping *mapping)
{
	struct mon_image image = {
	    .flags = strcmp(path, VDSO) == 0 ? MON_IMAGE_NO_FILE : 0};
	struct mon_elf_segment segment;
	struct headers headers;
	uint32_t number;

	if (!read_headers(space, mapping->header, &headers))
		return;
	for (size_t i = headers.elf.segment_count;
	     i-- > 0 && get_segment(&headers, i, &segment);) {
		if (segment.type == MON_PT_LOAD)
			mapping->bias = mapping->header -
			    (segment.address - segment.offset);
		if (is_code(&segment) && image.high == 0)
			image.high = segment.address + segment.file_size;
		if (is_code(&segment))
			image.low = segment.address;
	}
	files->keys.width = 1;
	if (table_add(&files->keys,
		(uint64_t[]){
		    hash_bytes(hash_text(path), headers.bytes, HEADERS_SIZE)},
		&number)) {
		image.path = arena_printf(&files->memory, "%s", path);
		files->items =
		    make_room(files->items, number, sizeof(*files->items));
		files->items[number] = (struct code_file){image,
		    .is_native = headers.elf.is_wide == (sizeof(void *) == 8)};
	}
	mapping->file = number + 1;
}

void
read_mappings(struct address_space *space, struct code_files *files)
{
	char name[64], *line = NULL;
	uint64_t header = 0, header_path = 0;
	size_t room = 0;
	FILE *maps;

	snprintf(name, sizeof(name), "/proc/%" PRIu64 "/maps", space->task);
	if ((maps = fopen(name, "re")) == NULL)
		return;
	for (bool is_first = true; getline(&line, &room, maps) > 0;
	     is_first = false) {
		const struct maps_line parsed = parse_maps_line(line);
		const char *path = parsed.path;
		const bool is_executable = parsed.access[2] == 'x';
		struct mapping mapping = {
		    .low = parsed.low, .high = parsed.high};

		if (is_first) {
			free(space->mappings);
			space->mappings = NULL;
			space->count = 0;
		}
		if (*path != '\0' && parsed.offset == 0 &&
		    (!is_executable || hash_text(path) != header_path)) {
			header = mapping.low;
			header_path = hash_text(path);
		}
		if (!is_executable)
			continue;
		mapping.header = header;
		if (*path != '\0' && hash_text(path) == header_path)
			identify(space, files, path, &mapping);
		space->mappings =
		    make_room(space->mappings, space->count, sizeof(mapping));
		space->mappings[space->count++] = mapping;
	}
	free(line);
	fclose(maps);
}

void
free_code_files(struct code_files *files)
{
	for (size_t i = 0; i < files->keys.count; i++)
		free((void *)files->items[i].tables.low);
	table_free(&files->keys);
	free(files->items);
	arena_free(&files->memory);
}
