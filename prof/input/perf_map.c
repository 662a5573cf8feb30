#define _XOPEN_SOURCE 700

#include "input/perf_map.h"

#include <sys/stat.h>

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/prefix.h"
#include "format/live.h"
#include "format/support.h"

#define MAP_LIMIT (256 * MEBIBYTE)
#define BLANKS " \t"

enum {
	CODE_SIZE = 2, /* of each function: a return address needs the second */
	SYMBOL_FIELDS = 5,
	LATER_LISTS = 4, /* of a block of saved names; they are about source */
	LONGEST_NUMBER = 10,

	/* In seconds.  A file's time is rounded down, and maps come at exit. */
	EARLIEST_WRITE = 2,
	LATEST_WRITE = 60
};

/* A place in image 0.  They are kept in order of address. */
struct spot {
	uint64_t address; /* for a return address, the byte before it */
	struct mon_place *place;
	const char *name;
	size_t next_unnamed; /* its own index, or one nearer to the next such */
};

struct spots {
	struct spot *items;
	size_t count;
};

/* A line of the map, and the spots that it covers. */
struct line {
	size_t first, end;
	const char *name;
};

static void
add_spot(struct spots *spots, struct mon_place *place, bool is_return)
{
	if (place->image != 0 || place->address == 0)
		return;
	spots->items =
	    make_room(spots->items, spots->count, sizeof(*spots->items));
	spots->items[spots->count++] = (struct spot){
	    .address = place->address - is_return, .place = place};
}

static struct spots
list_spots(struct mon_profile *mon)
{
	struct spots spots = {0};

	for (size_t i = 0; i < mon->arc_count; i++)
		add_spot(&spots, &mon->arcs[i].site, true);
	for (size_t i = 0; i < mon->context_count; i++) {
		struct mon_context *context = &mon->contexts[i];

		add_spot(&spots, &context->place, context->kind == MON_RETURN);
		add_spot(&spots, &context->site, true);
	}
	return spots;
}

static size_t
count_below(struct spots spots, uint64_t address)
{
	return address == 0 ? 0 :
			      count_up_to(&spots.items->address, spots.count,
				  sizeof(*spots.items), address - 1);
}

/* Java writes 0x before its numbers. */
static bool
take_number(char **text, uint64_t *number)
{
	if (!isxdigit((unsigned char)**text))
		return false;
	errno = 0;
	*number = strtoull(*text, text, 16);
	if (errno != 0 || !isblank((unsigned char)**text))
		return false;
	*text += strspn(*text, BLANKS);
	return true;
}

/* The text does not end with a blank, so there is a name after any size. */
static bool
parse_line(char *text, struct spots spots, struct line *line)
{
	uint64_t start, size;

	if (!take_number(&text, &start) || !take_number(&text, &size))
		return false;
	*line = (struct line){count_below(spots, start),
	    count_below(spots, mon_saturating_add(start, size)), text};
	return true;
}

/* Ends the next line with a NUL, and returns it without the blanks around. */
static char *
take_line(struct mon_bytes *text)
{
	char *line = (char *)text->data, *end = line + strcspn(line, "\r\n");
	size_t size = (size_t)(end - line);

	if (size < text->size)
		size += end[0] == '\r' && end[1] == '\n' ? 2 : 1;
	text->data += size;
	text->size -= size;
	while (end > line && strchr(BLANKS, end[-1]) != NULL)
		end--;
	*end = '\0';
	return line + strspn(line, BLANKS);
}

/* Halves the way as it goes, so that overlapping lines cost little. */
static size_t
find_unnamed(struct spots spots, size_t index)
{
	while (index < spots.count && spots.items[index].name != NULL) {
		size_t *next = &spots.items[index].next_unnamed;

		if (*next < spots.count)
			*next = spots.items[*next].next_unnamed;
		index = *next;
	}
	return index;
}

/* The last line for an address wins, as new code may replace old. */
static void
name_spots(struct spots spots, const struct line *lines, size_t count)
{
	for (size_t i = 0; i < spots.count; i++)
		spots.items[i].next_unnamed = i;
	while (count-- > 0)
		for (size_t i = lines[count].first;
		     (i = find_unnamed(spots, i)) < lines[count].end;) {
			spots.items[i].name = lines[count].name;
			spots.items[i].next_unnamed = i + 1;
		}
}

