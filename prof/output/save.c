/* Chooses the names and lines that a saved profile needs. */
#include "output/save.h"

#include <stdlib.h>

#include "base/table.h"
#include "format/support.h"

struct saver {
	const struct mon_profile *mon;
	struct advice *advice;
	struct symbols symbols;
	bool *is_kept;	     /* of each function */
	bool *has_counts;    /* of each image */
	struct table places; /* an image and an address */
};

static void
add_place(struct saver *saver, uint32_t image, uint64_t address)
{
	uint32_t number;

	table_add(&saver->places, (uint64_t[]){image, address}, &number);
}

/* A report may ask for the line of a place, and for that of its function. */
static void
keep_place(struct saver *saver, uint32_t image, uint64_t address)
{
	const struct function *functions = saver->symbols.functions, *owner;
	const uint32_t code =
	    code_at(&saver->symbols, (struct mon_place){image, address});

	add_place(saver, image, address);
	if (saver->is_kept[code] || functions[code].end == 0)
		return;
	saver->is_kept[code] = true;
	add_place(saver, image, functions[code].address);
	owner = &functions[functions[code].owner];
	add_place(saver, owner->image, owner->address);
}

static void
keep_places(struct saver *saver)
{
	const struct mon_profile *mon = saver->mon;

	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_arc *arc = &mon->arcs[i];

		keep_place(saver, arc->callee.image, arc->callee.address);
		keep_place(saver, arc->site.image, arc->site.address - 1);
		if (arc->is_import)
			keep_place(saver, arc->target.image, arc->target.low);
		saver->has_counts[arc->callee.image] = true;
	}
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];

		keep_place(saver, context->place.image,
		    context->place.address - (context->kind == MON_RETURN));
		keep_place(
		    saver, context->site.image, context->site.address - 1);
		if (context->kind == MON_ENTRY)
			saver->has_counts[context->place.image] = true;
	}
	for (size_t i = 0; i < mon->range_count; i++)
		saver->has_counts[mon->ranges[i].image] = true;
}

/*
 * Where calls were counted, -z wants every function.  Elsewhere a function that
 * ran needs its namesakes, to keep its label, and the global one before it,
 * into which -l folds it.  A mark needs the function that holds it.
 */
static void
keep_companions(struct saver *saver, uint32_t number)
{
	const struct image *image = &saver->symbols.images[number];
	const struct function *functions =
	    saver->symbols.functions + image->first;
	bool *is_kept = saver->is_kept + image->first;
	struct table shared_names = {.width = 1};
	bool wants_global = false, wants_holder = false;
	uint32_t found;

	for (size_t i = 0; i < image->count; i++)
		if (is_kept[i] && functions[i].qualifier != NULL)
			table_add(&shared_names,
			    (uint64_t[]){hash_text(functions[i].name)}, &found);
	for (size_t i = image->count; i-- > 0;) {
		const struct function *function = &functions[i];

		is_kept[i] |= saver->has_counts[number] || wants_holder ||
		    (wants_global && !function->is_static) ||
		    (function->qualifier != NULL &&
			table_find(&shared_names,
			    (uint64_t[]){hash_text(function->name)}, &found));
		wants_global = (function->is_static || function->is_stub) &&
		    (wants_global || is_kept[i]);
		wants_holder = function->kind == MARKED_CODE && is_kept[i];
	}
	table_free(&shared_names);
}

static void
name_image(struct saver *saver, uint32_t number, const uint64_t *addresses,
    size_t count, struct mon_image *saved)
{
	const struct image *image = &saver->symbols.images[number];

	keep_companions(saver, number);
	saved->names = encode_names(
	    &(struct kept_names){.object = image->object,
		.functions = saver->symbols.functions + image->first,
		.is_kept = saver->is_kept + image->first,
		.function_count = image->count,
		.addresses = addresses,
		.address_count = count,
		.has_counts = saver->has_counts[number]},
	    saver->advice);
	if (image->object->saved == NULL)
		saved->flags &= ~(uint32_t)MON_IMAGE_PART_NAMED;
}

static void
name_images(struct saver *saver, struct mon_image *images)
{
	struct mon_pair *places = sort_table(&saver->places);
	uint64_t *addresses = allocate(saver->places.count, sizeof(*addresses));
	size_t next = 0;

	for (uint32_t i = 0; i <= saver->mon->image_count; i++) {
		size_t count = 0;

		while (next < saver->places.count && places[next].key == i)
			addresses[count++] =
			    saver->places.keys[2 * places[next++].value + 1];
		if (i == 0)
			continue;
		images[i - 1] = saver->mon->images[i - 1];
		images[i - 1].names = (struct mon_bytes){0};
		if (saver->symbols.images[i].object != NULL)
			name_image(saver, i, addresses, count, &images[i - 1]);
	}
	free(addresses);
	free(places);
}

bool
save_profile(const struct profile *profile, const struct object *objects,
    const char *path, struct advice *advice, struct refusal *why)
{
	const size_t image_count = profile->mon.image_count;
	struct saver saver = {
	    .mon = &profile->mon, .advice = advice, .places.width = 2};
	struct profile saved = *profile;
	bool written;

	if (profile->origin != FROM_NOTES)
		return refuse(why,
		    "%s: only libmon's own profiles have room for names; keep "
		    "this one with the output of nm, for --symbols",
		    profile->path);
	list_symbols(profile, objects, &(struct options){0}, &saver.symbols);
	saver.is_kept = allocate(saver.symbols.function_count, sizeof(bool));
	saver.has_counts = allocate(image_count + 1, sizeof(bool));
	saved.mon.images = allocate(image_count, sizeof(struct mon_image));
	keep_places(&saver);
	name_images(&saver, saved.mon.images);
	written = write_profile(&saved, path, why);

	for (size_t i = 0; i < image_count; i++)
		free(saved.mon.images[i].names.data);
	free(saved.mon.images);
	free(saver.is_kept);
	free(saver.has_counts);
	table_free(&saver.places);
	free_symbols(&saver.symbols);
	return written;
}
