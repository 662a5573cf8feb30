/* Tells the kinds of profile apart, and reads those that libmon writes. */
#include <stdlib.h>
#include <string.h>

#include "format/live.h"
#include "format/support.h"
#include "input/input.h"
#include "input/perf_map.h"
#include "system/system.h"

enum {
	MOST_PROMISED_BUCKETS = 1 << 24,
	NOTABLE_NS = 100000000
};

static bool
refuse_status(const char *path, enum mon_status status, struct refusal *why)
{
	switch (status) {
	case MON_CUT:
		return refuse(why,
		    "%s: the profile is cut short; copy it again, or "
		    "run the program again",
		    path);
	case MON_TOO_NEW:
		return refuse(why,
		    "%s: written by a later libmon; read it with that "
		    "version's prof",
		    path);
	case MON_NO_MEMORY:
		return refuse(why, "%s: too large for this machine", path);
	default:
		return refuse(why,
		    "%s: the profile is damaged; copy it again, or run "
		    "the program again",
		    path);
	}
}

/* mon_decode has checked that the slots are all there. */
static void
count_slots(struct mon_bytes file, struct profile *profile)
{
	const struct layout *layout = profile->layout;
	const uint8_t *slot = file.data + MON_HEADER_WORDS * layout->word_size;

	profile->slots = load_word(layout, slot - layout->word_size);
	for (; profile->slots_used < profile->slots &&
	     load_count(layout, slot + layout->word_size) != 0;
	     slot += slot_size(layout))
		profile->slots_used++;
}

bool
parse_profile(const char *path, struct mon_bytes file,
    const struct hints *hints, struct mon_waits *waits, struct profile *profile,
    struct refusal *why)
{
	struct mon_profile *mon = &profile->mon;
	struct mon_allocator *memory;
	enum mon_status status;
	bool is_live;

	*profile = (struct profile){.path = path, .origin = FROM_NOTES};
	if (file.size == 0)
		return refuse(
		    why, "%s: the file is empty; run the program again", path);
	memory = arena_allocator(&profile->memory);
	status = mon_gather(file, waits, memory, mon);
	is_live = status != MON_ABSENT;
	if (!is_live)
		status = mon_decode(file, memory, mon);
	if (status == MON_ABSENT)
		return parse_unnoted(file, hints, profile, why);
	if (status != MON_OK)
		return refuse_status(path, status, why);
	if (mon->range_count > MON_LIVE_RANGES ||
	    mon->image_count > MON_LIVE_IMAGES)
		return refuse(why,
		    "%s: has more than prof's limit of %d ranges or %d images",
		    path, MON_LIVE_RANGES, MON_LIVE_IMAGES);
	/* A damaged live file may claim any number, which --sum would make. */
	if (is_live && mon->classic.buckets > MOST_PROMISED_BUCKETS)
		mon->classic.buckets = MOST_PROMISED_BUCKETS;
	profile->layout =
	    layout_of(mon->classic.word_size, mon->classic.big_endian);
	if (is_live)
		profile->slots = mon->classic.slots;
	else
		count_slots(file, profile);
	return true;
}

/*
 * Most of a live file may be a hole, so only the part in use is read.  A file
 * that is shorter than its header says is left for mon_gather() to refuse.
 */
static bool
read_used_part(const char *path, struct mon_bytes *file, struct refusal *why)
{
	const size_t header = sizeof(struct mon_live_header);
	FILE *stream =
	    starts_with(path, MON_LIVE_MAGIC) ? open_input(path) : NULL;
	uint64_t used;

	if (stream == NULL)
		return read_file(path, PROFILE_LIMIT, file, why);
	file->data = allocate(header, 1);
	file->size = fread(file->data, 1, header, stream);
	used = mon_live_size(*file);
	if (used > header && used <= file_size(path) && used <= PROFILE_LIMIT) {
		file->data = resize(file->data, (size_t)used, 1);
		file->size += fread(
		    file->data + header, 1, (size_t)used - header, stream);
	}
	fclose(stream);
	return used <= PROFILE_LIMIT || used > file_size(path) ||
	    refuse_size(path, PROFILE_LIMIT, why);
}

/* A live file's clocks stand still while its process is idle. */
static uint64_t
date_of_end(const uint64_t *run, uint64_t otherwise)
{
	const uint64_t least = run[MON_STARTED] + run[MON_WALL_NS];

	if (run[MON_SPAN_NS] != 0)
		return run[MON_STARTED] + run[MON_SPAN_NS];
	return otherwise > least ? otherwise : least;
}

/* The input has its file and a date. */
static bool
parse_input(const char *path, const struct hints *hints, bool adds_waits,
    struct input *input, struct refusal *why)
{
	struct mon_waits waits = {.date_ns = input->date_ns};
	const uint64_t *run = input->profile.mon.run;

	if (!parse_profile(path, input->file, hints, adds_waits ? &waits : NULL,
		&input->profile, why))
		return false;
	input->started_ns = run[MON_STARTED];
	if (!input->is_running)
		input->date_ns = date_of_end(
		    run, mon_is_live(input->file) ? input->date_ns : 0);
	name_generated_code(input, hints->advice);
	if (waits.ownerless_ns >= NOTABLE_NS)
		advise(hints->advice,
		    "%s: %.2f s is in no row: it has passed since a longjmp, "
		    "and no timed function has run in it",
		    path, (double)waits.ownerless_ns / NS_PER_SECOND);
	return true;
}

/* False, with nothing read, unless it is a sound live file that is in use. */
static bool
read_if_running(
    const char *path, const struct hints *hints, struct input *input)
{
	struct live_source source = {
	    .stream =
		starts_with(path, MON_LIVE_MAGIC) ? open_input(path) : NULL};
	uint64_t run[MON_FACTS];
	bool is_read;

	if (source.stream == NULL)
		return false;
	setbuf(source.stream, NULL);
	input->is_running = is_in_use(path) ||
	    (hints->is_for_window && is_live_name(path) &&
		read_live_facts(&source, run) && runs_unlocked(run[MON_PID]));
	is_read = input->is_running &&
	    take_snapshot(&source, &input->file, &input->date_ns);
	fclose(source.stream);
	return is_read;
}

bool
read_input(const char *path, const struct hints *hints, struct input *input,
    struct refusal *why)
{
	memset(input, 0, sizeof(*input));
	if (!read_if_running(path, hints, input)) {
		input->date_ns =
		    input->is_running ? date_ns() : modification_time(path);
		if (!read_used_part(path, &input->file, why))
			return false;
	}
	return parse_input(path, hints,
	    hints->is_for_window || (input->is_running && hints->adds_waits),
	    input, why);
}

bool
read_live_input(const struct live_source *source, const char *path,
    uint64_t ended_ns, struct advice *advice, struct input *input)
{
	*input = (struct input){.is_running = ended_ns == 0};
	if (!take_snapshot(source, &input->file, &input->date_ns))
		return false;
	if (ended_ns != 0)
		input->date_ns = ended_ns;
	return parse_input(
	    path, &(struct hints){.advice = advice}, true, input, NULL);
}

void
free_input(struct input *input)
{
	arena_free(&input->profile.memory);
	free(input->file.data);
	input->file = (struct mon_bytes){0};
}
