#include <stdatomic.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "storage/arena.h"
#include "storage/header.h"

/* Each extent doubles the arena. */
enum {
	FIRST_EXTENT_SIZE = MON_OS_FIRST_MAPPING,
	MOST_EXTENTS = 24
};

struct extent {
	uint8_t *data;
	size_t size;
	size_t used;   /* by chunks; padding covers the rest of a full extent */
	size_t offset; /* in the file */
};

struct extents {
	struct extent list[MOST_EXTENTS];
	size_t count;
};

static struct extents current, inherited, abandoned;
static struct mon_text path;
static struct mon_os_file file;
static bool has_file;
static bool in_file; /* every extent is, so new chunks will be */
static volatile bool has_left_file, was_truncated; /* see mon_arena_rescue() */
static size_t committed;			   /* of the last extent */

static struct mon_live_header *
own_header(void)
{
	return (struct mon_live_header *)current.list[0].data;
}

bool
mon_arena_is_open(void)
{
	return current.count > 0;
}

/* The file keeps the chunks that it has, and they go on counting. */
static void
outgrow_file(void)
{
	in_file = false;
	mon_flag_set(MON_PARTIAL, true);
}

static bool
commit(struct extent *extent, size_t end)
{
	end = mon_round_up(end, mon_os_page_size());
	if (!in_file || end <= committed)
		return true;
	if (mon_os_commit(extent->data + committed, end - committed)) {
		committed = end;
		return true;
	}
	if (!mon_os_map_over(
		extent->data + committed, extent->size - committed))
		return false;
	outgrow_file();
	return true;
}

static void
map_extent(void *argument)
{
	struct extent *extent = argument;

	extent->data = mon_os_map_file(path.data, &file, extent->offset,
	    extent->size, (struct mon_bytes){0});
}

/* Every chunk leaves room, committed, for the padding that may follow it. */
static bool
add_extent(size_t least)
{
	struct extent *last = &current.list[current.count - 1];
	struct extent next = {.offset = last->offset + last->size};

	next.size = mon_round_up(
	    least > next.offset ? least : next.offset, FIRST_EXTENT_SIZE);
	if (current.count == MOST_EXTENTS || next.size > SIZE_MAX - next.offset)
		return false;
	if (in_file)
		next.data = mon_os_map_further(
		    &file, last->data + last->size, next.offset, next.size);
	if (in_file && next.data == NULL)
		mon_os_with_files(map_extent, &next);
	if (next.data == NULL) {
		if ((next.data = mon_os_map(next.size)) == NULL)
			return false;
		if (in_file)
			outgrow_file();
	}
	*(struct mon_live_chunk *)(last->data + last->used) =
	    (struct mon_live_chunk){MON_LIVE_PADDING, last->size - last->used};
	last[1] = next;
	atomic_signal_fence(memory_order_release);
	current.count++;
	committed = 0;
	return true;
}

void *
mon_arena_take(enum mon_live_type type, size_t size)
{
	struct extent *extent = &current.list[current.count - 1];
	struct mon_live_chunk *chunk;
	size_t room;

	size = mon_round_up(size, MON_LIVE_ALIGN);
	room = size + MON_LIVE_ALIGN;
	if (room > extent->size - extent->used) {
		if (!add_extent(room))
			return NULL;
		extent++;
	}
	if (!commit(extent, extent->used + room))
		return NULL;
	chunk = (struct mon_live_chunk *)(extent->data + extent->used);
	*chunk = (struct mon_live_chunk){type, size};
	extent->used += size;
	return chunk;
}

void
mon_arena_publish(void)
{
	const struct extent *last = &current.list[current.count - 1];

	atomic_thread_fence(memory_order_release);
	if (in_file)
		own_header()->used = last->offset + last->used;
}

bool
mon_arena_open(void)
{
	uint8_t *data = was_truncated ? NULL : mon_os_map(FIRST_EXTENT_SIZE);

	inherited = current;
	current.count = 0;
	has_file = in_file = has_left_file = false;
	mon_header_place((struct mon_live_header *)data);
	if (data == NULL)
		return false;
	current.list[current.count++] = (struct extent){
	    data, FIRST_EXTENT_SIZE, sizeof(struct mon_live_header), 0};
	return true;
}

void
mon_arena_abandon(void)
{
	current.count = 0;
	mon_header_place(NULL);
}