/* Returns the number of the first bad line, or 0.  A title is not one. */
static size_t
read_lines(struct mon_bytes text, struct spots spots)
{
	struct line *lines = NULL, line;
	size_t count = 0, bad = 0;
	bool has_begun = false;

	for (size_t number = 1; text.size > 0; number++) {
		char *words = take_line(&text);

		words += length_of_byte_order_mark(words);
		if (!parse_line(words, spots, &line)) {
			if (bad == 0 && *words != '\0' && *words != '#')
				bad = number;
			continue;
		}
		if (!has_begun)
			bad = 0;
		has_begun = true;
		if (line.first < line.end) {
			lines = make_room(lines, count, sizeof(line));
			lines[count++] = line;
		}
	}
	name_spots(spots, lines, count);
	free(lines);
	return bad;
}

/* Moves the named places, and leaves one spot for each name, in their order. */
static void
move_spots(struct spots *spots, uint32_t image)
{
	struct table functions = {.width = 1};
	const char *name = NULL;
	uint64_t start = 0;
	uint32_t number;

	for (size_t i = 0; i < spots->count; i++) {
		const struct spot spot = spots->items[i];

		if (spot.name == NULL)
			continue;
		if (spot.name != name)
			start = (hash_text(name = spot.name) >> 2) * CODE_SIZE;
		*spot.place = (struct mon_place){image, start + 1};
		if (table_add(&functions, &start, &number))
			spots->items[number] =
			    (struct spot){.address = start, .name = name};
	}
	spots->count = functions.count;
	qsort(spots->items, spots->count, sizeof(*spots->items), compare_keys);
	table_free(&functions);
}

/* A block of saved names, as mon.out(5) specifies, with only symbols in it. */
static struct mon_bytes
encode_functions(struct spots functions, struct arena *arena)
{
	size_t room = BLOCK_HEADER_SIZE + 1 + 2 * LONGEST_NUMBER + LATER_LISTS;
	uint8_t *block, *at;
	uint64_t previous = 0;

	for (size_t i = 0; i < functions.count; i++)
		room += strlen(functions.items[i].name) + 1 +
		    (size_t)SYMBOL_FIELDS * LONGEST_NUMBER;
	block = arena_allocate(arena, room, 1);
	at = block + BLOCK_HEADER_SIZE + 1; /* no flags */
	at += mon_put_leb128(at, functions.count);
	for (size_t i = 0; i < functions.count; i++) {
		const size_t size = strlen(functions.items[i].name) + 1;

		memcpy(at, functions.items[i].name, size);
		at += size;
	}
	at += mon_put_leb128(at, functions.count);
	for (size_t i = 0; i < functions.count; i++) {
		const uint64_t fields[SYMBOL_FIELDS] = {0, i + 1, 0,
		    functions.items[i].address - previous, CODE_SIZE};

		for (size_t j = 0; j < SYMBOL_FIELDS; j++)
			at += mon_put_leb128(at, fields[j]);
		previous = functions.items[i].address;
	}
	at += LATER_LISTS;
	mon_store(block, BLOCK_HEADER_SIZE, false,
	    (uint64_t)(at - block - BLOCK_HEADER_SIZE));
	return (struct mon_bytes){block, (size_t)(at - block)};
}

static void
add_image(struct profile *profile, struct spots functions)
{
	struct mon_profile *mon = &profile->mon;
	struct mon_image *images = arena_allocate(
	    &profile->memory, mon->image_count + 1, sizeof(*images));

	memcpy(images, mon->images, mon->image_count * sizeof(*images));
	images[mon->image_count++] = (struct mon_image){.path = "[generated]",
	    .flags = MON_IMAGE_NO_FILE,
	    .high = INT64_MAX,
	    .names = encode_functions(functions, &profile->memory)};
	mon->images = images;
}

void
apply_perf_map(const char *path, struct mon_bytes text, struct profile *profile,
    struct advice *advice)
{
	struct spots spots = list_spots(&profile->mon);
	size_t bad_line;

