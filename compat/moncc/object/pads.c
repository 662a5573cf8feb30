/* Makes idle pads of the room that the compiler has left before each hook. */
#include <stdlib.h>
#include <string.h>

#include "../idle_pad.h"
#include "frames.h"
#include "treat.h"

enum {
	JUMP = 0xeb,
	TRAP = 0xcc,
	EMPTY_PREFIX = 0x40,
	OPERAND_SIZE = 4,

	R_X86_64_PLT32 = 4,
	R_X86_64_GOTPCRELX = 41,
	ADDRESS_SIZE = 8,

	/* Room of any other size was asked for in the source. */
	MOST_ROOM = LEAST_ROOM + LONGEST_LEAD
};

struct hook {
	const struct section *code;
	size_t room; /* where that begins; the same as start if there is none */
	size_t start, end;
	uint8_t *relocation;
	uint8_t *pad; /* NULL unless it has become one */
	size_t call_count;
};

struct hooks {
	struct hook *at;
	size_t count;
};

static bool
holds(const struct section *code, size_t at, const char *bytes)
{
	return at <= code->bytes.size &&
	    strlen(bytes) <= code->bytes.size - at &&
	    memcmp(code->bytes.data + at, bytes, strlen(bytes)) == 0;
}

/* Two hooks are equal if either begins within the other's room. */
static int
compare_hooks(const void *left, const void *right)
{
	const struct hook *a = left, *b = right;

	if (a->code != b->code)
		return a->code < b->code ? -1 : 1;
	return (a->room > b->start) - (b->room > a->start);
}

static struct hook *
hook_at(struct hooks hooks, const struct section *code, size_t offset)
{
	const struct hook key = {code, offset, .start = offset};

	return hooks.count == 0 ?
	    NULL :
	    bsearch(&key, hooks.at, hooks.count, sizeof(key), compare_hooks);
}

static void
add_hooks(struct hooks *hooks, const struct elf_object *object,
    const struct section *code)
{
	struct relocation entry;

	for (size_t i = 0; relocation_at(object, code, i, &entry); i++) {
		struct hook hook = {code, .start = entry.offset - 1,
		    .end = entry.offset + OPERAND_SIZE,
		    .relocation = entry.record};

		if (strcmp(entry.symbol.entry.name, HOOK) != 0 ||
		    !holds(code, hook.end, ""))
			continue;
		if (holds(code, hook.start - 1, "\xff\x15"))
			hook.start--;
		else if (!holds(code, hook.start, "\xe8"))
			continue;
		hook.room = hook.start;
		hooks->at = make_room(hooks->at, hooks->count, sizeof(hook));
		hooks->at[hooks->count++] = hook;
	}
}

/* The size of a no-op in any of the forms that assemblers use, or 0. */
static size_t
nop_size(const struct section *code, size_t start)
{
	static const struct {
		const char *start;
		size_t size;
	} nops[] = {{"\x90", 1}, {"\x0f\x1f\x40", 4}, {"\x0f\x1f\x44", 5},
	    {"\x0f\x1f\x80", 7}, {"\x0f\x1f\x84", 8}, {"\x0f\x1f", 3}};
	size_t at = start;

	while (holds(code, at, "\x66") || holds(code, at, "\x2e"))
		at++;
	for (size_t i = 0; i < COUNT_OF(nops); i++)
		if (holds(code, at, nops[i].start) &&
		    holds(code, at + nops[i].size, ""))
			return at + nops[i].size - start;
	return 0;
}

/* Gives room to the hook that follows it.  False if the room is the user's. */
static bool
take_room(struct hooks hooks, const struct section *code, size_t start)
{
	struct hook *hook;
	size_t end = start;

	while ((hook = hook_at(hooks, code, end)) == NULL &&
	    end - start <= MOST_ROOM && nop_size(code, end) > 0)
		end += nop_size(code, end);
	if (end - start < LEAST_ROOM || end - start > MOST_ROOM)
		return false;
	if (hook != NULL) {
		hook->room = start;
		return true;
	}
	/* The function has the attribute no_instrument_function. */
	memset(code->bytes.data + start, TRAP, end - start);
	code->bytes.data[start] = JUMP;
	code->bytes.data[start + 1] = (uint8_t)(end - start - 2);
	return true;
}

