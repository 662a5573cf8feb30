/* What every source of symbols has in common. */
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "format/support.h"
#include "symbols/object.h"
#include "system/system.h"

static const struct {
	const char *name; /* without leading underscores */
	enum trait trait;
} telling_names[] = {
    {"mcount", CALLS_HOOK}, {"fentry__", CALLS_HOOK},
    {"gnu_mcount_nc", CALLS_HOOK}, {"cyg_profile_func_enter", CALLS_HOOK},
    {"monstartup", STARTS_PROFILING}, {"monitor_words", HAS_LIBMON},
    {"mon_mark", HAS_LIBMON},
    {"head_mon_dll", HAS_LIBMON}, /* what imports from mon.dll begin with */
};

void
note_name(struct object *object, const char *name)
{
	object->names_seen++;
	while (*name == '_')
		name++;
	for (size_t i = 0; i < COUNT_OF(telling_names); i++)
		if (*name == *telling_names[i].name &&
		    strcmp(name, telling_names[i].name) == 0)
			object->traits |= (unsigned)telling_names[i].trait;
}

void
note_landmark(struct object *object, const char *name, uint64_t address)
{
	struct landmarks *marks = NULL;

	while (*name == '_')
		name++;
	if (*name != 'e' && *name != 's')
		return;
	if (strcmp(name, "etext") == 0)
		marks = &object->ends;
	else if (strcmp(name, "executable_start") == 0 ||
	    strcmp(name, "eprol") == 0 || strcmp(name, "start") == 0)
		marks = &object->starts;
	if (marks != NULL && marks->count < COUNT_OF(marks->addresses))
		marks->addresses[marks->count++] = address;
}

/* Assemblers' labels, and the mapping symbols of ARM and RISC-V. */
static bool
is_noise(const char *name)
{
	if (name[0] == '$')
		return name[1] != '\0' && strchr("adtx", name[1]) != NULL &&
		    (name[2] == '\0' || name[2] == '.' ||
			strncmp(name + 2, "rv", 2) == 0);
	return name[0] == '\0' || (name[0] == '.' && name[1] == 'L');
}

void
add_symbol(struct object *object, struct symbol symbol)
{
	if (is_noise(symbol.name))
		return;
	object->symbols =
	    make_room(object->symbols, object->symbol_count, sizeof(symbol));
	object->symbols[object->symbol_count++] = symbol;
}

struct mon_bytes
build_id_of(const struct object *object)
{
	return (struct mon_bytes){
	    (uint8_t *)object->build_id, object->build_id_size};
}

/* A longer id than a profile can hold is known by its beginning. */
bool
has_build_id(const struct object *object, struct mon_bytes id)
{
	const size_t size = id.size < MON_ID_MAX ? id.size : MON_ID_MAX;

	return size == object->build_id_size &&
	    memcmp(id.data, object->build_id, size) == 0;
}

const char *
id_as_text(struct mon_bytes id, struct arena *arena)
{
	char *digits = arena_allocate(arena, id.size + 1, 2);

	for (size_t i = 0; i < id.size; i++)
		snprintf(digits + 2 * i, 3, "%02x", id.data[i]);
	return digits;
}

bool
is_object_of(const struct object *object, const struct mon_image *image)
{
	if (!object->is_binary || image->id_size == 0)
		return true;
	if ((image->flags & MON_IMAGE_CODE_ID) != 0)
		return image->id_size == MON_CODE_ID_SIZE &&
		    memcmp(image->id, object->code_id, MON_CODE_ID_SIZE) == 0;
	return has_build_id(
	    object, (struct mon_bytes){(uint8_t *)image->id, image->id_size});
}

void
sort_extents(struct object *object)
{
	qsort(object->extents, object->extent_count, sizeof(*object->extents),
	    compare_keys);
}

const struct extent *
extent_after(const struct object *object, uint64_t address)
{
	size_t low = 0, high = object->extent_count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		const struct extent *extent = &object->extents[middle];

		if (mon_saturating_add(extent->address, extent->size) <=
		    address)
			low = middle + 1;
		else
			high = middle;
	}
	return low < object->extent_count ? &object->extents[low] : NULL;
}

uint64_t
stream_size(FILE *file)
{
	const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;

	return size > 0 ? (uint64_t)size : 0;
}

bool
read_code(const struct object *object, FILE *file, uint64_t address,
    uint8_t *bytes, size_t size)
{
	const struct extent *extent = extent_after(object, address);

	return extent != NULL && extent->address <= address &&
	    extent->offset != NOT_IN_FILE &&
	    size <= extent->size - (address - extent->address) &&
	    seek_to(file, extent->offset + (address - extent->address)) &&
	    fread(bytes, 1, size, file) == size;
}
