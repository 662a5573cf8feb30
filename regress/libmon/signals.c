/* Every way to handle, block or wait for the signal that samples come by. */
#include "scenario.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

typedef void handler_function(int);

handler_function *bsd_signal(int number, handler_function *handler);

static const struct timespec no_time;
static volatile sig_atomic_t caught;

static void
work(void)
{
	spin(12);
}

static void
count(int number)
{
	(void)number;
	caught++;
}

static handler_function *
by_sigaction(int number, handler_function *handler)
{
	struct sigaction action = {.sa_flags = 0}, old;

	action.sa_handler = handler;
	CHECK(sigaction(number, &action, &old) == 0);
	return old.sa_handler;
}

static void
handlers(void)
{
	handler_function *(*const setters[])(int, handler_function *) = {
	    by_sigaction, signal, bsd_signal, sigset,
#ifdef __GLIBC__
	    sysv_signal, ssignal
#endif
	};

	for (size_t i = 0; i < COUNT(setters); i++) {
		caught = 0;
		CHECK(setters[i](SIGURG, count) == SIG_DFL);
		work();
		CHECK(siginterrupt(SIGURG, 1) == 0);
		CHECK(setters[i](SIGURG, count) == count);
		CHECK(raise(SIGURG) == 0 && caught == 1);
		CHECK(sigignore(SIGURG) == 0);
		work();
		CHECK(setters[i](SIGURG, SIG_DFL) == SIG_IGN);
		CHECK(i == 0 || setters[i](NSIG, SIG_DFL) == SIG_ERR);
	}
}

static sigset_t set;

static int
by_sigwait(void)
{
	int number = 0;

	CHECK(sigwait(&set, &number) == 0);
	return number;
}

static int
by_sigwaitinfo(void)
{
	siginfo_t info;

	CHECK(sigwaitinfo(&set, &info) > 0 && info.si_pid == getpid());
	return info.si_signo;
}

static int
by_sigtimedwait(void)
{
	return sigtimedwait(&set, NULL, &no_time);
}

static int
by_signalfd(void)
{
	const int descriptor = signalfd(-1, &set, SFD_NONBLOCK);
	struct signalfd_siginfo info;
	const ssize_t size = read(descriptor, &info, sizeof(info));

	CHECK(descriptor >= 0 && close(descriptor) == 0);
	return size > 0 ? (int)info.ssi_signo : -1;
}

static void
block_all(void)
{
	sigfillset(&set);
	CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0);
}

static void
block_one(void)
{
	CHECK(pthread_sigmask(SIG_BLOCK, &set, NULL) == 0);
}

static void
hold_one(void)
{
	CHECK(sighold(SIGURG) == 0);
}

static void
block_all_and_handle(void)
{
	block_all();
	signal(SIGURG, count);
}

#ifdef __GLIBC__
static void
block_as_bsd(void)
{
	sigblock(1 << (SIGURG - 1));
}
#endif

static void
expect_nothing_pending(void)
{
	sigset_t none, pending;

	sigemptyset(&none);
	CHECK(sigpending(&pending) == 0 && !sigismember(&pending, SIGURG));
	CHECK(by_signalfd() == -1 && by_sigtimedwait() == -1);
	CHECK(ppoll(NULL, 0, &no_time, &none) == 0);
}

static void
afterwards(void)
{
	spin(40);
}

static void
waits(void)
{
	void (*const blockers[])(void) = {block_all, block_one, hold_one,
#ifdef __GLIBC__
	    block_as_bsd,
#endif
	    block_all_and_handle};
	int (*const waiters[])(void) = {
	    by_sigwait, by_sigwaitinfo, by_sigtimedwait, by_signalfd};

	for (size_t i = 0; i < COUNT(blockers); i++) {
		sigemptyset(&set);
		sigaddset(&set, SIGURG);
		blockers[i]();
		for (size_t j = 0; j < COUNT(waiters); j++) {
			spin(5);
			expect_nothing_pending();
			CHECK((j % 2 ? kill(getpid(), SIGURG) :
				       syscall(SYS_tgkill, getpid(), getpid(),
					   SIGURG)) == 0);
			spin(5);
			CHECK(waiters[j]() == SIGURG);
			expect_nothing_pending();
		}
		CHECK(sigprocmask(SIG_UNBLOCK, &set, &set) == 0);
		CHECK(sigismember(&set, SIGURG) && caught == 0);
	}
	afterwards();
}

