/*
 * Takes one reading of a process from a later one.  Between the two, an ended
 * thread's counts may have moved to the shared row, and its id may have gone to
 * another thread.  So each earlier figure is a debt.  It is paid by the same
 * thread if that can, then by the shared row, and then by any; the totals are
 * thus exact even if a thread is mistaken for another.
 */
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "input/window.h"

#define ANY_THREAD UINT32_MAX

enum {
	/* The length of a timed run's tick is measured anew all the time. */
	DRIFT_PART = 10000,
	ROUNDING_NS = 1000,
	NEGLIGIBLE_PART = 1000 /* of the window */
};

enum measure {
	CALLS,
	SAMPLES,
	TIME
};

struct subtraction {
	struct mon_profile *later;
	const struct mon_profile *earlier;
	uint32_t *images, *threads; /* the later numbers of the earlier ones */

	struct table paths;   /* arcs and stacks, whatever their threads */
	struct table debtors; /* a path, a measure and a thread */
	uint64_t *debts;
	uint32_t *arc_paths, *context_paths; /* of the later reading */
};

uint64_t
sum_self_times(const struct mon_profile *mon)
{
	uint64_t ns = 0;

	for (size_t i = 0; i < mon->context_count; i++)
		ns = mon_saturating_add(ns, mon->contexts[i].self_ns);
	return ns;
}

static bool
is_timed(const struct mon_profile *mon)
{
	return (mon->run[MON_FLAGS] & MON_TIMED) != 0;
}

static uint64_t
less(uint64_t value, uint64_t amount)
{
	return value > amount ? value - amount : 0;
}

/* A sum may know a build by the path at which another process had it. */
static void
match_images(struct subtraction *work)
{
	const struct mon_profile *earlier = work->earlier, *later = work->later;
	bool *is_used = find_used_images(earlier);

	work->images = allocate(earlier->image_count + 1, sizeof(uint32_t));
	for (size_t i = 0; i < earlier->image_count; i++) {
		const struct mon_image *image = &earlier->images[i];
		uint32_t *number = &work->images[i + 1];

		for (size_t j = 0; is_used[i + 1] && j < later->image_count;
		     j++)
			if (is_same_build(image, &later->images[j]) &&
			    (*number == 0 ||
				strcmp(image->path, later->images[j].path) ==
				    0))
				*number = (uint32_t)j + 1;
	}
	free(is_used);
}

/* Adds a thread to a table, and gives how many before it had that id. */
static uint32_t
number_thread(struct table *table, uint64_t id)
{
	uint64_t key[2] = {id, 0};
	uint32_t number;

	while (!table_add(table, key, &number))
		key[1]++;
	return (uint32_t)key[1];
}

static void
match_threads(struct subtraction *work)
{
	struct table later = {.width = 2}, earlier = {.width = 2};

	work->threads = allocate(work->earlier->thread_count, sizeof(uint32_t));
	for (size_t i = 0; i < work->later->thread_count; i++)
		number_thread(&later, work->later->threads[i].id);
	for (size_t i = 0; i < work->earlier->thread_count; i++) {
		const uint64_t id = work->earlier->threads[i].id;

		if (!table_find(&later,
			(uint64_t[]){id, number_thread(&earlier, id)},
			&work->threads[i]))
			work->threads[i] = ANY_THREAD;
	}
	table_free(&later);
	table_free(&earlier);
}

/* shape tells arcs and the kinds of frame apart.  images may be NULL. */
static uint32_t
number_path(struct subtraction *work, const uint32_t *images, uint64_t shape,
    struct mon_place place, struct mon_place site)
{
	uint32_t number;

	if (images != NULL) {
		place.image = images[place.image];
		site.image = images[site.image];
	}
	table_add(&work->paths,
	    (uint64_t[]){shape, place.address, site.address,
		(uint64_t)place.image << 32 | site.image},
	    &number);
	return number;
}

