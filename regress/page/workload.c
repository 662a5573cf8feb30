/* Two threads, mutual recursion, and a function inlined in one place. */
#include <pthread.h>

#include "../spend.h"

#define NOT_INLINED __attribute__((noinline))

static _Thread_local volatile unsigned sink;

static inline __attribute__((always_inline)) void
churn(void)
{
	for (unsigned i = 0; i < 100000; i++)
		sink += i;
}

static void (*volatile churn_by_pointer)(void) = churn;

static void descend(unsigned depth);

static NOT_INLINED void
climb_down(unsigned depth)
{
	churn_by_pointer();
	descend(depth);
	sink++;
}

static NOT_INLINED void
descend(unsigned depth)
{
	churn();
	if (depth > 0)
		climb_down(depth - 1);
	sink++;
}

static void *
work(void *unused)
{
	struct budget budget = whole_budget(300);

	while (lasts(&budget))
		descend(3);
	return unused;
}

int
main(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, work, NULL) != 0)
		return 1;
	work(NULL);
	return pthread_join(thread, NULL);
}
