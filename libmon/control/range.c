#include "control/range.h"
#include "arch.h"
#include "storage/image.h"

#define REORDERED                                                            \
	"; the compiler may have reordered the functions: build with moncc " \
	"-p or -fno-toplevel-reorder"

enum {
	BELOW_ALL_CODE = 4096
};

static struct mon_live_range
range_in(const struct mon_loaded_image *image, struct mon_span span)
{
	return (struct mon_live_range){
	    image->number, span.low - image->bias, span.high - image->bias};
}

void
mon_ranges_begin(struct mon_ranges *ranges)
{
	const struct mon_loaded_image *program =
	    mon_image_numbered(MON_PROGRAM);

	ranges->count = 0;
	ranges->classic =
	    range_in(program, (struct mon_span){program->low, program->high});
	ranges->hull = (struct mon_span){0, UINTPTR_MAX};
}

/* Whether it may be all that an int kept of an address, or be a constant. */
static bool
fits_int(uintptr_t address)
{
	return address == (uint32_t)address ||
	    address == (uintptr_t)(int32_t)address;
}

/* The place in the program that has the same low 32 bits, or the address. */
static uintptr_t
widened(const struct mon_loaded_image *program, uintptr_t address)
{
	const uint32_t offset = (uint32_t)(address - program->low);

	if (address < BELOW_ALL_CODE || !fits_int(address) ||
	    offset > program->high - program->low)
		return address;
	return program->low + offset;
}

/* A static PIE has its heap below its code, and sbrk may be undeclared. */
static bool
is_heap_end(const struct mon_loaded_image *program, uintptr_t address)
{
	const uintptr_t heap_end = mon_os_break();

	if (heap_end == 0)
		return false;
	if (fits_int(address) && (uint32_t)address == (uint32_t)heap_end)
		return true;
	return heap_end < program->low && address <= heap_end &&
	    address > heap_end / 2;
}

/*
 * Old programs began near address 0, so their authors wrote a number such as
 * 2000000 for the end of the code.
 */
static bool
is_constant(const struct mon_loaded_image *program, uintptr_t address)
{
	return address < program->low && address == (uint32_t)address &&
	    mon_image_at(address) == NULL && mon_image_at(address - 1) == NULL;
}

static uintptr_t
at_offset(const struct mon_loaded_image *program, uintptr_t offset)
{
	return offset < program->high - program->low ? program->low + offset :
						       program->high;
}

/*
 * Old code says "from 2 to etext", "to sbrk(0)" or "to 2000000" for the
 * program's own text, and passes addresses through ints.
 */
static struct mon_span
intended(struct mon_span given)
{
	const struct mon_loaded_image *program =
	    mon_image_numbered(MON_PROGRAM);
	const bool is_from_start = given.low < BELOW_ALL_CODE;
	struct mon_span span = {
	    mon_arch_code_address(widened(program, given.low)),
	    mon_arch_code_address(widened(program, given.high))};

	if (is_heap_end(program, given.high) &&
	    (is_from_start || mon_image_at(span.low) == program)) {
		span.high = program->high;
	} else if (is_constant(program, span.high)) {
		span.high = at_offset(program, span.high);
		if (is_constant(program, span.low))
			span.low = at_offset(program, span.low);
	}
	/*
	 * A range from 2 means the program alone, although libraries may lie
	 * between that address and the program's.
	 */
	if (is_from_start && span.high > program->low)
		span.low = program->low;
	return span;
}

bool
mon_is_whole_program(struct mon_span span)
{
	const struct mon_loaded_image *program =
	    mon_image_numbered(MON_PROGRAM);
	const struct mon_span meant = intended(span);

	if (span.low < BELOW_ALL_CODE)
		return meant.low < meant.high && span.low != span.high;
	return meant.low <= program->low && meant.high >= program->high;
}

static void
add(struct mon_ranges *ranges, const struct mon_loaded_image *image,
    struct mon_span code)
{
	struct mon_live_range range = range_in(image, code);
	struct mon_live_range *classic = &ranges->classic;

	if (ranges->count == 0) {
		*classic = range;
		ranges->hull = code;
	}
	if (range.image == classic->image && range.low < classic->low)
		classic->low = range.low;
	if (range.image == classic->image && range.high > classic->high)
		classic->high = range.high;
	if (code.low < ranges->hull.low)
		ranges->hull.low = code.low;
	if (code.high > ranges->hull.high)
		ranges->hull.high = code.high;
	ranges->list[ranges->count++] = range;
}

const char *
mon_ranges_add(struct mon_ranges *ranges, struct mon_span span)
{
	const size_t before = ranges->count;
	const struct mon_loaded_image *image;

	if (span.low == span.high)
		return "the range is empty (lowpc equals highpc)" REORDERED;
	span = intended(span);
	if (span.low > span.high)
		return "the range is reversed (lowpc is above "
		       "highpc)" REORDERED;
	mon_image_at(span.low); /* no scan is made during a dlclose */
	for (uint32_t i = 1; (image = mon_image_numbered(i)) != NULL; i++) {
		struct mon_span code = {
		    span.low > image->low ? span.low : image->low,
		    span.high < image->high ? span.high : image->high};

		if (code.low >= code.high || mon_image_at(code.low) != image)
			continue;
		if (ranges->count == MON_LIVE_RANGES)
			return "there are more than 256 ranges; join some";
		add(ranges, image, code);
	}
	if (ranges->count == before)
		return "the range holds no code; pass the addresses of "
		       "functions, or etext";
	return NULL;
}