/* This and the next give an array for free(). */
static uint32_t *
number_arcs(struct subtraction *work, const struct mon_profile *mon,
    const uint32_t *images)
{
	uint32_t *paths = allocate(mon->arc_count, sizeof(*paths));

	for (size_t i = 0; i < mon->arc_count; i++)
		paths[i] = number_path(
		    work, images, 0, mon->arcs[i].callee, mon->arcs[i].site);
	return paths;
}

static uint32_t *
number_contexts(struct subtraction *work, const struct mon_profile *mon,
    const uint32_t *images)
{
	uint32_t *paths = allocate(mon->context_count, sizeof(*paths));

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const uint64_t parent =
		    context->parent == 0 ? 0 : paths[context->parent - 1] + 1;

		paths[i] = number_path(work, images,
		    parent << 32 | (uint64_t)context->kind << 1 |
			context->elided,
		    context->place, context->site);
	}
	return paths;
}

static void
owe(struct subtraction *work, uint64_t path, uint64_t measure, uint32_t thread,
    uint64_t amount)
{
	uint32_t number;

	if (amount == 0)
		return;
	if (table_add(
		&work->debtors, (uint64_t[]){path, measure, thread}, &number)) {
		work->debts = make_room(work->debts, number, sizeof(uint64_t));
		work->debts[number] = 0;
	}
	work->debts[number] = mon_saturating_add(work->debts[number], amount);
}

static void
pay(struct subtraction *work, uint32_t path, enum measure measure,
    uint32_t thread, uint64_t *amount)
{
	uint32_t number;
	uint64_t paid;

	if (*amount == 0 ||
	    !table_find(
		&work->debtors, (uint64_t[]){path, measure, thread}, &number))
		return;
	paid = *amount < work->debts[number] ? *amount : work->debts[number];
	*amount -= paid;
	work->debts[number] -= paid;
}

static enum measure
measure_of_count(const struct mon_context *context)
{
	return context->kind == MON_ENTRY ? CALLS : SAMPLES;
}

/* The runtime drops the samples when the first timed function is called. */
static void
list_debts(struct subtraction *work)
{
	const struct mon_profile *mon = work->earlier;
	const uint64_t kept = sum_self_times(mon);
	const uint64_t excess = only_process(mon).excess_ns;
	uint32_t *paths = number_arcs(work, mon, work->images);

	for (size_t i = 0; i < mon->arc_count; i++)
		owe(work, paths[i], CALLS, work->threads[mon->arcs[i].thread],
		    mon->arcs[i].calls);
	free(paths);
	if (is_timed(mon) != is_timed(work->later))
		return;
	paths = number_contexts(work, mon, work->images);
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const uint32_t thread = work->threads[context->thread];

		owe(work, paths[i], measure_of_count(context), thread,
		    context->count);
		owe(work, paths[i], TIME, thread,
		    context->self_ns +
			mon_scale(context->self_ns, excess, kept));
	}
	free(paths);
}

static void
undo_scaling(struct mon_profile *mon)
{
	const uint64_t kept = sum_self_times(mon);
	const uint64_t excess = only_process(mon).excess_ns;

	for (size_t i = 0; i < mon->context_count; i++)
		mon->contexts[i].self_ns +=
		    mon_scale(mon->contexts[i].self_ns, excess, kept);
}

enum payer {
	OWN_THREAD,
	SHARED_ROW,
	EVERY_ROW
};

static bool
is_payer(const struct mon_profile *mon, enum payer payer, uint32_t *thread)
{
	const bool is_shared = mon->threads[*thread].id == 0;

	if (payer != OWN_THREAD)
		*thread = ANY_THREAD;
	return payer != SHARED_ROW || is_shared;
}

static void
pay_debts(struct subtraction *work, enum payer payer)
{
	struct mon_profile *mon = work->later;

	for (size_t i = 0; i < mon->arc_count; i++) {
		uint32_t thread = mon->arcs[i].thread;

		if (is_payer(mon, payer, &thread))
			pay(work, work->arc_paths[i], CALLS, thread,
			    &mon->arcs[i].calls);
	}
	for (size_t i = 0; i < mon->context_count; i++) {
		struct mon_context *context = &mon->contexts[i];
		const uint32_t path = work->context_paths[i];
		uint32_t thread = context->thread;

		if (!is_payer(mon, payer, &thread))
			continue;
		pay(work, path, measure_of_count(context), thread,
		    &context->count);
		pay(work, path, TIME, thread, &context->self_ns);
	}
}

