/* Charges calls and time to functions. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/steps.h"

/* The calls to the profiling hook that one function's code contains. */
struct hooks {
	uint64_t lowest_hook; /* 0 if none */
	uint64_t stray_calls; /* counted at its other hooks */
	bool is_timed;
};

/*
 * The function whose row gets the calls of this code.  NO_FUNCTION for a folded
 * static: its time goes to the global function before it, but its calls are
 * dropped.
 */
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
	uint32_t callee;

	if (context->kind != MON_ENTRY)
		return 0;
	callee = counted_as(report, code_at(report->symbols, context->place));
	return callee == NO_FUNCTION || report->choices[callee] == HIDDEN ?
	    0 :
	    context->count;
}

/* A hidden or folded function's time goes to another, but not its calls. */
uint64_t
longest_in(const struct report *report, const struct mon_context *context)
{
	return context->longest_ns > 0 &&
		code_at(report->symbols, context->place) ==
		    report
			->context_frames[context -
			    report->profile->mon.contexts]
			.function ?
	    context->longest_ns :
	    0;
}

static void
attribute_context(struct report *report, size_t index)
{
	const struct mon_context *context =
	    &report->profile->mon.contexts[index];
	const uint32_t owner = report->context_frames[index].function;
	const uint64_t samples = samples_in(report, context);
	const struct times times = times_in(report, context);
	struct cost *cost;

	increase(&report->samples, samples);
	if (owner == NO_FUNCTION) {
		increase(&report->unsampled_ns, context->self_ns);
		return;
	}
	add_times(&report->sampled, times);
	if (!is_inside(report, context)) {
		increase(&report->outside_ns, context->self_ns);
		return;
	}
	cost = &report->costs[owner];
	increase(&cost->self_ns, context->self_ns);
	increase(&cost->samples, samples);
	increase(&cost->blocked_ns, times.blocked_ns);
	increase(&cost->queued_ns, times.queued_ns);
	keep_larger(&cost->longest_ns, longest_in(report, context));
	increase(&report->inside_ns, context->self_ns);
	increase(&report->inside_samples, samples);
}

/*
 * Finds the code that an arc's calls went to.  The arc holds the address to
 * which the hook returned.  If one MARK directly follows another, that is the
 * first byte of the second mark, so look one byte earlier.  Functions get no
 * such correction, because BSD's mon.sum records their first byte itself.
 */
static uint32_t
code_called(const struct report *report, struct mon_place callee)
{
	const uint32_t code = code_at(report->symbols, callee);

	if (report->functions[code].kind != MARKED_CODE ||
	    report->functions[code].address != callee.address)
		return code;
	callee.address--;
	return code_at(report->symbols, callee);
}

static bool
is_hook_in(const struct function *code, struct mon_place callee)
{
	return code->kind == NAMED_CODE && callee.address != code->address;
}

static void
find_hooks(struct report *report, struct hooks *all_hooks)
{
	const struct mon_profile *mon = &report->profile->mon;

	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].kind == MON_ENTRY)
			all_hooks[code_at(
				      report->symbols, mon->contexts[i].place)]
			    .is_timed = true;
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_place callee = mon->arcs[i].callee;
		const uint32_t code = code_called(report, callee);
		uint64_t *lowest = &all_hooks[code].lowest_hook;

		report->arc_callees[i] = code;
		if (is_hook_in(&report->functions[code], callee) &&
		    (*lowest == 0 || callee.address < *lowest))
			*lowest = callee.address;
	}
}

/*
 * Adds an arc's calls to its callee.  With -flto a function may contain the
 * hooks of functions that were inlined into it.  Its own hook is the one at the
 * lowest address, and only that one's calls are its own.
 */
static void
attribute_arc(struct report *report, size_t index, struct hooks *all_hooks)
{
	const struct mon_arc *arc = &report->profile->mon.arcs[index];
	const uint32_t code = report->arc_callees[index];
	struct hooks *hooks = &all_hooks[code];
	uint32_t callee = counted_as(report, code);

	if (arc->is_import) {
		callee = import_called(report->symbols, arc);
	} else if (hooks->is_timed ||
	    !mon_in_range(&report->profile->mon, arc->callee)) {
		callee = NO_FUNCTION;
	} else if (is_hook_in(&report->functions[code], arc->callee) &&
	    arc->callee.address != hooks->lowest_hook) {
		increase(&hooks->stray_calls, arc->calls);
		callee = NO_FUNCTION;
	}
	report->arc_callees[index] = callee;
	if (callee != NO_FUNCTION)
		increase(&report->costs[callee].calls, arc->calls);
}

static void
mention_stray_calls(const struct report *report, const struct hooks *all_hooks,
    struct advice *advice)
{
	const struct object *program = report->images[PROGRAM_IMAGE].object;
	uint64_t calls = 0;
	size_t worst = 0;

