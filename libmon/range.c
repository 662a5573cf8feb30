#include "range.h"
#include "module.h"

#define REORDERED                                                            \
	"; the compiler may have reordered the functions: build with moncc " \
	"-p or -fno-toplevel-reorder"

enum {
	BELOW_ALL_CODE = 4096
};

static struct mon_live_range
range_in(const struct mon_module *module, struct mon_span span)
{
	return (struct mon_live_range){
	    module->number, span.low - module->bias, span.high - module->bias};
}

void
mon_ranges_begin(struct mon_ranges *ranges)
{
	const struct mon_module *program = mon_module_numbered(MON_PROGRAM);

	ranges->count = 0;
	ranges->classic =
	    range_in(program, (struct mon_span){program->low, program->high});
	ranges->hull = (struct mon_span){0, UINTPTR_MAX};
}

/*
 * Old code says "from 2 to etext" or "to sbrk(0)" for the program's own text.
 * Libraries may lie below that text, and in a static PIE the heap does.
 */
static struct mon_span
intended(struct mon_span span)
{
	const struct mon_module *program = mon_module_numbered(MON_PROGRAM);
	const uintptr_t heap_end = mon_os_break();

	if (span.low >= BELOW_ALL_CODE)
		return span;
	if (span.high <= heap_end && span.high > heap_end / 2 &&
	    heap_end < program->low)
		span.high = program->high;
	if (span.high > program->low)
		span.low = program->low;
	return span;
}

static void
add(struct mon_ranges *ranges, const struct mon_module *module,
    struct mon_span code)
{
	struct mon_live_range range = range_in(module, code);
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
	const struct mon_module *module;

	if (span.low > span.high)
		return "the range is reversed (lowpc is above "
		       "highpc)" REORDERED;
	if (span.low == span.high)
		return "the range is empty (lowpc equals highpc)" REORDERED;
	span = intended(span);
	for (uint32_t i = 1; (module = mon_module_numbered(i)) != NULL; i++) {
		struct mon_span code = {
		    span.low > module->low ? span.low : module->low,
		    span.high < module->high ? span.high : module->high};

		if (code.low >= code.high || mon_module_at(code.low) != module)
			continue;
		if (ranges->count == MON_LIVE_RANGES)
			return "there are more than 256 ranges; join some";
		add(ranges, module, code);
	}
	if (ranges->count == before)
		return "the range holds no code; pass the addresses of "
		       "functions, or etext, and not constants" REORDERED;
	return NULL;
}
