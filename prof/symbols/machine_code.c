#include "symbols/machine_code.h"

#include <string.h>

#include "format/support.h"

static bool
is_x86(const struct object *object)
{
	return object->machine == MACHINE_I386 ||
	    object->machine == MACHINE_X86_64;
}

static uint32_t
load_le(const uint8_t *code, size_t size)
{
	return (uint32_t)mon_load(code, size, false);
}

static uint64_t
sign_extend(uint64_t value, unsigned bits)
{
	const uint64_t sign = UINT64_C(1) << (bits - 1);

	return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* Direct, or 0xff and a byte that says "call" and how long the operand is. */
static bool
ends_with_x86_call(const uint8_t *end)
{
	for (int length = 2; length <= 7; length++) {
		const uint8_t *call = end - length;
		const int mode = call[1] >> 6, base = call[1] & 7;
		const bool has_index = mode != 3 && base == 4 && length > 2;
		const bool is_absolute =
		    mode == 0 && (has_index ? call[2] & 7 : base) == 5;

		if (call[0] == 0xff && (call[1] >> 3 & 7) == 2 &&
		    length ==
			2 + has_index + (mode == 1) +
			    4 * (mode == 2 || is_absolute))
			return true;
	}
	return end[-5] == 0xe8;
}

/* bl and blx.  Not every hook keeps the mark of Thumb code, so try both. */
static bool
ends_with_arm_call(const uint8_t *end, uint64_t address)
{
	const uint32_t word = load_le(end - 4, 4);

	if ((word & 0xc000f800) == 0xc000f000 ||
	    (word >> 16 & 0xff87) == 0x4780)
		return true;
	return address % 4 == 0 &&
	    ((word >> 24 & 0x0f) == 0x0b || word >> 25 == 0x7d ||
		(word & 0x0ffffff0) == 0x012fff30);
}

/* jal or jalr that sets ra, and their compressed forms. */
static bool
ends_with_riscv_call(const uint8_t *end)
{
	const uint32_t word = load_le(end - 4, 4);

	return (word & 0xff7) == 0xe7 || (word >> 16 & 0xf07f) == 0x9002 ||
	    (word >> 16 & 0xe003) == 0x2001;
}

/* On big-endian ARM, code may have either byte order. */
bool
knows_calls(const struct object *object)
{
	return is_x86(object) || object->machine == MACHINE_AARCH64 ||
	    object->machine == MACHINE_RISCV ||
	    object->machine == MACHINE_PPC64 ||
	    object->machine == MACHINE_S390 ||
	    (object->machine == MACHINE_ARM && !object->layout->big_endian);
}

bool
may_end_with_call(const struct object *object, const uint8_t code[LONGEST_CALL],
    uint64_t address)
{
	const uint8_t *end = code + LONGEST_CALL;
	const bool big_endian = object->layout->big_endian;
	uint32_t word = load_le(end - 4, 4);

	switch (object->machine) {
	case MACHINE_I386:
	case MACHINE_X86_64:
		return ends_with_x86_call(end);
	case MACHINE_AARCH64: /* bl, blr */
		return word >> 26 == 0x25 || (word & 0xfffffc1f) == 0xd63f0000;
	case MACHINE_ARM:
		return ends_with_arm_call(end, address);
	case MACHINE_RISCV:
		return ends_with_riscv_call(end);
	case MACHINE_PPC64: /* bl, bctrl */
		word = (uint32_t)mon_load(end - 4, 4, big_endian);
		return (word & 0xfc000001) == 0x48000001 || word == 0x4e800421;
	case MACHINE_S390: /* brasl, basr */
		return (end[-6] == 0xc0 && (end[-5] & 0xf) == 5) ||
		    end[-2] == 0x0d;
	default:
		return true;
	}
}

/* [endbr] [mov $index, %r11d] [bnd] jmp */
static size_t
x86_jump_in_stub(const uint8_t *code)
{
	const size_t at = memcmp(code, "\xf3\x0f\x1e", 3) == 0 ? 4 : 0;

	if (code[at] == 0x41 && code[at + 1] == 0xbb)
		return at + 6;
	return at + (code[at] == 0xf2);
}

uint64_t
pad_of_stub(const struct object *object, const uint8_t code[LONGEST_STUB],
    uint64_t address)
{
	const size_t at = x86_jump_in_stub(code), end = at + 5;

	return object->machine == MACHINE_X86_64 && address % 8 == 0 &&
		code[end] == 0xcc ?
	    target_of_jump(object, code + at, address + end) :
	    0;
}

static uint64_t
x86_slot(const struct object *object, const uint8_t *code, uint64_t address,
    uint64_t got)
{
	const size_t at = x86_jump_in_stub(code);
	uint64_t offset;

	if (code[at] != 0xff)
		return 0;
	offset = sign_extend(load_le(code + at + 2, 4), 32);
	if (object->machine == MACHINE_X86_64)
		return code[at + 1] == 0x25 ? address + at + 6 + offset : 0;
	if (code[at + 1] == 0x25)
		return (uint32_t)offset;
	return code[at + 1] == 0xa3 ? (uint32_t)(got + offset) : 0;
}

/* [bti c] adrp x16, page; ldr x17, [x16, offset] */
static uint64_t
aarch64_slot(const uint8_t *code, uint64_t address)
{
	const size_t at = load_le(code, 4) == 0xd503245f ? 4 : 0;
	const uint64_t adrp = load_le(code + at, 4);
	const uint64_t load = load_le(code + at + 4, 4);
	const uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);

	if ((adrp & 0x9f00001f) != 0x90000010 ||
	    (load & 0xffc003ff) != 0xf9400211)
		return 0;
	return (((address + at) >> 12) + sign_extend(pages, 21)) * 4096 +
	    (load >> 10 & 0xfff) * 8;
}

