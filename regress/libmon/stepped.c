/* What stepping.c runs: frames of every shape that a compiler makes. */
#define APART __attribute__((noinline))

_Noreturn void finish(void);
void stepped(void);

static volatile int sink;

static APART int
leaf(int n)
{
	return n + sink;
}

static APART int
with_array(int n)
{
	volatile int room[100];

	room[n] = n;
	return leaf(room[n]) + 1;
}

static APART int
with_growing_array(int n)
{
	volatile int room[n + 1];

	room[n] = n;
	return with_array(room[n]) + 1;
}

static APART int
with_early_return(int n)
{
	if (n % 2 == 0)
		return sink;
	return leaf(n) + with_array(n);
}

static APART int
with_tail_call(int n)
{
	return with_array(sink & n);
}

static APART int
with_trap(int n)
{
	if (n < 0)
		finish();
	return leaf(n) * 3;
}

static APART int
recursive(int n)
{
	if (n > 0)
		sink = recursive(n - 1);
	return leaf(n) + 1;
}

static int (*volatile const shapes[])(int) = {leaf, with_array,
    with_growing_array, with_early_return, with_tail_call, with_trap,
    recursive};

static APART int
call_each(int n)
{
	for (unsigned i = 0; i < sizeof(shapes) / sizeof(*shapes); i++)
		sink = shapes[i](n);
	return sink;
}

static APART void
never_return(void)
{
	for (int n = 0;; n++)
		if (call_each(n) != 0 && n == 3)
			finish();
}

void
stepped(void)
{
	void (*volatile const last)(void) = never_return;

	last();
	sink = 0;
}