/* What a thread could not pay becomes a debt of them all. */
static void
pool_debts(struct subtraction *work)
{
	const size_t count = work->debtors.count;

	for (size_t i = 0; i < count; i++) {
		const uint64_t *key = &work->debtors.keys[3 * i];
		const uint64_t debt = work->debts[i];

		work->debts[i] = 0;
		owe(work, key[0], key[1], ANY_THREAD, debt);
	}
}

static uint64_t
count_unpaid_calls(const struct subtraction *work)
{
	uint64_t calls = 0;

	for (size_t i = 0; i < work->debtors.count; i++)
		if (work->debtors.keys[3 * i + 1] == CALLS)
			calls = mon_saturating_add(calls, work->debts[i]);
	return calls;
}

/*
 * Rounding leaves a little time in contexts that did not run in the window.  A
 * timed call that began earlier has time without a count, so that is kept
 * unless it is within the clock's error.
 */
static void
drop_residues(struct mon_profile *mon, const struct mon_context *whole,
    uint64_t length_ns)
{
	for (size_t i = 0; i < mon->context_count; i++) {
		struct mon_context *context = &mon->contexts[i];
		const uint64_t ns = context->self_ns;

		if (context->count == 0 &&
		    (!is_timed(mon) ||
			(ns <= ROUNDING_NS + whole[i].self_ns / DRIFT_PART &&
			    ns <= ROUNDING_NS + length_ns / NEGLIGIBLE_PART)))
			context->self_ns = 0;
	}
}

/*
 * A function's longest call in the window is known only if it is longer than
 * all before it.
 */
static void
drop_earlier_longest(const struct subtraction *work)
{
	const struct mon_profile *earlier = work->earlier;
	struct table functions = {.width = 2};
	uint64_t *records = allocate(earlier->context_count, sizeof(*records));
	uint32_t number;

	for (size_t i = 0; i < earlier->context_count; i++) {
		const struct mon_context *context = &earlier->contexts[i];

		table_add(&functions,
		    (uint64_t[]){work->images[context->place.image],
			context->place.address},
		    &number);
		if (context->longest_ns > records[number])
			records[number] = context->longest_ns;
	}
	for (size_t i = 0; i < work->later->context_count; i++) {
		struct mon_context *context = &work->later->contexts[i];

		if (table_find(&functions,
			(uint64_t[]){
			    context->place.image, context->place.address},
			&number) &&
		    less(context->longest_ns,
			context->longest_ns / DRIFT_PART) <= records[number])
			context->longest_ns = 0;
	}
	table_free(&functions);
	free(records);
}

static void
drop_empty_counts(struct mon_profile *mon)
{
	uint32_t *numbers = allocate(mon->context_count + 1, sizeof(*numbers));
	size_t count = 0;

	for (size_t i = mon->context_count; i > 0; i--) {
		const struct mon_context *context = &mon->contexts[i - 1];

		if (context->count > 0 || context->self_ns > 0 ||
		    numbers[i] > 0)
			numbers[i] = numbers[context->parent] = 1;
	}
	numbers[0] = 0;
	for (size_t i = 0; i < mon->context_count; i++) {
		if (numbers[i + 1] == 0)
			continue;
		mon->contexts[count] = mon->contexts[i];
		mon->contexts[count].parent = numbers[mon->contexts[i].parent];
		numbers[i + 1] = (uint32_t)++count;
	}
	mon->context_count = count;
	count = 0;
	for (size_t i = 0; i < mon->arc_count; i++)
		if (mon->arcs[i].calls > 0)
			mon->arcs[count++] = mon->arcs[i];
	mon->arc_count = count;
	free(numbers);
}

