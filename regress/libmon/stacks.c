/* How much of the program's stacks the runtime uses, and their overflow. */
#include "scenario.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>

#define TIMES_4(x) x x x x
#define TIMES_256(x) TIMES_4(TIMES_4(TIMES_4(TIMES_4(x))))
#define APART __attribute__((noinline))

enum {
	PAINT = 0xa5,
	PAINTED = 16 * 1024,
	ALTERNATE = 64 * 1024,
	THREAD_STACK = 256 * 1024
};

/* The plain build has no monitor, but glibc has the rest. */
extern int monitor(void) __attribute__((weak));
extern int moncontrol(int) __attribute__((weak));
extern int monstartup(uintptr_t, uintptr_t) __attribute__((weak));
extern void _mcleanup(void) __attribute__((weak));

static volatile long sink;
static volatile bool is_spinning;
static volatile unsigned char *painted;
static sigjmp_buf escape;

static APART void
leaf(void)
{
	sink++;
}

static APART void
first_calls(void)
{
	TIMES_256(leaf();)
}

/* It calls nothing, so all that touches the stack meanwhile is a sample. */
static APART void
be_sampled(void)
{
	for (is_spinning = true; is_spinning;)
		sink++;
}

/* So another thread watches its clock, and counts ticks as spend.h does. */
static UNHOOKED void *
end_the_spinning(void *ticked_clock)
{
	const clockid_t clock = *(clockid_t *)ticked_clock;

	while (!is_spinning)
		nap(1);
	REPEAT (2 * (long)ENOUGH_TICKS)
		for (const double before = seconds(clock);
		     seconds(clock) == before;)
			nap(1);
	is_spinning = false;
	return NULL;
}

static APART void
control(void)
{
	if (monitor == NULL)
		return;
	moncontrol(0);
	moncontrol(1);
	_mcleanup();
	monstartup(UINTPTR_MAX, 0);
}

static APART UNHOOKED void
paint(void)
{
	volatile unsigned char area[PAINTED];

	for (size_t i = 0; i < PAINTED; i++)
		area[i] = PAINT;
	painted = area; /* NOLINT(clang-analyzer-core.StackAddressEscape) */
}

HELPER long
spoiled(const volatile unsigned char *area, long size)
{
	long clean = 0;

	while (clean < size && area[clean] == PAINT)
		clean++;
	return size - clean;
}

/* The top of the stack is not painted, so the action starts further down. */
static APART UNHOOKED void
call_lower(void (*action)(void))
{
	volatile char step[512];

	step[0] = 0;
	action();
	sink += step[0];
}

static APART UNHOOKED long
depth_of(void (*action)(void))
{
	paint();
	call_lower(action);
	return spoiled(painted, PAINTED);
}

static long depths[6];

static UNHOOKED void *
measure(void *place)
{
	long *depth = place;
	pthread_t watcher;
	clockid_t clock;

	depth[0] = depth_of(first_calls);
	CHECK(pthread_getcpuclockid(pthread_self(), &clock) == 0);
	clock &= ~3; /* the one that moves on a tick */
	CHECK(pthread_create(&watcher, NULL, end_the_spinning, &clock) == 0);
	depth[1] = depth_of(be_sampled);
	CHECK(pthread_join(watcher, NULL) == 0);
	return NULL;
}

static UNHOOKED void
measure_in_handler(int number)
{
	(void)number;
	measure(&depths[4]);
}

HELPER void
handle(int number, void (*handler)(int))
{
	struct sigaction action = {.sa_flags = SA_ONSTACK};

	action.sa_handler = handler;
	CHECK(sigaction(number, &action, NULL) == 0);
}

HELPER void
use_alternate(void *memory, size_t size)
{
	const stack_t stack = {.ss_sp = memory, .ss_size = size};

	CHECK(sigaltstack(&stack, NULL) == 0);
}

