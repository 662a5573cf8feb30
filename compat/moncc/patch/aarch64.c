/* Finds and fills in the pads of AArch64. */
#include "found.h"

enum {
	EM_AARCH64 = 183,
	WORD = 4, /* bytes in an instruction */
	HALF = 16 /* bits in the operand of movn or movk */
};

/* The field of an instruction that the link sets. */
struct field {
	unsigned shift, width;
};

static const struct field last_bit = {10, 6}, half_word = {5, HALF};

static uint8_t *
word_at(const struct pad *pad, size_t index)
{
	return pad->start.bytes + index * WORD;
}

static uint64_t
address_of(const struct pad *pad, size_t index)
{
	return pad->start.address + index * WORD;
}

static bool
is_a64_pad(const struct section *code, size_t at, struct pad *pad)
{
	if (at % WORD != 0 || at + (size_t)MON_A64_SIZE * WORD > code->size)
		return false;
	pad->start = (struct place){code->bytes + at, code->address + at};
	if (!HOLDS(word_at(pad, MON_A64_COUNTING), MON_A64_COUNTING_CODE) ||
	    mon_load(word_at(pad, MON_A64_CALLEE), WORD, false) !=
		MON_A64_CALLEE_CODE)
		return false;
	pad->entry = pad->start.address;
	pad->callee = address_of(pad, MON_A64_CALLEE);
	pad->slot = address_of(pad, MON_A64_SLOT) +
	    (uint64_t)(int32_t)mon_load(
		word_at(pad, MON_A64_SLOT), WORD, false);
	return true;
}

static void
set_field(uint8_t *word, struct field field, uint64_t value)
{
	const uint64_t mask = ((UINT64_C(1) << field.width) - 1) << field.shift;

	mon_store(word, WORD, false,
	    (mon_load(word, WORD, false) & ~mask) |
		(value << field.shift & mask));
}

static void
fill_a64_pad(const struct found *found, uint32_t number)
{
	const struct pad *pad = &found->pads[number];
	const uint64_t offset = first_count(&found->table, number);

	set_field(word_at(pad, MON_A64_HASH), last_bit,
	    (uint64_t)__builtin_popcount(found->table.hash_mask) - 1);
	set_field(word_at(pad, MON_A64_OFFSET), half_word, ~offset);
	set_field(word_at(pad, MON_A64_OFFSET + 1), half_word, offset >> HALF);
	mon_store(word_at(pad, MON_A64_TABLE), WORD, false,
	    found->table_address - address_of(pad, MON_A64_TABLE));
}

const struct cpu aarch64 = {EM_AARCH64, is_a64_pad, NULL, fill_a64_pad, NULL};
