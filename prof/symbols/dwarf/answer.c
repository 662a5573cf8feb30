/*
 * Answers a query in one pass over the units that matter.  The addresses are
 * sorted, and each range of code that the pass meets marks those inside it, so
 * no table of all the lines or ranges is ever made.
 */
#include <stdlib.h>

#include "symbols/dwarf/dwarf.h"

enum {
	NO_SCOPE = 0,
	/* The limit for dwarf_spend(), far above what real files need. */
	STEPS_PER_BYTE = 64,
	STEPS_PER_ADDRESS = 1024
};

/* One copy of a function: inlined into an outer scope, or a root. */
struct scope {
	struct pooled_function *function;
	size_t outer, root;
	const char *call_file;
	uint32_t call_line;
	const struct source_frame *caller; /* made when first needed */
};

/* What has been found for an address. */
struct finding {
	size_t scope;
	const char *file;
	uint32_t line;
	bool has_row;
};

struct pass {
	struct source_pool *pool;
	struct dwarf_unit *unit;
	struct mon_pair *order; /* addresses, and their places in the query */
	struct finding *findings;
	size_t count;
	size_t next; /* the first address from the start of the last line */
	struct scope *scopes;
	size_t scope_count;
	struct mon_pair *pieces; /* the start and scope of each root's ranges */
	size_t piece_count;
};

static size_t
first_from(const struct pass *pass, uint64_t address)
{
	return address == 0 ? 0 :
			      count_up_to(&pass->order->key, pass->count,
				  sizeof(*pass->order), address - 1);
}

static bool
is_below(const struct pass *pass, size_t index, uint64_t address)
{
	return index < pass->count && pass->order[index].key < address;
}

/*
 * Gives a line to the addresses in its range.  If the linker merged identical
 * functions, an address has several lines, and keeps the first.
 */
static void
take_line_of_code(void *closure, const struct dwarf_line *line)
{
	struct pass *pass = closure;

	/* Lines mostly come in order, so try the last result first. */
	if (is_below(pass, pass->next, line->low) ||
	    (pass->next > 0 && !is_below(pass, pass->next - 1, line->low)))
		pass->next = first_from(pass, line->low);
	for (size_t i = pass->next;
	     is_below(pass, i, line->high) && dwarf_spend(pass->unit->dwarf, 1);
	     i++) {
		struct finding *finding = &pass->findings[i];

		if (finding->has_row)
			continue;
		finding->has_row = true;
		finding->file = dwarf_file(pass->unit, line->file, pass->pool);
		finding->line = (uint32_t)line->line;
	}
}

static void
mark_range(struct pass *pass, const struct dwarf_ranges *range, size_t scope)
{
	const size_t root = pass->scopes[scope].root;

	for (size_t i = first_from(pass, range->low);
	     is_below(pass, i, range->high) &&
	     dwarf_spend(pass->unit->dwarf, 1);
	     i++) {
		size_t *found = &pass->findings[i].scope;

		if (*found == NO_SCOPE || pass->scopes[*found].root == root)
			*found = scope;
	}
	if (scope != root)
		return;
	pass->pieces =
	    make_room(pass->pieces, pass->piece_count, sizeof(*pass->pieces));
	pass->pieces[pass->piece_count++] =
	    (struct mon_pair){range->low, scope};
}

/*
 * gcc may split f into f and f.part.0, and later inline the part back into f.
 * That looks like inlined recursion, except that the call's line and column are
 * those of f's own definition.
 */
static bool
is_rejoined_part(const struct dwarf_entry *entry,
    const struct pooled_function *function, const struct scope *outer)
{
	return function == outer->function &&
	    dwarf_number(entry, AT_CALL_LINE) == function->function.line &&
	    dwarf_number(entry, AT_CALL_COLUMN) == function->column;
}

static size_t
add_scope(struct pass *pass, struct scope scope)
{
	pass->scopes =
	    make_room(pass->scopes, pass->scope_count, sizeof(scope));
	pass->scopes[pass->scope_count] = scope;
	return pass->scope_count++;
}

static size_t
enter_function(struct pass *pass, const struct dwarf_entry *entry)
{
	struct dwarf_ranges ranges = dwarf_ranges_of(pass->unit, entry);
	struct scope scope = {.root = pass->scope_count};

	if (!dwarf_next_range(&ranges))
		return NO_SCOPE;
	scope.function = dwarf_function(pass->unit, entry, pass->pool);
	if (scope.function != NULL && scope.function->function.address == 0)
		scope.function->function.address = ranges.low;
	add_scope(pass, scope);
	do
		mark_range(pass, &ranges, scope.root);
	while (dwarf_next_range(&ranges));
	return scope.root;
}

static size_t
enter_inlined(struct pass *pass, const struct dwarf_entry *entry, size_t outer)
{
	struct dwarf_ranges ranges = dwarf_ranges_of(pass->unit, entry);
	struct scope scope = {dwarf_function(pass->unit, entry, pass->pool),
	    outer, pass->scopes[outer].root, NULL,
	    (uint32_t)dwarf_number(entry, AT_CALL_LINE), NULL};
	size_t number;

	if (scope.function == NULL ||
	    is_rejoined_part(entry, scope.function, &pass->scopes[outer]))
		return outer;
	scope.function->function.has_inlined_copy = true;
	if (dwarf_has(entry, AT_CALL_FILE))
		scope.call_file = dwarf_file(
		    pass->unit, dwarf_number(entry, AT_CALL_FILE), pass->pool);
	number = add_scope(pass, scope);
	while (dwarf_next_range(&ranges))
		mark_range(pass, &ranges, number);
	return number;
}

