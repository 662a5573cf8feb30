/*
 * Makes a mon.out with notes, on standard output, from lines on standard input:
 *
 *	shape WORD-SIZE BIG-ENDIAN IMAGE LOW HIGH
 *	image PATH HEX-ID|- FLAGS
 *	names HEX			saved names of the last image
 *	range IMAGE LOW HIGH
 *	thread ID MERGED NAME
 *	fact NAME|NUMBER VALUE
 *	arc THREAD SITE-IMAGE SITE IMAGE CALLEE CALLS
 *	pc|return|hook|gap|entry PARENT THREAD IMAGE ADDRESS COUNT MICROSECONDS
 *	waits BLOCKED QUEUED		in microseconds, of the last context
 *	longest MICROSECONDS		likewise
 *	idle				of the last thread
 *	elided				of the last context
 *	site IMAGE ADDRESS		likewise
 *
 * Images and contexts are numbered from 1, and threads from 0.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/profile.h"

enum {
	MOST = 1 << 17,
	LONGEST_WORD = 1024
};

static const char *const facts[] = {"flags", "pid", "parent", "started",
    "asked_hz", "cpu_ns", "wall_ns", "unsampled_ns", "runs", "children",
    "lost_calls", "lost_samples", "cut_stacks", "untimed_threads",
    "slow_threads", "refused_starts", "deep_stacks", "waiting_ns", "in_step_ns",
    "uncounted_images", "coroutine_switches", "vfork_calls", "job",
    "doubtful_ns", "span_ns", "masked_ns", "calling_children", "children_held",
    "left_out", "excess_ns", "unwatched_ns", NULL};
static const char *const kinds[] = {
    "", "pc", "return", "hook", "gap", "entry", NULL};

static struct mon_image images[MOST];
static struct mon_range ranges[MOST];
static struct mon_thread threads[MOST];
static struct mon_arc arcs[MOST];
static struct mon_context contexts[MOST];

_Noreturn static void
die(const char *why)
{
	fprintf(stderr, "make_profile: %s\n", why);
	exit(1);
}

static void *
take(struct mon_allocator *self, size_t size)
{
	(void)self;
	return calloc(1, size);
}

/* NULL at the end of the input. */
static const char *
next_word(void)
{
	static char words[1 << 24];
	static size_t used;
	char *word = words + used;

	if (used + LONGEST_WORD > sizeof(words))
		die("too much input");
	if (scanf("%1000s", word) != 1)
		return NULL;
	used += strlen(word) + 1;
	return word;
}

static const char *
word(void)
{
	const char *next = next_word();

	if (next == NULL)
		die("a line is short");
	return next;
}

static uint64_t
number(void)
{
	const char *text = word();
	char *end;
	uint64_t value = strtoull(text, &end, 0);

	if (*end != '\0')
		die(text);
	return value;
}

static size_t
index_in(const char *const *names, const char *name)
{
	for (size_t i = 0; names[i] != NULL; i++)
		if (strcmp(names[i], name) == 0)
			return i;
	die(name);
}

static size_t
next(size_t *count)
{
	if (*count == MOST)
		die("too many lines");
	return (*count)++;
}

static size_t
read_fact_index(void)
{
	const char *name = word();
	char *end;
	const size_t index = strtoul(name, &end, 10);

	return *end == '\0' && index < MON_FACTS ? index :
						   index_in(facts, name);
}

static void
read_place(struct mon_place *place)
{
	place->image = (uint32_t)number();
	place->address = number();
}

static void
read_range(struct mon_range *range)
{
	range->image = (uint32_t)number();
	range->low = number();
	range->high = number();
}

static void
read_shape(struct mon_classic *classic)
{
	classic->word_size = (uint32_t)number();
	classic->big_endian = number() != 0;
	read_range(&classic->range);
	classic->slots = 600;
	classic->buckets = (classic->range.high - classic->range.low) / 4;
}

