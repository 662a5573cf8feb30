/* Takes a whole ELF or PE file through the reader of DWARF. */
#define _POSIX_C_SOURCE 200809L

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"
#include "symbols/dwarf/dwarf.h"

enum {
	ADDRESS_COUNT = 64
};

static void
check_frames(const struct source_frame *frame)
{
	for (; frame != NULL; frame = frame->outer) {
		require((frame->file == NULL) == (frame->line == 0));
		require(frame->function != NULL || frame->outer == NULL);
		require(frame->file == NULL || strlen(frame->file) < SIZE_MAX);
	}
}

static void
look_up(struct dwarf *dwarf)
{
	const struct source_frame *frames[ADDRESS_COUNT];
	uint64_t addresses[ADDRESS_COUNT];
	struct source_answer answer = {.frames = frames};
	struct source_pool pool = new_pool(dwarf->scratch);

	for (size_t i = 0; i < ADDRESS_COUNT; i++)
		addresses[i] = dwarf->code_low + (i % 2 == 0 ? 0 : 0xfff) + i;
	answer_from_dwarf(dwarf,
	    &(struct source_query){NULL, addresses, ADDRESS_COUNT, true}, &pool,
	    &answer);
	for (size_t i = 0; i < ADDRESS_COUNT; i++)
		check_frames(frames[i]);
	free_pool(&pool);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static FILE *file;
	struct arena arena = {0};
	struct dwarf dwarf = {.scratch = &arena};

	if (file == NULL)
		file = tmpfile();
	require(file != NULL && ftruncate(fileno(file), (off_t)size) == 0 &&
	    pwrite(fileno(file), data, size, 0) == (ssize_t)size);
	if (dwarf_load(arena_printf(&arena, "/dev/fd/%d", fileno(file)),
		&dwarf) == DWARF_LOADED)
		look_up(&dwarf);
	arena_free(&arena);
	return 0;
}
