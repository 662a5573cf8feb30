/*
 * Profiles two ways to sort, and leaves out the code that makes and checks
 * their data.  The range runs from swap up to, but not including, try_sort.
 */
#include <mon.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	COUNT = 10000,
	ROUNDS = 4,
	FUNCTIONS = 100,
	BUFFER_WORDS = 4096
};

void swap(int *a, int *b);
void selection_sort(int *numbers);
void shell_sort(int *numbers);
void try_sort(void (*sort)(int *));

/* An inlined call would not be counted. */
__attribute__((noinline)) void
swap(int *a, int *b)
{
	int kept = *a;

	*a = *b;
	*b = kept;
}

void
selection_sort(int *numbers)
{
	for (int at = 0; at < COUNT; at++) {
		int least = at;

		for (int other = at + 1; other < COUNT; other++)
			if (numbers[other] < numbers[least])
				least = other;
		swap(&numbers[at], &numbers[least]);
	}
}

void
shell_sort(int *numbers)
{
	for (int gap = COUNT / 2; gap > 0; gap /= 2)
		for (int next = gap; next < COUNT; next++)
			for (int at = next;
			     at >= gap && numbers[at - gap] > numbers[at];
			     at -= gap)
				swap(&numbers[at], &numbers[at - gap]);
}

void
try_sort(void (*sort)(int *))
{
	static int numbers[COUNT];
	unsigned seed = 1;

	for (int at = 0; at < COUNT; at++) {
		seed = seed * 69069 + 1;
		numbers[at] = (int)(seed >> 8);
	}
	sort(numbers);
	for (int at = 1; at < COUNT; at++)
		if (numbers[at - 1] > numbers[at]) {
			fputs("sort: out of order\n", stderr);
			exit(1);
		}
}

int
main(void)
{
	static WORD buffer[BUFFER_WORDS];

	monitor(swap, try_sort, buffer, BUFFER_WORDS, FUNCTIONS);
	for (int round = 0; round < ROUNDS; round++) {
		try_sort(selection_sort);
		try_sort(shell_sort);
	}
	monitor(0);
	return 0;
}