/* [bx pc; nop] add ip, pc, #a; add ip, ip, #b; ldr pc, [ip, #c]! */
static uint64_t
arm_slot(const uint8_t *code, uint64_t address)
{
	const size_t at = load_le(code, 2) == 0x4778 ? 4 : 0;
	const uint32_t a = load_le(code + at, 4), b = load_le(code + at + 4, 4),
		       c = load_le(code + at + 8, 4);

	if (a >> 8 != 0xe28fc6 || b >> 8 != 0xe28cca || c >> 12 != 0xe5bcf)
		return 0;
	return (uint32_t)(address + at + 8) + ((a & 0xff) << 20) +
	    ((b & 0xff) << 12) + (c & 0xfff);
}

/* auipc t3, high; ld t3, low(t3) */
static uint64_t
riscv_slot(const uint8_t *code, uint64_t address)
{
	const uint32_t high = load_le(code, 4), load = load_le(code + 4, 4);

	if ((high & 0xfff) != 0xe17 || (load & 0xfefff) != 0xe2e03)
		return 0;
	return address + sign_extend(high & 0xfffff000, 32) +
	    sign_extend(load >> 20, 12);
}

uint64_t
slot_of_stub(const struct object *object, const uint8_t code[LONGEST_STUB],
    uint64_t address, uint64_t got)
{
	switch (object->machine) {
	case MACHINE_I386:
	case MACHINE_X86_64:
		return address % 8 == 0 ? x86_slot(object, code, address, got) :
					  0;
	case MACHINE_AARCH64:
		return aarch64_slot(code, address);
	case MACHINE_ARM:
		return arm_slot(code, address);
	case MACHINE_RISCV:
		return riscv_slot(code, address);
	case MACHINE_S390: /* larl %r1, slot */
		return code[0] == 0xc0 && code[1] == 0x10 ?
		    address + 2 * sign_extend(mon_load(code + 2, 4, true), 32) :
		    0;
	default:
		return 0;
	}
}

uint64_t
target_of_jump(const struct object *object, const uint8_t code[5], uint64_t end)
{
	return is_x86(object) && code[0] == 0xe9 ?
	    end + sign_extend(load_le(code + 1, 4), 32) :
	    0;
}
