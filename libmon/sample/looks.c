#include "sample/looks.h"

enum {
	CLOCK_TICK_NS = 15625000,
	AT_REST_NS = 100000000
};

struct mon_looks
mon_looks_begin(const struct mon_clocks *clocks)
{
	struct mon_looks looks = {.ran_at = clocks->wall_ns};

	mon_looks_advance(&looks, clocks);
	mon_looks_write_off(&looks);
	return looks;
}

void
mon_looks_advance(struct mon_looks *looks, const struct mon_clocks *clocks)
{
	looks->elapsed_ns = clocks->wall_ns - looks->looked_at;
	looks->looked_at = clocks->wall_ns;
	if (clocks->cpu_ns <= looks->cpu_ns)
		return;
	looks->cpu_ns = clocks->cpu_ns;
	looks->system_ns = mon_system_ns(clocks);
	looks->ran_at = clocks->wall_ns;
}

bool
mon_looks_find_rest(const struct mon_looks *looks)
{
	return looks->looked_at - looks->ran_at > AT_REST_NS;
}

uint64_t
mon_looks_most_to_charge(const struct mon_looks *looks)
{
	return mon_excess(looks->cpu_ns + CLOCK_TICK_NS, looks->charged_ns);
}

uint64_t
mon_looks_weigh(struct mon_looks *looks, enum mon_activity activity)
{
	uint64_t ns = mon_excess(looks->cpu_ns, looks->charged_ns);

	if (activity == MON_IN_WAIT)
		return 0;
	if (activity == MON_IN_SYSTEM_CALL)
		ns = mon_excess(looks->system_ns, looks->charged_system_ns);
	else if (ns < looks->elapsed_ns)
		ns = looks->elapsed_ns;
	ns = mon_least(ns, mon_looks_most_to_charge(looks));
	looks->charged_ns += ns;
	looks->charged_system_ns = looks->system_ns;
	return ns;
}

void
mon_looks_write_off(struct mon_looks *looks)
{
	looks->charged_ns = looks->cpu_ns;
	looks->charged_system_ns = looks->system_ns;
}
