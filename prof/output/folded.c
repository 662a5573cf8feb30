/* A line for each stack, with its microseconds: "main;parse;scan 4000". */
#include <inttypes.h>

#include "output/output.h"

/* The format has no escape for its separator. */
static void
put_name(const char *name, FILE *to)
{
	for (; *name != '\0'; name++)
		putc(*name == ';' ? ':' : *name, to);
}

void
write_folded(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	const struct stack *stacks = report->stacks.items;
	struct arena memory = {0};
	const char **labels = label_stacks(report, &memory);
	uint32_t *path =
	    arena_allocate(&memory, report->stacks.count, sizeof(*path));

	(void)options;
	(void)advice;
	for (uint32_t leaf = 1; leaf < report->stacks.count; leaf++) {
		const uint64_t microseconds =
		    mon_saturating_add(stacks[leaf].self_ns, 500) / 1000;
		size_t depth = 0;

		if (microseconds == 0)
			continue;
		for (uint32_t at = leaf; at != EMPTY_STACK;
		     at = stacks[at].parent)
			path[depth++] = at;
		while (depth-- > 0) {
			put_name(labels[path[depth]], to);
			putc(depth > 0 ? ';' : ' ', to);
		}
		fprintf(to, "%" PRIu64 "\n", microseconds);
	}
	arena_free(&memory);
}
