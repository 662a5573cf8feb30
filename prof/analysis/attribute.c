/* Charges calls and time to functions. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/analysis.h"

/* What is known of the ways into a piece of code. */
struct entrance {
	uint64_t lowest_hook; /* 0 if none */
	uint64_t stray_calls; /* through its other hooks */
	bool is_timed;
};

/* gmon.out rounds a return address down, perhaps to its function's start. */
struct mon_place
return_address_of(const struct report *report, const struct mon_arc *arc)
{
	struct mon_place site = arc->site;

	if (site.address == 0)
		site.image = 0;
	else if (report->profile.origin == FROM_GMON)
		site.address++;
	return site;
}

bool
is_inside(const struct report *report, const struct mon_context *context)
{
	return context->kind == MON_HOOK ||
	    mon_in_range(&report->profile.mon, context->place);
}

/* A folded static gives its time to a neighbour, but not its calls. */
static uint32_t
counted_as(const struct report *report, uint32_t code)
{
	const struct function *function = &report->functions[code];

	if (function->owner == code ||
	    (function->kind == MARKED_CODE &&
		report->functions[function->owner].kind == MARKED_CODE))
		return function->owner;
	return NO_FUNCTION;
}

uint64_t
calls_in(const struct report *report, const struct mon_context *context)
{
	return context->kind == MON_ENTRY &&
		counted_as(report, code_at(report, context->place)) !=
		    NO_FUNCTION ?
	    context->count :
	    0;
}

static uint32_t
function_of(const struct report *report, const struct mon_context *context)
{
	switch (context->kind) {
	case MON_HOOK:
		return report->hook;
	case MON_GAP:
		return NO_FUNCTION;
	case MON_RETURN:
		return function_before(report, context->place);
	default:
		return function_at(report, context->place);
	}
}

static void
attribute_context(struct report *report, size_t index)
{
	const struct mon_context *context =
	    &report->profile.mon.contexts[index];
	const uint32_t owner = function_of(report, context);
	const uint64_t samples = samples_in(report, context);
	struct function *function;

	report->context_functions[index] = owner;
	increase(&report->samples, samples);
	if (owner == NO_FUNCTION) {
		increase(&report->unsampled_ns, context->self_ns);
		return;
	}
	if (!is_inside(report, context)) {
		increase(&report->outside_ns, context->self_ns);
		return;
	}
	function = &report->functions[owner];
	increase(&function->self_ns, context->self_ns);
	increase(&function->samples, samples);
	increase(&function->calls, calls_in(report, context));
	increase(&report->inside_ns, context->self_ns);
	increase(&report->inside_samples, samples);
}

/*
 * A hook's return address is the first byte of the next mark if two marks
 * adjoin.  Otherwise it is looked up as it is: BSD's mon.sum has a function's
 * own address in its place.
 */
static uint32_t
code_called(const struct report *report, struct mon_place callee)
{
	const uint32_t code = code_at(report, callee);

	if (report->functions[code].kind != MARKED_CODE ||
	    report->functions[code].address != callee.address)
		return code;
	callee.address--;
	return code_at(report, callee);
}

static bool
is_hook_in(const struct function *code, struct mon_place callee)
{
	return code->kind == NAMED_CODE && callee.address != code->address;
}

static void
find_entrances(struct report *report, struct entrance *entrances)
{
	const struct mon_profile *mon = &report->profile.mon;

	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].kind == MON_ENTRY)
			entrances[code_at(report, mon->contexts[i].place)]
			    .is_timed = true;
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_place callee = mon->arcs[i].callee;
		const uint32_t code = code_called(report, callee);
		uint64_t *lowest = &entrances[code].lowest_hook;

		report->arc_callees[i] = code;
		if (is_hook_in(&report->functions[code], callee) &&
		    (*lowest == 0 || callee.address < *lowest))
			*lowest = callee.address;
	}
}

/* Only the lowest hook is a function's own; others came with inlined code. */
static void
attribute_arc(struct report *report, size_t index, struct entrance *entrances)
{
	const struct mon_arc *arc = &report->profile.mon.arcs[index];
	const uint32_t code = report->arc_callees[index];
	struct entrance *entrance = &entrances[code];
	uint32_t callee = counted_as(report, code);

	if (entrance->is_timed ||
	    !mon_in_range(&report->profile.mon, arc->callee)) {
		callee = NO_FUNCTION;
	} else if (is_hook_in(&report->functions[code], arc->callee) &&
	    arc->callee.address != entrance->lowest_hook) {
		increase(&entrance->stray_calls, arc->calls);
		callee = NO_FUNCTION;
	}
	report->arc_callees[index] = callee;
	if (callee != NO_FUNCTION)
		increase(&report->functions[callee].calls, arc->calls);
}

static void
mention_strays(const struct report *report, const struct entrance *entrances)
{
	uint64_t calls = 0;
	size_t worst = 0;

	for (size_t i = 0; i < report->function_count; i++) {
		increase(&calls, entrances[i].stray_calls);
		if (entrances[i].stray_calls > entrances[worst].stray_calls)
			worst = i;
	}
	if (calls > 0)
		advise("%" PRIu64
		       " calls are not shown: they went to code without "
		       "a symbol inside other functions, chiefly %s, as when "
		       "link-time optimisation inlines it; build without -flto",
		    calls, report->functions[worst].name);
}

void
attribute_costs(struct report *report)
{
	const struct mon_profile *mon = &report->profile.mon;
	struct entrance *entrances =
	    allocate(report->function_count, sizeof(*entrances));

	report->arc_callees =
	    arena_allocate(&report->memory, mon->arc_count, sizeof(uint32_t));
	report->context_functions = arena_allocate(
	    &report->memory, mon->context_count, sizeof(uint32_t));
	report->unsampled_ns = mon->run[MON_UNSAMPLED_NS];
	for (size_t i = 0; i < mon->context_count; i++)
		attribute_context(report, i);
	find_entrances(report, entrances);
	for (size_t i = 0; i < mon->arc_count; i++)
		attribute_arc(report, i, entrances);
	mention_strays(report, entrances);
	free(entrances);

	for (size_t i = 0; i < report->function_count; i++)
		increase(&report->calls, report->functions[i].calls);
	report->total_ns = mon_saturating_add(report->inside_ns,
	    mon_saturating_add(report->outside_ns, report->unsampled_ns));
}