/* Leaves a row only for the threads that were alive in the window. */
static void
drop_ended_threads(const struct subtraction *work)
{
	struct mon_profile *mon = work->later;
	uint32_t *numbers = allocate(mon->thread_count, sizeof(*numbers));
	bool *has_counts = allocate(mon->thread_count, sizeof(*has_counts));
	size_t count = 0;

	for (size_t i = 0; i < work->earlier->thread_count; i++) {
		const struct mon_thread *thread = &work->earlier->threads[i];

		if (work->threads[i] != ANY_THREAD &&
		    (thread->id == 0 ||
			(thread->flags & MON_THREAD_ENDED) != 0))
			mon->threads[work->threads[i]].merged =
			    less(mon->threads[work->threads[i]].merged,
				thread->merged);
	}
	for (size_t i = 0; i < mon->arc_count; i++)
		has_counts[mon->arcs[i].thread] = true;
	for (size_t i = 0; i < mon->context_count; i++)
		has_counts[mon->contexts[i].thread] = true;
	for (size_t i = 0; i < mon->thread_count; i++) {
		struct mon_thread thread = mon->threads[i];

		if (thread.merged == 0 && !has_counts[i])
			continue;
		thread.merged += thread.merged == 0;
		numbers[i] = (uint32_t)count;
		mon->threads[count++] = thread;
	}
	mon->thread_count = count;
	for (size_t i = 0; i < mon->arc_count; i++)
		mon->arcs[i].thread = numbers[mon->arcs[i].thread];
	for (size_t i = 0; i < mon->context_count; i++)
		mon->contexts[i].thread = numbers[mon->contexts[i].thread];
	free(has_counts);
	free(numbers);
}

bool
is_running_total(enum mon_fact fact)
{
	return fact >= MON_CPU_NS && fact != MON_RUNS && fact != MON_JOB &&
	    fact != MON_UNSAMPLED_THREADS && fact != MON_SLOW_THREADS &&
	    fact != MON_UNCOUNTED_IMAGES;
}

/*
 * The first process learns of its children's calls only when it next runs, so
 * the number may grow for children that are older than the window.
 */
static void
subtract_facts(uint64_t *run, const uint64_t *earlier)
{
	for (enum mon_fact fact = 0; fact < MON_FACTS; fact++)
		if (is_running_total(fact))
			run[fact] = less(run[fact], earlier[fact]);
	if (run[MON_CALLING_CHILDREN] > run[MON_CHILDREN])
		run[MON_CALLING_CHILDREN] = run[MON_CHILDREN];
}

bool
subtract_reading(struct input *later, const struct input *earlier)
{
	struct mon_profile *mon = &later->profile.mon;
	struct subtraction work = {
	    mon, &earlier->profile.mon, .paths.width = 4, .debtors.width = 3};
	struct mon_context *whole =
	    copy_with_room(mon->contexts, mon->context_count, sizeof(*whole));
	uint64_t unpaid;

	match_images(&work);
	match_threads(&work);
	list_debts(&work);
	undo_scaling(mon);
	work.arc_paths = number_arcs(&work, mon, NULL);
	work.context_paths = number_contexts(&work, mon, NULL);
	pay_debts(&work, OWN_THREAD);
	pool_debts(&work);
	pay_debts(&work, SHARED_ROW);
	pay_debts(&work, EVERY_ROW);
	unpaid = count_unpaid_calls(&work);

	drop_residues(mon, whole, less(later->date_ns, earlier->date_ns));
	drop_earlier_longest(&work);
	drop_empty_counts(mon);
	drop_ended_threads(&work);
	subtract_facts(mon->run, work.earlier->run);
	if (!is_timed(mon) &&
	    !mon_settle(mon, 0, 0, arena_allocator(&later->profile.memory)))
		out_of_memory();

	free(whole);
	free(work.images);
	free(work.threads);
	free(work.debts);
	free(work.arc_paths);
	free(work.context_paths);
	table_free(&work.paths);
	table_free(&work.debtors);
	return unpaid <= mon->run[MON_LOST_CALLS];
}
