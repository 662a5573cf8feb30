/* What a port reads of one thread, and all that sample/ knows of it. */
#ifndef MON_SAMPLE_CLOCKS_H
#define MON_SAMPLE_CLOCKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	MON_DEFAULT_HZ = 250,
	MON_SECOND_NS = 1000000000
};

struct mon_clocks {
	uint64_t wall_ns; /* monotonic */
	uint64_t cpu_ns;

	/* Its CPU time as the kernel's tick counts it, and the user part. */
	uint64_t ticked_ns, ticked_user_ns;

	/* Its context switches; 0 unless it has read them itself. */
	uint64_t sleeps, preemptions;
};

/* The last two pairs cost system calls, so a port may wait to be asked. */
enum mon_reading {
	MON_READ_TICKED = 1,
	MON_READ_SWITCHES = 2,
	MON_READ_ALL = MON_READ_TICKED | MON_READ_SWITCHES
};

static inline uint64_t
mon_least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t
mon_excess(uint64_t amount, uint64_t over)
{
	return amount > over ? amount - over : 0;
}

static inline uint64_t
mon_system_ns(const struct mon_clocks *clocks)
{
	return mon_excess(clocks->ticked_ns, clocks->ticked_user_ns);
}

#endif
