/*
 * Gives each function that was called through a pad of the PLT a row with the
 * name that was called.  That row takes over the code that the calls reached,
 * such as __strlen_evex for strlen, whether or not the library has a name for
 * it.
 */
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "symbols/symbols.h"

#define STUB_SUFFIX "@plt"

/* All the arcs that have one pad and one target. */
struct route {
	struct mon_range target;
	uint64_t calls;
	uint32_t number; /* in symbols.routes */
	uint32_t stub;	 /* the pad's code, or the wrapper */
	uint32_t code;	 /* the target's; the stub again if that is unknown */
	const char *name;
	bool has_own_name; /* the library has that name for the code too */
};

enum {
	KEY_WIDTH = 3
};

static void
make_key(const struct mon_arc *arc, uint64_t key[KEY_WIDTH])
{
	key[0] = (uint64_t)arc->callee.image << 32 | arc->target.image;
	key[1] = arc->callee.address;
	key[2] = arc->target.low;
}

uint32_t
import_called(const struct symbols *symbols, const struct mon_arc *arc)
{
	uint64_t key[KEY_WIDTH];
	uint32_t number;

	make_key(arc, key);
	return table_find(&symbols->routes, key, &number) ?
	    symbols->route_imports[number] :
	    NO_FUNCTION;
}

static struct route
new_route(struct symbols *symbols, const struct mon_arc *arc, uint32_t number)
{
	const uint32_t stub = code_at(symbols, arc->callee);
	const struct function *function = &symbols->functions[stub];
	const char *suffix = strstr(function->name, STUB_SUFFIX);
	struct route route = {.target = arc->target,
	    .number = number,
	    .stub = stub,
	    .code = stub,
	    .name = function->name};

	if (arc->target.image == 0) {
		route.target.image = function->image;
	} else {
		route.code = code_at(symbols,
		    (struct mon_place){arc->target.image, arc->target.low});
		if (suffix != NULL)
			route.name = arena_printf(&symbols->memory, "%.*s",
			    (int)(suffix - function->name), function->name);
	}
	function = &symbols->functions[route.code];
	route.has_own_name = strcmp(route.name, function->name) == 0;
	if (function->address == route.target.low || route.code == stub)
		route.target = (struct mon_range){
		    function->image, function->address, function->end};
	return route;
}

static struct route *
list_routes(struct symbols *symbols, const struct mon_profile *mon)
{
	struct route *routes;
	size_t most = 0;

	for (size_t i = 0; i < mon->arc_count; i++)
		most += mon->arcs[i].is_import;
	routes = allocate(most, sizeof(*routes));
	symbols->routes.width = KEY_WIDTH;
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_arc *arc = &mon->arcs[i];
		uint64_t key[KEY_WIDTH];
		uint32_t number;

		if (!arc->is_import)
			continue;
		make_key(arc, key);
		if (table_add(&symbols->routes, key, &number))
			routes[number] = new_route(symbols, arc, number);
		routes[number].calls =
		    mon_saturating_add(routes[number].calls, arc->calls);
	}
	return routes;
}

/* The code that has a hook of its own, or a pad.  For free(). */
static bool *
find_counting_code(const struct symbols *symbols, const struct mon_profile *mon)
{
	bool *counts = allocate(symbols->function_count, sizeof(*counts));

	for (size_t i = 0; i < mon->arc_count; i++)
		counts[code_at(symbols, mon->arcs[i].callee)] = true;
	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].kind == MON_ENTRY)
			counts[code_at(symbols, mon->contexts[i].place)] = true;
	return counts;
}

/* A pad's row is that of its entry of the PLT, so both change hands. */
static void
hand_over(struct symbols *symbols, uint32_t stub, uint32_t owner)
{
	struct function *pad = &symbols->functions[stub];

	if (symbols->functions[pad->owner].is_stub &&
	    !symbols->functions[pad->owner].is_import)
		pad->owner = symbols->functions[pad->owner].owner = owner;
}

/*
 * Leaves out the routes to code that counts the same calls, and to the runtime.
 * Where a program's PLT entry is a function's address, a route ends there.
 */
static size_t
keep_needed(struct symbols *symbols, const struct mon_profile *mon,
    struct route *routes)
{
	bool *counts = find_counting_code(symbols, mon);
	size_t kept = 0;

	for (size_t i = 0; i < symbols->routes.count; i++) {
		const struct route *route = &routes[i];
		const struct function *code = &symbols->functions[route->code];

		symbols->route_imports[i] = NO_FUNCTION;
		if (!symbols->functions[route->stub].is_stub)
			continue;
		if (route->code == route->stub ||
		    (!counts[route->code] && code->owner != symbols->hook &&
			(!code->is_stub || code->is_runtime)))
			routes[kept++] = *route;
		else if (code->kind == NAMED_CODE && !code->is_stub)
			hand_over(symbols, route->stub, code->owner);
	}
	free(counts);
	return kept;
}

static int
compare_numbers(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

/* In order of address.  Of several names for one address, the first owns it. */
static int
compare_routes(const void *one, const void *other)
{
	const struct route *a = one, *b = other;
	const int orders[] = {compare_numbers(a->target.image, b->target.image),
	    compare_numbers(a->target.low, b->target.low),
	    compare_numbers(b->has_own_name, a->has_own_name),
	    compare_numbers(b->calls, a->calls)};

	for (size_t i = 0; i < COUNT_OF(orders); i++)
		if (orders[i] != 0)
			return orders[i];
	return strcmp(a->name, b->name);
}

static void
add_import(struct symbols *symbols, const struct route *route)
{
	const struct function code = symbols->functions[route->code];
	struct image *image = &symbols->images[route->target.image];
	const uint32_t import =
	    add_function(&symbols->functions, &symbols->function_count,
		(struct function){.name = route->name,
		    .address = route->target.low,
		    .end = route->target.high,
		    .image = route->target.image,
		    .kind = NAMED_CODE,
		    .is_runtime = code.is_runtime,
		    .is_stub = code.is_stub,
		    .is_import = true});

	if (image->import_count++ == 0)
		image->first_import = import;
}

void
add_imports(struct symbols *symbols, const struct mon_profile *mon)
{
	struct route *routes = list_routes(symbols, mon);
	struct table names = {.width = 2};
	uint32_t first = (uint32_t)symbols->function_count, number;
	size_t count;

	if (symbols->routes.count == 0) {
		free(routes);
		return;
	}
	symbols->route_imports = arena_allocate(
	    &symbols->memory, symbols->routes.count, sizeof(uint32_t));
	count = keep_needed(symbols, mon, routes);
	qsort(routes, count, sizeof(*routes), compare_routes);
	for (const struct route *route = routes; route < routes + count;
	     route++) {
		struct function *code;

		if (table_add(&names,
			(uint64_t[]){
			    route->target.image, hash_text(route->name)},
			&number))
			add_import(symbols, route);
		symbols->route_imports[route->number] = first + number;
		code = &symbols->functions[route->code];
		if (code->kind == NAMED_CODE &&
		    code->address == route->target.low &&
		    !symbols->functions[code->owner].is_import &&
		    route->code != route->stub)
			code->owner = first + number;
		hand_over(symbols, route->stub, first + number);
	}
	table_free(&names);
	free(routes);
}
