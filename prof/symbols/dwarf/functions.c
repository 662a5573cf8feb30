/*
 * Finds the name, file and line of the function that a DWARF entry describes.
 * The entry for a compiled or inlined copy refers to an abstract entry, which
 * may refer to a declaration, and each holds only some of the attributes.
 */
#include <stdlib.h>
#include <string.h>

#include "symbols/dwarf/dwarf.h"

enum {
	LONGEST_CHAIN = 8,
	DEEPEST_NAME = 32,
	NO_CONTAINER = 0
};

/* A namespace, class or function, with the offsets of the entries inside it. */
struct container {
	uint64_t start, end;
	size_t outer, depth;
};

struct containers {
	struct container *items; /* in order; the first is the unit */
	size_t count;
};

struct description {
	const char *name, *linkage_name;
	bool is_external;
	struct pooled_function found;

	/* The last entry of the chain. */
	struct dwarf_unit *unit;
	uint64_t offset;
};

static bool
is_container(const struct dwarf_entry *entry)
{
	return entry->tag == DW_TAG_NAMESPACE ||
	    entry->tag == DW_TAG_CLASS_TYPE ||
	    entry->tag == DW_TAG_STRUCTURE_TYPE ||
	    entry->tag == DW_TAG_UNION_TYPE || entry->tag == DW_TAG_SUBPROGRAM;
}

static struct containers *
list_containers(const struct dwarf_unit *unit)
{
	struct containers *list =
	    arena_allocate(unit->dwarf->scratch, 1, sizeof(*list));
	struct container *items = allocate(1, sizeof(*items));
	struct cursor cursor = dwarf_entries(unit, unit->root);
	struct dwarf_entry entry;
	size_t open = NO_CONTAINER, depth = 0;

	list->count = 1;
	while (dwarf_skim_entry(unit, &cursor, &entry)) {
		if (entry.tag == 0 && depth > 0 &&
		    items[open].depth == depth--) {
			items[open].end = cursor.at;
			open = items[open].outer;
		}
		depth += entry.has_children;
		if (!entry.has_children || !is_container(&entry))
			continue;
		items = make_room(items, list->count, sizeof(*items));
		items[list->count] =
		    (struct container){entry.offset, unit->end, open, depth};
		open = list->count++;
	}
	list->items = move_to_arena(
	    unit->dwarf->scratch, items, list->count, sizeof(*items));
	return list;
}

/* Reads the entry of the innermost container around an offset, if any. */
static bool
read_container(
    struct dwarf_unit *unit, uint64_t offset, struct dwarf_entry *entry)
{
	const struct container *items;
	size_t low;
	struct cursor cursor;

	if (unit->containers == NULL)
		unit->containers = list_containers(unit);
	items = unit->containers->items;
	/* The first is NO_CONTAINER, so the count of the others is an index. */
	low = count_up_to(&items[1].start, unit->containers->count - 1,
	    sizeof(*items), offset - 1);
	while (low != NO_CONTAINER && items[low].end <= offset)
		low = items[low].outer;
	if (low == NO_CONTAINER)
		return false;
	cursor = dwarf_entries(unit, items[low].start);
	return dwarf_next_entry(unit, &cursor, entry);
}

static void
take_from_entry(struct description *what, const struct dwarf_entry *entry,
    struct source_pool *pool)
{
	struct source_function *function = &what->found.function;
	const char *linkage_name =
	    dwarf_name(what->unit, entry, AT_LINKAGE_NAME);

