/*
 * Asks addr2line about a file that prof cannot read: one with stabs, with a
 * very large section, or of another format than ELF and PE.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/dwarf/dwarf.h"
#include "symbols/filter.h"
#include "symbols/object.h"

/* "path:line", perhaps with " (discriminator N)"; "?" or 0 for no line. */
static struct source_frame *
parse_frame(const char *name, char *place, struct source_pool *pool)
{
	struct source_frame *frame =
	    arena_allocate(pool->arena, 1, sizeof(*frame));
	char *colon = strrchr(place, ':');
	const unsigned long line =
	    colon == NULL ? 0 : strtoul(colon + 1, NULL, 10);

	frame->function = &pool_function(
	    pool, (struct pooled_function){.function.name = name}, true)
			       ->function;
	if (line > 0 && line <= INT32_MAX && strncmp(place, "??:", 3) != 0) {
		*colon = '\0';
		frame->file = pool_path(pool, place);
		frame->line = (uint32_t)line;
	}
	return frame;
}

/*
 * Parses addr2line's output.  Each answer begins with its address, so a newline
 * in one path cannot shift the later answers.
 */
static void
take_answers(char *text, size_t count, struct source_pool *pool,
    struct source_answer *answer)
{
	const struct source_frame **link = NULL;
	size_t next = 0;

	for (char *line, *place; (line = take_line(&text)) != NULL;) {
		if (strncmp(line, "0x", 2) == 0 && strchr(line, ':') == NULL) {
			link = next < count ? &answer->frames[next++] : NULL;
		} else if (link != NULL && strncmp(text, "0x", 2) != 0 &&
		    (place = take_line(&text)) != NULL) {
			struct source_frame *frame =
			    parse_frame(line, place, pool);

			*link = frame;
			link = &frame->outer;
		}
	}
}

bool
answer_from_addr2line(const struct source_query *query,
    struct source_pool *pool, struct source_answer *answer, struct refusal *why)
{
	const char *const arguments[] = {"addr2line", "--addresses",
	    "--functions", "--inlines",
	    arena_printf(pool->arena, "--exe=%s", query->object->debug_path),
	    NULL};
	FILE *input;
	struct mon_bytes output;

	if (query->count == 0)
		return true;
	input = open_filter(arguments[0], why);
	for (size_t i = 0; input != NULL && i < query->count; i++)
		fprintf(input, "%" PRIx64 "\n", query->addresses[i]);
	if (input == NULL || !run_filter(arguments, input, &output, why))
		return refuse(why, "%s: no lines: %s",
		    query->object->debug_path, why == NULL ? "" : why->text);
	take_answers((char *)output.data, query->count, pool, answer);
	free(output.data);
	return true;
}
