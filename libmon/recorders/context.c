#include <stdatomic.h>

#include "os/memory.h"
#include "recorders/context.h"
#include "recorders/recorder.h"
#include "storage/arena.h"
#include "storage/header.h"
#include "unwind/frames.h"

enum {
	CHUNK_NODES = 255,
	MOST_CHUNKS = 32 * 1024,
	CROWDED_NODES = 256 * 1024,
	FIRST_INDEX_SIZE = 128,
	LEAST_GIVEN_BACK = 128 * 1024,
	KIND_BITS = MON_LIVE_KIND_MASK | MON_LIVE_ELIDED
};

static struct mon_live_nodes *chunks[MOST_CHUNKS];
static uint32_t node_count;
static uint32_t chunk_count; /* may be more than the nodes need */
static uint32_t old_count;   /* of nodes that earlier recordings made */

static struct mon_live_node *
numbered(uint32_t number)
{
	number--;
	return &chunks[number / CHUNK_NODES]->nodes[number % CHUNK_NODES];
}

struct mon_live_node *
mon_context_parent(const struct mon_live_node *node)
{
	uint32_t parent = (uint32_t)node->links;

	return parent == 0 ? NULL : numbered(parent);
}

struct mon_call
mon_context_call(const struct mon_live_node *node)
{
	return (struct mon_call){(uintptr_t)node->site,
	    (uintptr_t)(node->address & ~MON_LIVE_RETIRED), node->images,
	    (node->address & MON_LIVE_RETIRED) == 0};
}

/* Finds a node's place in the index, or else the empty one that it needs. */
static struct mon_live_node **
probe(struct mon_index *index, uint64_t links, uint32_t kind,
    struct mon_call call)
{
	size_t i = mon_index_start(index, links, call.site, call.callee);
	const struct mon_live_node *node;

	while ((node = index->nodes[i]) != NULL &&
	    ((node->address & ~MON_LIVE_RETIRED) != call.callee ||
		node->site != call.site || node->links != links ||
		node->images != call.images ||
		(node->kind & KIND_BITS) != kind))
		i = (i + 1) & index->mask;
	return &index->nodes[i];
}

static void
enter_in(struct mon_index *index, struct mon_live_node *node)
{
	struct mon_call call = mon_context_call(node);
	size_t i = mon_index_start(index, node->links, call.site, call.callee);

	while (index->nodes[i] != NULL)
		i = (i + 1) & index->mask;
	index->nodes[i] = node;
	index->filled++;
}

/*
 * An interrupted hook may still be reading an outgrown index, so it stays
 * mapped.  But zeros will do: the hook then misses, and looks again.
 */
static void
give_back(const struct mon_index *index)
{
	const uintptr_t page = mon_os_page_size();
	const uintptr_t low =
	    ((uintptr_t)index->nodes + page - 1) / page * page;
	const uintptr_t high =
	    (uintptr_t)&index->nodes[index->mask] / page * page;

	if (low + LEAST_GIVEN_BACK <= high)
		mon_os_map_over((void *)low, high - low);
}

static bool
make_room_in_index(struct mon_track *track)
{
	const struct mon_index *old = track->index;
	size_t size = old == NULL ? FIRST_INDEX_SIZE : 2 * (old->mask + 1);
	struct mon_index *index;

	if (old != NULL && old->filled < old->mask / 3)
		return true;
	if ((index = mon_keep(sizeof(*index) + size * sizeof(void *))) == NULL)
		return false;
	index->mask = size - 1;
	for (size_t i = 0; old != NULL && i <= old->mask; i++)
		if (old->nodes[i] != NULL)
			enter_in(index, old->nodes[i]);
	track->index = index;
	if (old != NULL)
		give_back(old);
	return true;
}

static struct mon_live_node *
new_node(void)
{
	uint32_t chunk = node_count / CHUNK_NODES;

	if (chunk == chunk_count) {
		if (chunk == MOST_CHUNKS)
			return NULL;
		chunks[chunk] = mon_arena_take(MON_LIVE_NODES,
		    sizeof(struct mon_live_nodes) +
			CHUNK_NODES * sizeof(struct mon_live_node));
		if (chunks[chunk] == NULL)
			return NULL;
		chunk_count++;
		mon_arena_publish();
	}
	return numbered(++node_count);
}

struct mon_live_node *
mon_context_find(struct mon_track *track, const struct mon_live_node *parent,
    uint32_t kind, struct mon_call call)
{
	if (track->index == NULL)
		return NULL;
	return *probe(track->index, mon_child_links(track, parent), kind, call);
}