	what->offset = entry->offset;
	what->is_external |= dwarf_number(entry, AT_EXTERNAL) != 0;
	if (what->name == NULL)
		what->name = dwarf_name(what->unit, entry, AT_NAME);
	/*
	 * Keep the last linkage name in the chain: gcc gives each copy of a
	 * constructor its own, and they should share a row.  Ignore glibc's
	 * internal aliases, which begin with __GI_.
	 */
	if (linkage_name != NULL && strncmp(linkage_name, "__GI_", 5) != 0)
		what->linkage_name = linkage_name;
	if (function->file == NULL && dwarf_has(entry, AT_DECL_FILE))
		function->file = dwarf_file(
		    what->unit, dwarf_number(entry, AT_DECL_FILE), pool);
	if (function->line == 0)
		function->line = (uint32_t)dwarf_number(entry, AT_DECL_LINE);
	if (what->found.column == 0)
		what->found.column = dwarf_number(entry, AT_DECL_COLUMN);
}

static struct description
follow_origins(
    struct dwarf_unit *unit, struct dwarf_entry entry, struct source_pool *pool)
{
	struct description what = {0};

	for (int i = 0; i < LONGEST_CHAIN && unit != NULL; i++) {
		what.unit = unit;
		take_from_entry(&what, &entry, pool);
		unit = dwarf_has(&entry, AT_ORIGIN) ?
		    dwarf_follow(unit, entry.values[AT_ORIGIN], &entry) :
		    NULL;
	}
	return what;
}

/* True for a unit of C++, and for one without a language, as dwz makes. */
static bool
may_be_cxx(const struct dwarf_unit *unit)
{
	static const uint8_t dialects[] = {
	    0, 0x04, 0x19, 0x1a, 0x21, 0x2a, 0x2b};

	return unit->language <= UINT8_MAX &&
	    memchr(dialects, (int)unit->language, sizeof(dialects)) != NULL;
}

/*
 * gcc gives no linkage name to a lambda, nor to anything else that is private
 * to its file.  This spells the name out, much as a demangler would.
 */
static const char *
qualified_name(
    struct description what, struct source_pool *pool, struct arena *arena)
{
	const char *name = what.name;
	struct dwarf_entry entry;

	for (int i = 0;
	     i < DEEPEST_NAME && read_container(what.unit, what.offset, &entry);
	     i++) {
		const char *unnamed = "{unnamed type}";

		if (entry.tag == DW_TAG_NAMESPACE)
			unnamed = "(anonymous namespace)";
		else if (strncmp(name, "operator()", 10) == 0)
			unnamed = "{lambda}";
		what = follow_origins(what.unit, entry, pool);
		name = arena_printf(arena, "%s::%s",
		    what.name == NULL ? unnamed : what.name, name);
	}
	return name;
}

static struct pooled_function *
make_function(struct dwarf_unit *unit, const struct dwarf_entry *entry,
    struct source_pool *pool)
{
	struct description what = follow_origins(unit, *entry, pool);
	const char **name = &what.found.function.name;
	struct pooled_function *function;
	struct arena parts = {0};

	*name = what.linkage_name != NULL ? what.linkage_name : what.name;
	if (*name == NULL)
		return NULL;
	if (what.linkage_name == NULL && may_be_cxx(what.unit))
		*name = qualified_name(what, pool, &parts);
	function = pool_function(pool, what.found, what.is_external);
	arena_free(&parts);
	return function;
}

struct pooled_function *
dwarf_function(struct dwarf_unit *unit, const struct dwarf_entry *entry,
    struct source_pool *pool)
{
	struct dwarf_value origin;
	struct dwarf_entry abstract;
	uint32_t number;

	if (entry->tag != DW_TAG_INLINED_SUBROUTINE ||
	    !dwarf_has(entry, AT_ORIGIN))
		return make_function(unit, entry, pool);
	/* A small function may have thousands of inlined copies. */
	origin = entry->values[AT_ORIGIN];
	if (table_add(&pool->functions_by_entry,
		(uint64_t[]){origin.class, origin.number}, &number)) {
		pool->entry_functions = make_room(pool->entry_functions, number,
		    sizeof(struct pooled_function *));
		unit = dwarf_follow(unit, origin, &abstract);
		pool->entry_functions[number] =
		    unit == NULL ? NULL : make_function(unit, &abstract, pool);
	}
	return pool->entry_functions[number];
}
