/*
 * Looks addresses up in DWARF or, for what prof cannot read, with addr2line.
 * prof has its own reader because the addr2line of binutils 2.40 is slow, and
 * names wrong files under DWARF 5 and -flto.
 */
#include "symbols/dwarf/dwarf.h"

bool
look_up_source(const struct source_query *query, struct arena *arena,
    struct source_answer *answer, struct advice *advice, struct refusal *why)
{
	struct arena scratch = {0};
	struct dwarf dwarf = {.scratch = &scratch};
	struct source_pool pool = new_pool(arena);
	bool is_whole;

	*answer =
	    (struct source_answer){.frames = arena_allocate(arena, query->count,
				       sizeof(struct source_frame *))};
	if (dwarf_load(query->path, &dwarf)) {
		answer_from_dwarf(&dwarf, query, &pool, answer);
		if (dwarf.is_split)
			advise(advice,
			    "%s: inlined functions are missing, as .dwo files "
			    "are not read; compile without -gsplit-dwarf",
			    query->path);
		is_whole = !dwarf.is_damaged ||
		    refuse(why,
			"%s: the debugging information is damaged, or later "
			"than DWARF 5; lines may be missing",
			query->path);
	} else {
		is_whole = answer_from_addr2line(query, &pool, answer, why);
	}
	free_pool(&pool);
	arena_free(&scratch);
	return is_whole;
}