static void
walk_scopes(struct pass *pass)
{
	struct cursor cursor = dwarf_entries(pass->unit, pass->unit->root);
	struct dwarf_entry entry;
	size_t *outers = NULL, depth = 0, most = 0, current = NO_SCOPE;

	while (dwarf_skim_entry(pass->unit, &cursor, &entry)) {
		size_t scope = current;

		if (entry.tag == 0 && depth > 0)
			current = outers[--depth];
		else if (entry.tag == DW_TAG_SUBPROGRAM)
			scope = enter_function(pass, &entry);
		else if (entry.tag == DW_TAG_INLINED_SUBROUTINE &&
		    current != NO_SCOPE)
			scope = enter_inlined(pass, &entry, current);
		if (!entry.has_children)
			continue;
		if (depth == most)
			outers = make_room(outers, most++, sizeof(*outers));
		outers[depth++] = current;
		current = scope;
	}
	free(outers);
}

/* Old compilers do not say what a unit covers if it has several sections. */
static bool
may_hold_an_address(const struct pass *pass)
{
	struct cursor cursor = dwarf_entries(pass->unit, pass->unit->root);
	struct dwarf_entry root;
	struct dwarf_ranges ranges;

	if (!dwarf_next_entry(pass->unit, &cursor, &root))
		return false;
	if (!dwarf_has(&root, AT_RANGES) && !dwarf_has(&root, AT_HIGH_PC))
		return pass->unit->sizes.version < 5 &&
		    root.tag == DW_TAG_COMPILE_UNIT;
	ranges = dwarf_ranges_of(pass->unit, &root);
	while (dwarf_next_range(&ranges))
		if (is_below(pass, first_from(pass, ranges.low), ranges.high))
			return true;
	return false;
}

static struct source_frame *
new_frame(
    const struct pass *pass, size_t scope, const char *file, uint32_t line)
{
	const struct pooled_function *function = pass->scopes[scope].function;
	struct source_frame *frame =
	    arena_allocate(pass->pool->arena, 1, sizeof(*frame));

	if (function != NULL)
		frame->function = &function->function;
	if (file != NULL && line != 0 && line <= INT32_MAX) {
		frame->file = file;
		frame->line = line;
	}
	return frame;
}

static const struct source_frame *
frames_of(const struct pass *pass, const struct finding *finding)
{
	struct source_frame *first, *last;

	if (finding->scope == NO_SCOPE && !finding->has_row)
		return NULL;
	first = last =
	    new_frame(pass, finding->scope, finding->file, finding->line);
	for (struct scope *scope = &pass->scopes[finding->scope];
	     scope->outer != NO_SCOPE; scope = &pass->scopes[scope->outer]) {
		struct source_frame *caller;

		last->outer = scope->caller;
		if (scope->caller != NULL)
			break;
		caller = new_frame(
		    pass, scope->outer, scope->call_file, scope->call_line);
		last->outer = scope->caller = caller;
		last = caller;
	}
	return first;
}

static void
list_partly_inlined(const struct pass *pass, struct source_answer *answer)
{
	uint64_t *addresses = arena_allocate(
	    pass->pool->arena, pass->piece_count, sizeof(*addresses));

	for (size_t i = 0; i < pass->piece_count; i++) {
		const struct pooled_function *function =
		    pass->scopes[pass->pieces[i].value].function;

		if (function != NULL && function->function.has_inlined_copy)
			addresses[answer->partly_inlined_count++] =
			    pass->pieces[i].key;
	}
	answer->partly_inlined = addresses;
}

void
answer_from_dwarf(struct dwarf *dwarf, const struct source_query *query,
    struct source_pool *pool, struct source_answer *answer)
{
	struct pass pass = {.pool = pool,
	    .order = allocate(query->count, 2 * sizeof(*pass.order)),
	    .findings = allocate(query->count, sizeof(*pass.findings)),
	    .count = query->count};

	for (size_t i = 0; i < pass.count; i++)
		pass.order[i] = (struct mon_pair){query->addresses[i], i};
	mon_sort(pass.order, pass.order + pass.count, pass.count);
	add_scope(&pass, (struct scope){0}); /* NO_SCOPE */
	dwarf->steps_left = (uint64_t)STEPS_PER_ADDRESS * query->count;
	for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++)
		dwarf->steps_left +=
		    (uint64_t)STEPS_PER_BYTE * dwarf->sections[i].size;
	dwarf_list_units(dwarf);
	if (dwarf->shared != NULL)
		dwarf_list_units(dwarf->shared);
	for (size_t i = 0; i < dwarf->unit_count; i++) {
		bool is_needed;

		pass.unit = &dwarf->units[i];
		is_needed = may_hold_an_address(&pass);
		if (is_needed)
			dwarf_each_line(pass.unit, take_line_of_code, &pass);
		if (is_needed || query->wants_survey)
			walk_scopes(&pass);
	}
	for (size_t i = 0; i < pass.count; i++)
		answer->frames[pass.order[i].value] =
		    frames_of(&pass, &pass.findings[i]);
	if (query->wants_survey)
		list_partly_inlined(&pass, answer);
	free(pass.order);
	free(pass.findings);
	free(pass.scopes);
	free(pass.pieces);
}