/*
 * A signal handler may have forked in the middle of a hook, which will yet
 * touch the parent's tables; so those addresses stay mapped for a generation.
 */
void
mon_arena_drop_inherited(void)
{
	for (size_t i = 0; i < abandoned.count; i++)
		mon_os_unmap(abandoned.list[i].data, abandoned.list[i].size);
	abandoned = inherited;
	for (size_t i = 0; i < abandoned.count; i++)
		mon_os_map_over(abandoned.list[i].data, abandoned.list[i].size);
}

static struct mon_bytes
contents_of(const struct extent *extent)
{
	return (struct mon_bytes){extent->data,
	    mon_round_up(extent->used + MON_LIVE_ALIGN, mon_os_page_size())};
}

enum mon_os_outcome
mon_arena_go_live(const char *new_path)
{
	const enum mon_os_outcome outcome = mon_os_create(new_path, &file);

	if (outcome != MON_OS_DONE)
		return outcome;
	mon_text_set(&path, new_path);
	mon_flag_set(MON_PARTIAL, false);
	has_file = in_file = true;
	has_left_file = false;
	mon_arena_publish();
	for (size_t i = 0; i < current.count; i++) {
		const struct extent *extent = &current.list[i];

		if (mon_os_map_file(path.data, &file, extent->offset,
			extent->size, contents_of(extent)) == NULL) {
			in_file = false;
			mon_arena_remove_file();
			break;
		}
		committed = contents_of(extent).size;
	}
	return MON_OS_DONE;
}

void
mon_arena_remove_file(void)
{
	struct extent *last = &current.list[current.count - 1];

	for (size_t i = 0; has_file && i < current.count; i++)
		mon_os_let_go(
		    contents_of(&current.list[i]), current.list[i].size);
	if (has_file && !mon_os_remove(path.data, &file))
		return;
	/* New chunks must not need disk space any more. */
	if (in_file && committed < last->size)
		mon_os_map_over(last->data + committed, last->size - committed);
	has_file = in_file = false;
}

enum mon_status
mon_arena_gather(struct mon_allocator *memory, struct mon_profile *profile)
{
	struct mon_live_header *header = memory->take(memory, sizeof(*header));
	struct mon_bytes parts[1 + MOST_EXTENTS];
	enum mon_status status;

	if (header == NULL)
		return MON_NO_MEMORY;
	if (has_left_file)
		outgrow_file();
	/* The file's own header may describe less than memory holds. */
	*header = *own_header();
	header->run[MON_FLAGS] &= ~(uint64_t)MON_PARTIAL;
	header->used = 0;
	parts[0] = (struct mon_bytes){(uint8_t *)header, sizeof(*header)};
	for (size_t i = 0; i < current.count; i++) {
		const struct extent *extent = &current.list[i];
		size_t skipped = i == 0 ? sizeof(*header) : 0;

		parts[i + 1] = (struct mon_bytes){
		    extent->data + skipped, extent->used - skipped};
		header->used += extent->used;
	}
	status = mon_gather_packed(parts, current.count + 1, memory, profile);
	return was_truncated ? MON_CUT : status;
}

const char *
mon_arena_file(void)
{
	return has_file ? path.data : NULL;
}

bool
mon_arena_is_in_file(void)
{
	return in_file;
}

static bool
holds(const struct extents *extents, uintptr_t address)
{
	for (size_t i = 0; i < extents->count; i++)
		if (address - (uintptr_t)extents->list[i].data <
		    extents->list[i].size)
			return true;
	return false;
}

/* A page that the disk has no room to rewrite can still be read. */
bool
mon_arena_rescue(uintptr_t address)
{
	const size_t size = mon_os_page_size();
	void *page = (void *)(address & ~(size - 1)), *copy = NULL;
	bool is_rescued;

	if (!holds(&current, address) && !holds(&inherited, address))
		return false;
	if (mon_os_readable(address) && (copy = mon_os_map(size)) != NULL)
		memcpy(copy, page, size);
	has_left_file = true;
	if (copy == NULL)
		was_truncated = true;
	is_rescued = mon_os_map_over(page, size);
	if (is_rescued && copy != NULL)
		memcpy(page, copy, size);
	if (copy != NULL)
		mon_os_unmap(copy, size);
	return is_rescued;
}