/*
 * The compiler's list of rooms keeps only the user's.  gcc 12's would also fail
 * a link, by referring to C++ functions that the linker discards.
 */
static void
take_rooms(
    const struct elf_object *object, struct hooks hooks, struct section *list)
{
	struct relocation entry;
	size_t kept = 0;

	if (list->relocations == NULL ||
	    list->relocations->bytes.size / RELOCATION_SIZE !=
		list->bytes.size / ADDRESS_SIZE)
		return;
	for (size_t i = 0; relocation_at(object, list, i, &entry); i++) {
		uint8_t *place =
		    list->relocations->bytes.data + kept * RELOCATION_SIZE;

		if (entry.symbol.section != NULL &&
		    take_room(hooks, entry.symbol.section, entry.target))
			continue;
		memmove(place, entry.record, RELOCATION_SIZE);
		mon_store(place, ADDRESS_SIZE, false, kept++ * ADDRESS_SIZE);
	}
	list->bytes.size = kept * ADDRESS_SIZE;
	list->relocations->bytes.size = kept * RELOCATION_SIZE;
	list->is_removed = kept == 0;
}

/* -fsplit-stack begins with cmp %fs:0x70, %rsp, or with lea -N(%rsp), %r10. */
static size_t
stack_check_size(const struct hook *hook)
{
	if (!holds(hook->code, hook->end + LONGEST_LEAD, ""))
		return 0;
	if (holds(hook->code, hook->end, "\x64\x48\x3b\x24\x25"))
		return LONGEST_LEAD;
	return holds(hook->code, hook->end, "\x4c\x8d\x94\x24") ||
		holds(hook->code, hook->end, "\x4c\x8d\x9c\x24") ?
	    LONGEST_LEAD - 1 :
	    0;
}

/* Fills what is left of the room.  Returns whether it begins with FRAME_LEAD.
 */
static bool
lead_to_pad(const struct hook *hook, uint8_t *pad)
{
	uint8_t *room = hook->code->bytes.data + hook->room;
	const size_t spare = (size_t)(pad - room);
	const size_t check = spare >= LONGEST_LEAD ? stack_check_size(hook) : 0;
	const size_t frame =
	    check == 0 && spare >= SIZE(FRAME_LEAD) ? SIZE(FRAME_LEAD) : 0;

	pad[IDLE_PAD_LEAD_SIZE] = (uint8_t)check;
	pad[IDLE_PAD_LEAD_DISTANCE] = (uint8_t)spare;
	memset(room, NOP, spare);
	memcpy(room, pad + MON_PAD_SIZE, check);
	memcpy(room, FRAME_LEAD, frame);
	if (check + frame < spare)
		pad[-1] = EMPTY_PREFIX;
	return frame > 0;
}

static void
write_pad(struct hook *hook, struct frame *frame)
{
	const size_t start = hook->end - MON_PAD_SIZE;
	uint8_t *pad = hook->code->bytes.data + start;

	memset(pad, TRAP, MON_PAD_SIZE);
	memcpy(pad, IDLE_PAD_START, SIZE(IDLE_PAD_START));
	memcpy(pad + MON_PAD_SIZE - SIZE(IDLE_PAD_END), IDLE_PAD_END,
	    SIZE(IDLE_PAD_END));
	hook->pad = pad;
	frame->has_pad = true;
	frame->has_frame_lead = lead_to_pad(hook, pad);
	frame->room = hook->room - frame->start;
	frame->pad = start - frame->start;
	mon_store(hook->relocation, ADDRESS_SIZE, false,
	    start + MON_PAD_CALLEE - OPERAND_SIZE);
	hook->relocation[RELOCATION_TYPE_AT] = R_X86_64_GOTPCRELX;
}

