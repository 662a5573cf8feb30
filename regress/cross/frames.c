/* Short functions, so that many samples fall in prologues and epilogues. */
#include "../libmon/scenario.h"

#define APART __attribute__((noinline))

static volatile int sink;

static APART int
leaf(int n)
{
	return n + sink;
}

static APART int
with_array(int n)
{
	volatile int room[300];

	room[n % 300] = n;
	return leaf(room[n % 300]) + 1;
}

static APART int
compare(const void *left, const void *right)
{
	return with_array(*(const int *)left) - *(const int *)right;
}

static APART void
sort(void)
{
	int numbers[200];

	for (int i = 0; i < 200; i++)
		numbers[i] = i * 37 % 200;
	qsort(numbers, 200, sizeof(*numbers), compare);
	sink = numbers[0] < 0;
}

int
main(void)
{
	SPEND_WHOLE (400)
		REPEAT (20)
			sort();
	exit(0);
}
