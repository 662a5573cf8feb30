#include "stages.h"

static void
find_frames(const struct inputs *inputs, const struct inputs *other,
    const struct options *options, struct stages *stages, struct advice *advice)
{
	stages->memory = (struct arena){0};
	stages->profile = other == NULL ?
	    inputs->profile :
	    comparable_part(inputs, other, &stages->memory, advice);
	list_symbols(
	    &stages->profile, inputs->objects, options, &stages->symbols);
	list_frames(&stages->profile, other == NULL ? NULL : &other->profile,
	    &stages->symbols, options, &stages->frames, advice);
}

void
run_stages(const struct inputs *inputs, const struct options *options,
    struct stages *stages, struct advice *advice)
{
	find_frames(inputs, NULL, options, stages, advice);
	analyse(&stages->frames, options, &stages->report, advice);
}

void
run_comparison(const struct inputs *inputs, const struct inputs *base_inputs,
    const struct options *options, struct stages *stages, struct stages *base,
    struct advice *advice)
{
	find_frames(inputs, base_inputs, options, stages, advice);
	find_frames(base_inputs, inputs, options, base, advice);
	pair_functions(&stages->frames, &base->frames);
	match_inlining(&stages->frames, &base->frames, options);
	analyse(&stages->frames, options, &stages->report, advice);
	analyse(&base->frames, options, &base->report, advice);
	compare_reports(&stages->report, &base->report, options);
}

void
free_stages(struct stages *stages)
{
	free_report(&stages->report);
	free_frames(&stages->frames);
	free_symbols(&stages->symbols);
	arena_free(&stages->memory);
}