	for (size_t i = 0; i < report->function_count; i++) {
		increase(&calls, all_hooks[i].stray_calls);
		if (all_hooks[i].stray_calls > all_hooks[worst].stray_calls)
			worst = i;
	}
	/*
	 * nm -g or a rebuilt program can cause this, but has its own warning.
	 */
	if (calls > 0 &&
	    (program == NULL ||
		(!program->lacks_statics && !program->seems_rebuilt)))
		advise(advice,
		    "%" PRIu64
		    " calls are not shown: they went to code without a symbol "
		    "inside other functions, chiefly %s, as when link-time "
		    "optimisation inlines it; build without -flto",
		    calls, report->functions[worst].name);
}

/* The runtime's work lies where the code that it served does. */
static bool
is_in_range(const struct mon_profile *mon, const struct mon_context *context)
{
	if (context->kind != MON_HOOK)
		return mon_in_range(mon, context->place);
	return context->parent == 0 ||
	    mon_in_range(mon, mon->contexts[context->parent - 1].place);
}

static void
place_contexts(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;

	report->context_frames = arena_allocate(
	    &report->memory, mon->context_count, sizeof(struct frame));
	report->inside_contexts =
	    arena_allocate(&report->memory, mon->context_count, sizeof(bool));
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const struct frame frame =
		    frame_of_context(report->frames, context);

		report->context_frames[i] = frame;
		report->inside_contexts[i] = is_in_range(mon, context);
		if (context->kind == MON_ENTRY && is_inside(report, context))
			increase(&report->costs[frame.function].calls,
			    calls_in(report, context));
	}
}

static struct frame
caller_of(
    const struct report *report, const struct mon_arc *arc, uint32_t callee)
{
	const struct mon_place site = return_address_of(report->profile, arc);

	if (site.image == 0 || callee == NO_FUNCTION)
		return bare_frame(report->frames->unknown);
	if (is_start_up_call(
		report, function_before(report->symbols, site), callee))
		return bare_frame(report->frames->spontaneous);
	return frame_before(report->frames, site);
}

static void
find_own_images(struct report *report)
{
	const size_t count = report->symbols->image_count;

	report->own_images =
	    arena_allocate(&report->memory, count, sizeof(bool));
	for (size_t i = 0; i < count; i++)
		report->own_images[i] = report->images[i].is_program;
	for (uint32_t i = 0; i < report->function_count; i++)
		if (is_profiled(report, i))
			report->own_images[report->functions[i].image] = true;
}

void
attribute_calls(
    struct report *report, const struct options *options, struct advice *advice)
{
	const struct mon_profile *mon = &report->profile->mon;
	struct hooks *all_hooks =
	    allocate(report->function_count, sizeof(*all_hooks));

	report->costs = arena_allocate(
	    &report->memory, report->function_count, sizeof(*report->costs));
	report->arc_callees =
	    arena_allocate(&report->memory, mon->arc_count, sizeof(uint32_t));
	place_contexts(report);
	find_hooks(report, all_hooks);
	for (size_t i = 0; i < mon->arc_count; i++)
		attribute_arc(report, i, all_hooks);
	mention_stray_calls(report, all_hooks, advice);
	free(all_hooks);
	find_own_images(report);
	for (uint32_t i = 0; i < report->function_count; i++) {
		increase(&report->calls, report->costs[i].calls);
		if (is_profiled(report, i))
			increase(&report->own_calls, report->costs[i].calls);
	}
	report->shows_marks = needs(options, NEEDS_INLINING);
	if (!needs_callers(options))
		return;
	report->arc_callers = arena_allocate(
	    &report->memory, mon->arc_count, sizeof(struct frame));
	for (size_t i = 0; i < mon->arc_count; i++)
		report->arc_callers[i] =
		    caller_of(report, &mon->arcs[i], report->arc_callees[i]);
}

static void
count_idle_threads(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;

	for (size_t i = 0; i < mon->thread_count; i++)
		if (is_idle(&mon->threads[i]))
			increase(&report->idle_threads, mon->threads[i].merged);
	for (size_t i = 0; i < mon->context_count; i++)
		if (is_idle(&mon->threads[mon->contexts[i].thread]))
			increase(&report->idle_ns, mon->contexts[i].blocked_ns);
}

void
attribute_time(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;

	report->samples = report->frames->stray_samples;
	report->outside_ns = report->frames->stray_ns;
	report->unsampled_ns = mon->run[MON_UNSAMPLED_NS];
	for (size_t i = 0; i < mon->context_count; i++)
		attribute_context(report, i);
	if (report->frames->shows_waits)
		count_idle_threads(report);
	report->total_ns = mon_saturating_add(report->inside_ns,
	    mon_saturating_add(report->outside_ns, report->unsampled_ns));
}