	if (spots.count == 0)
		return;
	qsort(spots.items, spots.count, sizeof(*spots.items), compare_keys);
	bad_line = read_lines(text, spots);
	if (bad_line != 0 && find_unnamed(spots, 0) < spots.count)
		advise(advice,
		    "%s: line %zu is not a hexadecimal start and size and then "
		    "a name, so generated code may lack names",
		    path, bad_line);
	move_spots(&spots, (uint32_t)profile->mon.image_count + 1);
	if (spots.count > 0)
		add_image(profile, spots);
	free(spots.items);
}

#ifdef _WIN32
/* Nothing there writes a map. */
void
name_generated_code(struct input *input, struct advice *advice)
{
	(void)input, (void)advice;
}
#else
/* A sum is of no one process, and saved names are final. */
static bool
wants_names(struct mon_profile *mon)
{
	struct spots spots;

	if (mon->run[MON_PID] == 0 || mon->image_count >= MON_LIVE_IMAGES)
		return false;
	for (size_t i = 0; i < mon->image_count; i++)
		if (mon->images[i].names.size > 0 &&
		    (mon->images[i].flags & MON_IMAGE_NO_FILE) == 0)
			return false;
	spots = list_spots(mon);
	free(spots.items);
	return spots.count > 0;
}

/*
 * Anyone may make a file in /tmp, and pids are used again.  The process wrote
 * its profile too, so the owner of that is its user.  NULL if all is well.
 */
static const char *
why_not_trusted(const struct stat *map, const struct input *input)
{
	const double began = (double)input->started_ns / NS_PER_SECOND;
	const double ended = (double)input->date_ns / NS_PER_SECOND;
	struct stat profile;

	if (!S_ISREG(map->st_mode))
		return "it is not a regular file";
	if (stat(input->profile.path, &profile) != 0 ||
	    map->st_uid != profile.st_uid)
		return "its owner is not the user who wrote the profile";
	if ((map->st_mode & S_IWOTH) != 0)
		return "any user may write it";
	if ((double)map->st_mtime + EARLIEST_WRITE < began)
		return "it was last written before the run";
	if ((double)map->st_mtime > ended + LATEST_WRITE && !input->is_running)
		return "it was written after the run";
	return NULL;
}

static bool
read_trusted(FILE *file, const char *path, const struct input *input,
    struct mon_bytes *text, struct refusal *why)
{
	struct stat status;
	const char *fault = fstat(fileno(file), &status) != 0 ?
	    strerror(errno) :
	    why_not_trusted(&status, input);

	if (fault != NULL)
		return refuse(why, "%s: %s", path, fault);
	if ((uint64_t)status.st_size > MAP_LIMIT)
		return refuse_size(path, MAP_LIMIT, why);
	if (!read_stream(file, path, MAP_LIMIT, text, why))
		return false;
	/* The process may be in the middle of a line. */
	while (input->is_running && text->size > 0 &&
	    text->data[text->size - 1] != '\n')
		text->data[--text->size] = '\0';
	return true;
}

void
name_generated_code(struct input *input, struct advice *advice)
{
	struct profile *profile = &input->profile;
	struct mon_bytes text = {0};
	struct refusal why;
	const char *path;
	int descriptor;
	FILE *file;

	if (!wants_names(&profile->mon))
		return;
	path = arena_printf(&profile->memory, "/tmp/perf-%" PRIu64 ".map",
	    profile->mon.run[MON_PID]);
	descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
	if (descriptor < 0 && errno == ENOENT)
		return;
	if (descriptor < 0) {
		set_refusal(&why, "%s: %s", path,
		    errno == ELOOP ? "it is a symbolic link" : strerror(errno));
	} else {
		if ((file = fdopen(descriptor, "rb")) == NULL)
			out_of_memory();
		if (read_trusted(file, path, input, &text, &why))
			apply_perf_map(path, text, profile, advice);
		fclose(file);
	}
	if (text.data == NULL)
		advise(advice, "%s, so generated code has no names", why.text);
	free(text.data);
}
#endif
