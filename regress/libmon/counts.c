/* Counts that are hard to get right, in one thread. */
#include "scenario.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "format/live.h"

enum {
	TELLTALE = 12345
};

static void
leaf(void)
{
}

static void
call_leaf(long times)
{
	REPEAT (times)
		leaf();
}

static void
burn(void)
{
	spin(100);
}

static int
fibonacci(int n)
{
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static void
recursion(void)
{
	CHECK(fibonacci(24) == 46368);
}

static struct mon_live_header *
map_live_file(void)
{
	const int file = open("mon.out.live", O_RDWR);
	struct stat status;
	void *live;

	CHECK(file >= 0 && fstat(file, &status) == 0);
	live = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
	    MAP_SHARED, file, 0);
	CHECK(live != MAP_FAILED);
	return live;
}

/* The counter that stands at TELLTALE, and the place that took most time. */
static struct {
	uint64_t *calls;
	struct mon_live_node *hottest;
} found;

static void
search_arcs(struct mon_live_arcs *arcs, const void *end)
{
	for (struct mon_live_cell *cell = arcs->cells;
	     (const void *)(cell + 1) <= end; cell++)
		if (cell->calls == TELLTALE)
			found.calls = &cell->calls;
}

static void
search_area(struct mon_live_area *area, const void *end)
{
	for (uint64_t *word = (uint64_t *)(area->claims + area->claim_count);
	     (const void *)word < end; word++)
		if (*word == TELLTALE)
			found.calls = word;
}

static void
search_nodes(struct mon_live_nodes *nodes, const void *end)
{
	for (struct mon_live_node *node = nodes->nodes;
	     (const void *)(node + 1) <= end; node++) {
		const uint64_t kind = node->kind & MON_LIVE_KIND_MASK;

		if (kind == MON_ENTRY && node->count == TELLTALE)
			found.calls = &node->count;
		if (kind == MON_PC &&
		    (found.hottest == NULL || node->time > found.hottest->time))
			found.hottest = node;
	}
}

static void
search(struct mon_live_header *live)
{
	char *at = (char *)(live + 1);

	while (at < (char *)live + live->used) {
		struct mon_live_chunk *chunk = (void *)at;

		at += chunk->size;
		if (chunk->type == MON_LIVE_ARCS)
			search_arcs((void *)chunk, at);
		if (chunk->type == MON_LIVE_AREA)
			search_area((void *)chunk, at);
		if (chunk->type == MON_LIVE_NODES)
			search_nodes((void *)chunk, at);
	}
}

/* Winds the counter on, so that the hook carries it past 32 bits. */
static void
billions(void)
{
	for (int round = 0; round < 2; round++) {
		call_leaf(round == 0 ? TELLTALE : 2000);
		if (round == 0) {
			search(map_live_file());
			CHECK(found.calls != NULL);
			*found.calls = (UINT64_C(1) << 32) - 1000;
		}
	}
}

/* An orderly stop would believe the process's clock, so there is none. */
static void
minutes(void)
{
	const uint64_t skipped_ns = UINT64_C(700000000000);
	struct mon_live_header *live = NULL;

	for (int round = 0; round < 2; round++) {
		burn();
		if (round == 0) {
			live = map_live_file();
			search(live);
			CHECK(found.hottest != NULL);
			found.hottest->time += skipped_ns;
		}
	}
	live->run[MON_CPU_NS] += skipped_ns;
	syscall(SYS_exit_group, 0);
}

MAIN(SCENARIO(recursion), SCENARIO(billions), SCENARIO(minutes))
