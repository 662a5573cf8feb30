/* What every source of symbols has in common. */
#include <string.h>

#include "symbols/symbols.h"

static const struct {
	const char *name; /* without leading underscores */
	enum trait trait;
} telling_names[] = {
    {"mcount", CALLS_HOOK}, {"fentry__", CALLS_HOOK},
    {"cyg_profile_func_enter", CALLS_HOOK}, {"monstartup", STARTS_PROFILING},
    {"monitor_words", HAS_LIBMON}, {"mon_mark", HAS_LIBMON},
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

bool
is_object_of(const struct object *object, const struct mon_image *image)
{
	if (!object->is_elf || image->id_size == 0)
		return true;
	if ((image->flags & MON_IMAGE_CODE_ID) != 0)
		return image->id_size == MON_CODE_ID_SIZE &&
		    memcmp(image->id, object->code_id, MON_CODE_ID_SIZE) == 0;
	/* A longer id than a profile can hold is known by its beginning. */
	return image->id_size == object->build_id_size &&
	    memcmp(image->id, object->build_id, image->id_size) == 0;
}

bool
fits_program(const struct profile *profile, const struct object *program)
{
	const struct mon_profile *mon = &profile->mon;
	const uint64_t low = mon->images->low, high = mon->images->high;
	size_t inside = 0, outside = 0;

	if (program->is_elf && program->layout != profile->layout)
		return refuse(
		    "%s: the profile of another program: it is %s, and "
		    "%s is %s; name the program that ran",
		    profile->path, profile->layout->name, program->path,
		    program->layout->name);
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_place callee = mon->arcs[i].callee;

		if (callee.image != PROGRAM_IMAGE)
			continue;
		if (program->code_low <= callee.address &&
		    callee.address <= program->code_high)
			inside++;
		else
			outside++;
	}
	if (outside <= inside &&
	    (low >= high ||
		(low < program->code_high && program->code_low < high)))
		return true;
	return refuse("%s: the profile of another program or build: its "
		      "addresses are not those of %s; name the one that ran",
	    profile->path, program->path);
}
