/*
 * The loader binds an import during its first call, and the runtime learns the
 * target only later.  If the process died first, or is still in that call, the
 * target is looked up by name.
 */
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "format/pads.h"
#include "load/load.h"

struct search {
	struct table pads, names;
	uint32_t *name_of_pad; /* its number plus 1, or 0 */
	struct mon_range *target_of_name;
};

/* Several libraries have the name. */
#define AMBIGUOUS UINT32_MAX

static bool
is_unbound(const struct mon_arc *arc)
{
	return arc->is_import && arc->target.image == 0;
}

#define PAD_KEY(image, address) \
	((uint64_t[]){(image), (address) / MON_PAD_IMPORT_SIZE})

/* Without any "@plt". */
static uint64_t
hash_name(const struct symbol *symbol)
{
	return hash_bytes(0, symbol->name, strcspn(symbol->name, "@"));
}

static void
name_pads(struct search *search, const struct object *object, uint32_t image)
{
	uint32_t pad, name;

	for (size_t i = 0; i < object->symbol_count; i++) {
		const struct symbol *symbol = &object->symbols[i];

		if (!symbol->is_stub ||
		    !table_find(
			&search->pads, PAD_KEY(image, symbol->address), &pad))
			continue;
		table_add(
		    &search->names, (uint64_t[]){hash_name(symbol)}, &name);
		search->name_of_pad[pad] = name + 1;
	}
}

static void
find_names(struct search *search, const struct object *object, uint32_t image)
{
	uint32_t name;

	for (size_t i = 0; i < object->symbol_count; i++) {
		const struct symbol *symbol = &object->symbols[i];
		struct mon_range *target;

		if (symbol->is_stub || symbol->binding == LOCAL ||
		    !table_find(
			&search->names, (uint64_t[]){hash_name(symbol)}, &name))
			continue;
		target = &search->target_of_name[name];
		*target = (struct mon_range){
		    target->image == 0 || target->image == image ? image :
								   AMBIGUOUS,
		    symbol->address, symbol->address};
	}
}

static void
bind_arc(const struct search *search, struct mon_arc *arc)
{
	uint32_t pad, name;

	table_find(&search->pads,
	    PAD_KEY(arc->callee.image, arc->callee.address), &pad);
	if ((name = search->name_of_pad[pad]) != 0 &&
	    search->target_of_name[name - 1].image != AMBIGUOUS)
		arc->target = search->target_of_name[name - 1];
}

void
bind_imports(struct inputs *inputs)
{
	struct mon_arc *const arcs = inputs->profile.mon.arcs;
	const size_t count = inputs->profile.mon.arc_count;
	struct search search = {.pads.width = 2, .names.width = 1};
	uint32_t pad;

	for (size_t i = 0; i < count; i++)
		if (is_unbound(&arcs[i]))
			table_add(&search.pads,
			    PAD_KEY(
				arcs[i].callee.image, arcs[i].callee.address),
			    &pad);
	if (search.pads.count == 0)
		return;
	search.name_of_pad = allocate(search.pads.count, sizeof(uint32_t));
	for (uint32_t i = PROGRAM_IMAGE; i < inputs->object_count; i++)
		name_pads(&search, &inputs->objects[i], i);
	search.target_of_name =
	    allocate(search.names.count, sizeof(struct mon_range));
	for (uint32_t i = PROGRAM_IMAGE; i < inputs->object_count; i++)
		find_names(&search, &inputs->objects[i], i);
	for (size_t i = 0; i < count; i++)
		if (is_unbound(&arcs[i]))
			bind_arc(&search, &arcs[i]);
	free(search.name_of_pad);
	free(search.target_of_name);
	table_free(&search.pads);
	table_free(&search.names);
}
