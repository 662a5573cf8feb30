/* Finds and fills in the pads of x86-64. */
#include "found.h"

#define EMIT(at, code) (memcpy(at, code, SIZE(code)), (at) += SIZE(code))
#define ENDBR64 "\xf3\x0f\x1e\xfa"

enum {
	EM_X86_64 = 62,
	CALL = 0xe8,
	CALL_SIZE = 5,
	ADDR32 = 0x67, /* a linker pads a call through the GOT with this */
	JUMP = 0xeb,
	JUMP_IF_EQUAL = 0x74,
	JUMP_IF_LESS = 0x7c
};

/* Where the 32-bit operand that ends an instruction leads. */
static uint64_t
target_of(struct place operand)
{
	return operand.address + 4 +
	    (uint64_t)(int32_t)mon_load(operand.bytes, 4, false);
}

static struct place
after(struct place place, size_t offset)
{
	return (struct place){place.bytes + offset, place.address + offset};
}

static bool
is_pad(const struct section *code, size_t at, struct pad *pad)
{
	const struct place start = {code->bytes + at, code->address + at};

	if (at + MON_PAD_SIZE > code->size || start.bytes[0] != JUMP ||
	    !HOLDS(start.bytes + MON_PAD_CALLEE, MON_PAD_CALLEE_CODE) ||
	    !HOLDS(start.bytes + MON_PAD_COUNTING, MON_PAD_COUNTING_CODE))
		return false;
	*pad =
	    (struct pad){start, start.address, start.address + MON_PAD_CALLEE,
		target_of(after(start, MON_PAD_SLOT))};
	if (at >= SIZE(ENDBR64) && HOLDS(start.bytes - SIZE(ENDBR64), ENDBR64))
		pad->entry -= SIZE(ENDBR64);
	return true;
}

static bool
is_site(const struct found *found, const struct section *code, size_t at,
    struct site *site)
{
	const struct place start = {code->bytes + at, code->address + at};
	size_t call = SIZE(MON_PAD_SITE_CODE);

	if (at + call + CALL_SIZE > code->size ||
	    !HOLDS(start.bytes, MON_PAD_SITE_CODE))
		return false;
	call += start.bytes[call] == ADDR32;
	if (at + call + CALL_SIZE > code->size || start.bytes[call] != CALL)
		return false;
	*site = (struct site){start.bytes, start.bytes + call + 1,
	    start.address + call + CALL_SIZE,
	    pad_at(found, target_of(after(start, call + 1)))};
	return site->callee != NULL;
}

static uint8_t *
emit_operand(uint8_t *at, uint64_t value)
{
	mon_store(at, 4, false, value);
	return at + 4;
}

/* A short conditional jump to an offset in the pad. */
static uint8_t *
emit_jump(uint8_t *at, uint8_t opcode, const struct pad *pad, size_t offset)
{
	at[0] = opcode;
	at[1] = (uint8_t)(pad->start.bytes + offset - (at + 2));
	return at + 2;
}

/*
 * Adds the end of the thread's area to the offset in %r11, or calls the hook.
 * A slot of 0 selects %fs:0, which is positive and so leads to the hook.  But a
 * static program runs ifunc resolvers, and perhaps its own memcpy, before it
 * has thread-local storage, so there the slot is tested first.
 */
static uint8_t *
emit_locating(uint8_t *at, const struct found *found, const struct pad *pad)
{
	EMIT(at, "\x4c\x8b\x15"); /* mov slot(%rip), %r10 */
	at = emit_operand(at,
	    pad->slot - pad->start.address -
		(uint64_t)(at + 4 - pad->start.bytes));
	if (found->is_static) {
		EMIT(at, "\x4d\x85\xd2"); /* test %r10, %r10 */
		at = emit_jump(at, JUMP_IF_EQUAL, pad, MON_PAD_HOOK);
	}
	EMIT(at, "\x64\x4d\x2b\x1a"); /* sub %fs:(%r10), %r11 */
	return emit_jump(at, JUMP_IF_LESS, pad, MON_PAD_HOOK);
}

static void
fill_pad(const struct found *found, uint32_t number)
{
	const struct mon_pad_table *table = &found->table;
	const struct pad *pad = &found->pads[number];
	const uint64_t span = table->hash_mask + (uint64_t)MON_PAD_BUCKET_SIZE;
	uint8_t *at = pad->start.bytes;

	EMIT(at, "\x44\x69\x1c\x24"); /* imul $factor, (%rsp), %r11d */
	at = emit_operand(at, MON_PAD_HASH_FACTOR);
	EMIT(at, "\x49\x81\xcb"); /* or $-span, %r11 */
	at = emit_operand(at, -span);
	at = emit_locating(at, found, pad);
	EMIT(at, "\x4c\x8b\x14\x24"); /* mov (%rsp), %r10 */
	EMIT(at, "\x49\x81\xc3");     /* add $first_count, %r11 */
	at = emit_operand(at, span + first_count(table, number));
	EMIT(at, "\x4d\x39\x53\xf8"); /* cmp %r10, -8(%r11) */
	at = emit_jump(at, JUMP_IF_EQUAL, pad, MON_PAD_INCREMENT);
	EMIT(at, "\x49\x83\xc3\x20"); /* add $32, %r11 */
	EMIT(at, "\x4d\x39\x53\xf8"); /* cmp %r10, -8(%r11) */
	at = emit_jump(at, JUMP_IF_EQUAL, pad, MON_PAD_INCREMENT);
	if (found->is_static)
		emit_locating(pad->start.bytes + MON_PAD_GUARDED, found, pad);
	else
		EMIT(at, "\x0f\x1f\x44\x00\x00"); /* nop, up to the hook */
	emit_operand(pad->start.bytes + MON_PAD_TABLE,
	    found->table_address - (pad->start.address + MON_PAD_TABLE + 4));
}

static void
fill_site(const struct found *found, uint32_t number)
{
	const struct site *site = &found->sites[number];
	const uint64_t entry = site->callee->start.address +
	    (found->is_static ? MON_PAD_GUARDED : MON_PAD_DIRECT);
	uint8_t *at = site->pad;

	EMIT(at, "\x49\xc7\xc3"); /* mov $offset, %r11 */
	emit_operand(
	    at, number * sizeof(uint64_t) - mon_pad_counts_size(&found->table));
	emit_operand(site->operand, entry - site->return_address);
}

const struct cpu x86_64 = {EM_X86_64, is_pad, is_site, fill_pad, fill_site};