/*
 * gcc pushes %r10 around the hook of a nested function, which hides the call
 * site.  The hook keeps every register by itself, so both instructions go.
 */
static void
uncover_site(struct hooks hooks, const struct section *code, size_t start)
{
	static const char push[] = "\x41\x52", nothing[] = "\x66\x90";
	size_t at = start + SIZE(push);
	struct hook *hook;

	if (!holds(code, start, push))
		return;
	while ((hook = hook_at(hooks, code, at)) == NULL && nop_size(code, at))
		at += nop_size(code, at);
	if (hook == NULL || !holds(code, hook->end, "\x41\x5a"))
		return;
	memcpy(code->bytes.data + start, nothing, SIZE(nothing));
	memcpy(code->bytes.data + hook->end, nothing, SIZE(nothing));
	hook->end += SIZE(nothing);
	if (hook->room == start + SIZE(push))
		hook->room = start;
}

static void
pad_function(struct hooks hooks, struct frame *frame)
{
	const size_t room = frame->start +
	    (holds(frame->code, frame->start, LANDING) ? SIZE(LANDING) : 0);
	struct hook *hook;

	uncover_site(hooks, frame->code, room);
	hook = hook_at(hooks, frame->code, room);
	if (hook != NULL && hook->room == room &&
	    hook->start - room >= LEAST_ROOM &&
	    hook->end - frame->start <= frame->stillness)
		write_pad(hook, frame);
}

static struct hook *
hook_before(struct hooks hooks, const struct section *code, size_t offset)
{
	const struct hook key = {code, offset, .start = offset};
	size_t low = 0, high = hooks.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (compare_hooks(&hooks.at[middle], &key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low > 0 && hooks.at[low - 1].code == code ? &hooks.at[low - 1] :
							   NULL;
}

static void
list_calls(struct hooks hooks, const struct elf_object *object,
    const struct section *code)
{
	struct relocation entry;

	for (size_t i = 0; relocation_at(object, code, i, &entry); i++) {
		struct hook *hook = hook_before(hooks, code, entry.offset);
		size_t distance;

		if (hook == NULL || hook->pad == NULL ||
		    hook->call_count == IDLE_PAD_MOST_CALLS ||
		    entry.symbol.section != NULL ||
		    entry.record[RELOCATION_TYPE_AT] != R_X86_64_PLT32)
			continue;
		distance =
		    entry.offset + OPERAND_SIZE - (hook->end - MON_PAD_SIZE);
		if (distance < IDLE_PAD_NO_CALL)
			mon_store(hook->pad + IDLE_PAD_CALLS +
				IDLE_PAD_CALL_SIZE * hook->call_count++,
			    IDLE_PAD_CALL_SIZE, false, distance);
	}
}

void
prepare_pads(struct elf_object *object, bool has_room)
{
	struct hooks hooks = {0};
	struct frames frames;

	for (size_t i = 0; i < object->section_count; i++)
		if (object->sections[i].header.is_code)
			add_hooks(&hooks, object, &object->sections[i]);
	if (hooks.count > 0)
		qsort(hooks.at, hooks.count, sizeof(*hooks.at), compare_hooks);
	for (size_t i = 0; has_room && i < object->section_count; i++)
		if (strcmp(object->sections[i].header.name, ROOMS) == 0)
			take_rooms(object, hooks, &object->sections[i]);
	frames = list_frames(object);
	for (size_t i = 0; i < frames.count; i++)
		pad_function(hooks, &frames.at[i]);
	for (size_t i = 0; i < object->section_count; i++)
		if (object->sections[i].header.is_code)
			list_calls(hooks, object, &object->sections[i]);
	describe_pads(object, frames);
}