static size_t
read_hex(uint8_t *bytes)
{
	size_t size = 0;

	for (const char *hex = word(); strlen(hex) >= 2; hex += 2)
		bytes[size++] =
		    (uint8_t)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
	return size;
}

static void
read_names(const struct mon_profile *profile)
{
	struct mon_bytes *names;

	if (profile->image_count == 0)
		die("no image");
	names = &images[profile->image_count - 1].names;
	if ((names->data = malloc(LONGEST_WORD)) == NULL)
		die("out of memory");
	names->size = read_hex(names->data);
}

static void
read_image(struct mon_image *image, const struct mon_range *code)
{
	image->path = word();
	image->id_size = (uint32_t)read_hex(image->id);
	image->flags = (uint32_t)number();
	image->low = code->low;
	image->high = code->high;
}

static void
read_thread(struct mon_thread *thread)
{
	thread->id = number();
	thread->merged = number();
	thread->name = word();
}

static void
read_arc(struct mon_arc *arc)
{
	arc->thread = (uint32_t)number();
	read_place(&arc->site);
	read_place(&arc->callee);
	arc->calls = number();
}

static void
read_context(struct mon_context *context, const char *kind)
{
	context->kind = (uint8_t)index_in(kinds, kind);
	context->parent = (uint32_t)number();
	context->thread = (uint32_t)number();
	read_place(&context->place);
	context->count = number();
	context->self_ns = number() * 1000;
}

static struct mon_context *
last_context(const struct mon_profile *profile)
{
	if (profile->context_count == 0)
		die("no context");
	return &contexts[profile->context_count - 1];
}

static void
read_line(struct mon_profile *profile, const char *kind)
{
	if (strcmp(kind, "shape") == 0) {
		read_shape(&profile->classic);
	} else if (strcmp(kind, "image") == 0) {
		read_image(&images[next(&profile->image_count)],
		    &profile->classic.range);
	} else if (strcmp(kind, "names") == 0) {
		read_names(profile);
	} else if (strcmp(kind, "range") == 0) {
		read_range(&ranges[next(&profile->range_count)]);
	} else if (strcmp(kind, "thread") == 0) {
		read_thread(&threads[next(&profile->thread_count)]);
	} else if (strcmp(kind, "fact") == 0) {
		uint64_t *fact = &profile->run[read_fact_index()];

		*fact = number();
	} else if (strcmp(kind, "arc") == 0) {
		read_arc(&arcs[next(&profile->arc_count)]);
	} else if (strcmp(kind, "elided") == 0) {
		last_context(profile)->elided = true;
	} else if (strcmp(kind, "waits") == 0) {
		last_context(profile)->blocked_ns = number() * 1000;
		last_context(profile)->queued_ns = number() * 1000;
		profile->run[MON_FLAGS] |= MON_WATCHED;
	} else if (strcmp(kind, "longest") == 0) {
		last_context(profile)->longest_ns = number() * 1000;
		profile->run[MON_FLAGS] |= MON_HAS_LONGEST;
	} else if (strcmp(kind, "idle") == 0 && profile->thread_count > 0) {
		threads[profile->thread_count - 1].flags |= MON_THREAD_IDLE;
	} else if (strcmp(kind, "site") == 0) {
		read_place(&last_context(profile)->site);
	} else {
		read_context(&contexts[next(&profile->context_count)], kind);
	}
}

int
main(void)
{
	struct mon_profile profile = {
	    .run = {[MON_FLAGS] = MON_COMPLETE, [MON_RUNS] = 1},
	    .images = images,
	    .ranges = ranges,
	    .threads = threads,
	    .arcs = arcs,
	    .contexts = contexts};
	struct mon_allocator memory = {take};
	struct mon_bytes file;

	for (const char *kind; (kind = next_word()) != NULL;)
		read_line(&profile, kind);
	if (mon_encode(&profile, &memory, &file) != MON_OK)
		die("cannot encode");
	return fwrite(file.data, 1, file.size, stdout) != file.size;
}