/*
 * A sample may fall due at the moment when the program's signal arrives.  The
 * raise() of musl and of an old glibc would block both; see libmon(7).
 */
static void
many_waits(void)
{
	block_all();
	REPEAT (8000) {
		for (volatile long i = left % 7 * 3000; i > 0; i--)
			continue;
		CHECK(syscall(SYS_tgkill, getpid(), getpid(), SIGURG) == 0);
		CHECK(by_sigtimedwait() == SIGURG);
	}
}

static void *
await_signal(void *number)
{
	*(int *)number = by_sigwait();
	return NULL;
}

/* As servers do: every thread blocks every signal, and one waits for them. */
static void
signal_thread(void)
{
	pthread_t thread;
	int number = 0;

	block_all();
	CHECK(pthread_create(&thread, NULL, await_signal, &number) == 0);
	afterwards();
	CHECK(kill(getpid(), SIGURG) == 0);
	CHECK(pthread_join(thread, NULL) == 0 && number == SIGURG);
	CHECK(pthread_create(&thread, NULL, await_signal, &number) == 0);
	CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
}

/* For scenarios that the plain build does not play. */
extern int monstartup(long, long) __attribute__((weak));
extern void _mcleanup(void) __attribute__((weak));

static void
child_of_a_stopped_process(void)
{
	int status;

	_mcleanup();
	if (fork() == 0) {
		signal(SIGURG, count);
		monstartup(-1, 0);
		work();
		CHECK(raise(SIGURG) == 0);
		_exit(caught);
	}
	CHECK(wait(&status) > 0 && WEXITSTATUS(status) == 1);
}

/* As a shell starts a command, with a child that unblocks for itself. */
static void
child_of_vfork(void)
{
	sigset_t old;

	sigemptyset(&set);
	sigaddset(&set, SIGURG);
	CHECK(sigprocmask(SIG_BLOCK, &set, &old) == 0);
	/* NOLINTBEGIN(clang-analyzer-*) it is what is tested */
	if (vfork() == 0) {
		sigprocmask(SIG_SETMASK, &old, NULL);
		_exit(0);
	}
	/* NOLINTEND(clang-analyzer-*) */
	CHECK(sigprocmask(SIG_SETMASK, &old, NULL) == 0 && wait(NULL) > 0);
	afterwards();
}

static pthread_barrier_t barrier;

static UNHOOKED void *
block_before_the_start(void *unused)
{
	sigemptyset(&set);
	sigaddset(&set, SIGURG);
	CHECK(pthread_sigmask(SIG_BLOCK, &set, NULL) == 0);
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	spin(20);
	expect_nothing_pending();
	return unused;
}

static void
blocked_before_the_start(void)
{
	pthread_t thread;

	_mcleanup();
	pthread_barrier_init(&barrier, NULL, 2);
	CHECK(pthread_create(&thread, NULL, block_before_the_start, NULL) == 0);
	pthread_barrier_wait(&barrier);
	monstartup(-1, 0);
	pthread_barrier_wait(&barrier);
	CHECK(pthread_join(thread, NULL) == 0);
}

MAIN(SCENARIO(handlers), SCENARIO(waits), SCENARIO(many_waits),
    SCENARIO(signal_thread), SCENARIO(child_of_vfork),
    SCENARIO(child_of_a_stopped_process), SCENARIO(blocked_before_the_start))
