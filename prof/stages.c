#include "stages.h"

void
run_stages(const struct inputs *inputs, const struct options *options,
    struct stages *stages, struct advice *advice)
{
	list_symbols(
	    &inputs->profile, inputs->objects, options, &stages->symbols);
	list_frames(&inputs->profile, &stages->symbols, options,
	    &stages->frames, advice);
	analyse(&stages->frames, options, &stages->report, advice);
}

void
free_stages(struct stages *stages)
{
	free_report(&stages->report);
	free_frames(&stages->frames);
	free_symbols(&stages->symbols);
}
