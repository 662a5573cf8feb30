/*
 * Looks addresses up in DWARF or, for what prof cannot read, with addr2line.
 * prof has its own reader because the addr2line of binutils 2.40 is slow, and
 * names wrong files under DWARF 5 and -flto.
 */
#include <errno.h>
#include <string.h>

#include "symbols/dwarf/dwarf.h"
#include "symbols/object.h"
#include "system/system.h"

/*
 * GNU objcopy reads the file of a CPU that it was not built for only when told
 * that it is plain ELF.
 */
static bool
decompress(const char *from, const char *to, const struct layout *layout,
    struct arena *arena)
{
	const char *arguments[] = {"objcopy", "--decompress-debug-sections",
	    real_path(from, arena), to, NULL, NULL};

	if (run_tool(arguments, NULL, NULL))
		return true;
	if (layout == NULL)
		return false;
	arguments[4] = arena_printf(arena, "--input-target=elf%d-%s",
	    layout->word_size == 8 ? 64 : 32,
	    layout->big_endian ? "big" : "little");
	return run_tool(arguments, NULL, NULL);
}

/* DWARF_PACKED is a refusal. */
static enum dwarf_state
load(const char *path, const struct layout *layout, struct dwarf *dwarf,
    struct refusal *why)
{
	enum dwarf_state state = dwarf_load(path, dwarf);
	const char *copy;

	if (state != DWARF_PACKED)
		return state;
	if ((copy = make_private_path(dwarf->scratch)) == NULL) {
		set_refusal(why,
		    "%s: no lines: no temporary file for objcopy: %s", path,
		    strerror(errno));
		return state;
	}
	if (decompress(path, copy, layout, dwarf->scratch))
		state = dwarf_load(copy, dwarf);
	remove_private_path(copy);
	if (state == DWARF_PACKED)
		set_refusal(why,
		    "%s: no lines: objcopy could not decompress the debugging "
		    "information, or is not on PATH; zstd needs binutils 2.40",
		    path);
	return state;
}

static void
load_shared_file(
    const struct object *object, struct dwarf *dwarf, struct advice *advice)
{
	const struct shared_debug_file *file = &object->shared;
	struct dwarf shared = {.scratch = dwarf->scratch};

	if (file->path != NULL &&
	    load(file->path, object->layout, &shared, NULL) == DWARF_LOADED)
		dwarf->shared =
		    arena_copy(dwarf->scratch, &shared, 1, sizeof(shared));
	else if (file->name != NULL)
		advise_once(advice,
		    "%s: inlined functions may be missing, as its shared debug "
		    "file %s %s",
		    object->path, file->name,
		    file->path != NULL ?
			"cannot be read" :
			"is not found; give its directory with --search-path");
}

bool
look_up_source(const struct source_query *query, struct arena *arena,
    struct source_answer *answer, struct advice *advice, struct refusal *why)
{
	const struct object *object = query->object;
	struct arena scratch = {0};
	struct dwarf dwarf = {.scratch = &scratch};
	struct source_pool pool = new_pool(arena);
	const enum dwarf_state state =
	    load(object->debug_path, object->layout, &dwarf, why);
	bool is_whole = false;

	*answer =
	    (struct source_answer){.frames = arena_allocate(arena, query->count,
				       sizeof(struct source_frame *))};
	if (state == DWARF_LOADED) {
		load_shared_file(object, &dwarf, advice);
		answer_from_dwarf(&dwarf, query, &pool, answer);
		if (dwarf.is_split)
			advise_once(advice,
			    "%s: inlined functions are missing, as .dwo files "
			    "are not read; compile without -gsplit-dwarf",
			    object->debug_path);
		is_whole = !dwarf.is_damaged ||
		    refuse(why,
			"%s: the debugging information is damaged, or later "
			"than DWARF 5; lines may be missing",
			object->debug_path);
	} else if (state == DWARF_UNREADABLE) {
		is_whole = answer_from_addr2line(query, &pool, answer, why);
	}
	free_pool(&pool);
	arena_free(&scratch);
	return is_whole;
}