struct mon_live_node *
mon_context(struct mon_track *track, const struct mon_live_node *parent,
    uint32_t kind, struct mon_call call)
{
	struct mon_live_node *node =
	    mon_context_find(track, parent, kind, call);

	if (node != NULL)
		return node;
	if (!make_room_in_index(track) || (node = new_node()) == NULL)
		return NULL;
	node->address = call.callee;
	node->site = call.site;
	node->images = call.images;
	node->links = mon_child_links(track, parent);
	atomic_thread_fence(memory_order_release);
	node->kind = (uint64_t)node_count << 32 | kind;
	enter_in(track->index, node);
	return node;
}

struct mon_live_node *
mon_context_root(struct mon_track *track, uint32_t kind)
{
	return mon_context(track, NULL, kind, (struct mon_call){0});
}

bool
mon_contexts_crowded(void)
{
	return node_count - old_count >= CROWDED_NODES;
}

/* Makes the timed hooks miss every call that starts or ends in a library. */
static void
retire(void)
{
	if (node_count == 0 || !mon_flag(MON_TIMED))
		return;
	for (uint32_t number = 1; number <= node_count; number++) {
		struct mon_live_node *node = numbered(number);

		if ((node->kind & KIND_BITS) == MON_ENTRY &&
		    mon_involves_library(node->images))
			node->address |= MON_LIVE_RETIRED;
	}
}

static bool
has_timed_threads(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->timing != NULL)
			return true;
	return false;
}

static void
empty_indexes(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next) {
		struct mon_index *index = track->index;

		for (size_t i = 0; index != NULL && i <= index->mask; i++)
			index->nodes[i] = NULL;
		if (index != NULL)
			index->filled = 0;
	}
}

static void
clear_figures(struct mon_live_node *node)
{
	node->count = node->time = 0;
	node->kind &= ~MON_LIVE_LONGEST_BITS;
}

/*
 * Timed calls that are in progress point into the tree, so then its nodes stay.
 * Those of a crowded one may lack their callers, and are not found again.
 */
void
mon_contexts_reset(void)
{
	const bool stays = has_timed_threads();

	if (!stays || mon_contexts_crowded())
		empty_indexes();
	for (uint32_t number = node_count; number > 0; number--)
		if (stays)
			clear_figures(numbered(number));
		else
			*numbered(number) = (struct mon_live_node){0};
	old_count = node_count = stays ? node_count : 0;
}

/* The node of another track that stands for the same stack. */
static struct mon_live_node *
twin_of(const struct mon_live_node *node, struct mon_track *track)
{
	static const struct mon_live_node *path[2 * MON_MOST_FRAMES];
	struct mon_live_node *twin = NULL;
	size_t depth = 0;

	for (; node != NULL && depth < sizeof(path) / sizeof(void *);
	     node = mon_context_parent(node))
		path[depth++] = node;
	while (depth-- > 0) {
		twin = mon_context(track, twin, path[depth]->kind & KIND_BITS,
		    mon_context_call(path[depth]));
		if (twin == NULL)
			break;
	}
	return twin;
}

static void
merge(struct mon_track *from, struct mon_track *to)
{
	const struct mon_index *index = from->index;

	for (size_t i = 0; index != NULL && i <= index->mask; i++) {
		struct mon_live_node *node = index->nodes[i], *twin;

		if (node == NULL || (node->count == 0 && node->time == 0))
			continue;
		if ((twin = twin_of(node, to)) != NULL) {
			twin->count += node->count;
			twin->time += node->time;
			if (mon_live_longest(node->kind) >
			    mon_live_longest(twin->kind))
				twin->kind ^= (twin->kind ^ node->kind) &
				    MON_LIVE_LONGEST_BITS;
		} else if ((node->kind & KIND_BITS) == MON_ENTRY) {
			mon_fact_add(MON_LOST_CALLS, node->count);
		} else {
			mon_fact_add(MON_LOST_SAMPLES, node->count);
		}
		clear_figures(node);
	}
}

static void
forget(void)
{
	node_count = chunk_count = old_count = 0;
}

const struct mon_recorder mon_context_recorder = {
    .process = {[MON_ON_RESET] = mon_contexts_reset,
	[MON_ON_UNLOADING] = retire,
	[MON_ON_FORGET] = forget},
    .merge = merge};