/* Prints a name and a depth in bytes on each line. */
static UNHOOKED void
depth(void)
{
	static const char *const names[] = {"main_calls", "main_samples",
	    "thread_calls", "thread_samples", "handler_calls",
	    "handler_samples"};
	static unsigned char alternate[ALTERNATE];
	pthread_t thread;

	printf("control %ld\n", depth_of(control));
	memset(alternate, PAINT, sizeof(alternate));
	use_alternate(alternate, sizeof(alternate));
	measure(&depths[0]);
	printf("idle_alternate %ld\n", spoiled(alternate, ALTERNATE));
	CHECK(pthread_create(&thread, NULL, measure, &depths[2]) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
	handle(SIGUSR1, measure_in_handler);
	CHECK(raise(SIGUSR1) == 0);
	for (size_t i = 0; i < COUNT(names); i++)
		printf("%s %ld\n", names[i], depths[i]);
}

/* Not static, or the compiler takes it that raise() leaves them alone. */
stack_t seen;
uintptr_t handler_frame;

static void
look_around(int number)
{
	const stack_t none = {.ss_flags = SS_DISABLE};

	(void)number;
	handler_frame = (uintptr_t)__builtin_frame_address(0);
	CHECK(sigaltstack(NULL, &seen) == 0);
	CHECK(sigaltstack(&none, NULL) == -1 && errno == EPERM);
}

static void
jump_out(int number)
{
	siglongjmp(escape, number);
}

static APART void
after_jumps(void)
{
	spin(60);
}

/* The stack is above the frame that is jumped to, which a fortified libc
 * checks. */
static APART void
jump_from_handler(void)
{
	sigset_t set;

	handle(SIGUSR1, jump_out);
	for (volatile int keeps_mask = 1; keeps_mask >= 0; keeps_mask--)
		if (sigsetjmp(escape, keeps_mask) == 0)
			CHECK(raise(SIGUSR1) != 0);
	sigemptyset(&set);
	sigaddset(&set, SIGUSR1);
	CHECK(sigprocmask(SIG_UNBLOCK, &set, &set) == 0);
	CHECK(sigismember(&set, SIGUSR1) && !sigismember(&set, SIGURG));
}

/* The program sees its own alternate stack, and no other. */
static void
own_alternate(void)
{
	const stack_t none = {.ss_flags = SS_DISABLE};
	unsigned char alternate[ALTERNATE];
	struct sigaction old;

	CHECK(sigaltstack(NULL, &seen) == 0 && seen.ss_flags == SS_DISABLE);
	use_alternate(alternate, sizeof(alternate));
	CHECK(sigaltstack(NULL, &seen) == 0 && seen.ss_sp == alternate &&
	    seen.ss_size == sizeof(alternate) && seen.ss_flags == 0);
	for (int i = 0; i < 2; i++) {
		const int number = i == 0 ? SIGUSR1 : SIGURG;

		handler_frame = 0;
		handle(number, look_around);
		CHECK(raise(number) == 0);
		CHECK(handler_frame - (uintptr_t)alternate < sizeof(alternate));
		CHECK(seen.ss_sp == alternate && seen.ss_flags == SS_ONSTACK);
		CHECK(sigaction(number, NULL, &old) == 0);
		CHECK(old.sa_handler == look_around);
		CHECK(signal(number, SIG_DFL) == look_around);
	}
	jump_from_handler();
	memset(alternate, PAINT, sizeof(alternate));
	after_jumps();
	CHECK(spoiled(alternate, ALTERNATE) == 0);
	CHECK(sigaltstack(&none, NULL) == 0);
	CHECK(sigaltstack(NULL, &seen) == 0 && seen.ss_flags == SS_DISABLE);
}

static char *stack_end;

/* Calls into the runtime with about so many bytes of the stack left. */
static APART UNHOOKED void
enter_with(size_t room)
{
	const char *here = __builtin_frame_address(0);
	volatile char *filler =
	    __builtin_alloca((size_t)(here - stack_end) - room);

	filler[0] = 0;
	if (room % 32 == 0)
		moncontrol(1);
	else
		first_calls();
	filler[0] = 1;
}

static UNHOOKED void *
overflow_once(void *room)
{
	static char alternate[ALTERNATE];

	use_alternate(alternate, sizeof(alternate));
	if (sigsetjmp(escape, 1) == 0)
		enter_with((size_t)room);
	else
		puts("overflowed");
	return NULL;
}

/* If the lock stayed held, the next thread would hang. */
static void
overflow(void)
{
	char *guard = mmap(NULL, 2 * (size_t)THREAD_STACK, PROT_NONE,
	    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	pthread_attr_t attributes;
	pthread_t thread;

	CHECK(guard != MAP_FAILED);
	stack_end = guard + THREAD_STACK;
	CHECK(mprotect(stack_end, THREAD_STACK, PROT_READ | PROT_WRITE) == 0);
	handle(SIGSEGV, jump_out);
	pthread_attr_init(&attributes);
	CHECK(pthread_attr_setstack(&attributes, stack_end, THREAD_STACK) == 0);
	for (size_t room = 0; room < 4096; room += 48) {
		CHECK(pthread_create(&thread, &attributes, overflow_once,
			  (void *)room) == 0);
		CHECK(pthread_join(thread, NULL) == 0);
	}
}

static void *
stay_in_runtime(void *unused)
{
	/* NOLINTNEXTLINE(cert-pos47-c,concurrency-*) it is what is tested */
	pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
	for (sink = 1;;)
		moncontrol(1);
	return unused;
}

static void
cancel(void)
{
	pthread_t thread;

	REPEAT (300) {
		sink = 0;
		CHECK(
		    pthread_create(&thread, NULL, stay_in_runtime, NULL) == 0);
		while (sink == 0)
			usleep(50);
		CHECK(pthread_cancel(thread) == 0);
		CHECK(pthread_join(thread, NULL) == 0);
	}
}

MAIN(SCENARIO(depth), SCENARIO(own_alternate), SCENARIO(overflow),
    SCENARIO(cancel))
