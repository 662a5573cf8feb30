/* What a program must not notice, and the ways in which it may end. */
#include "scenario.h"

bool keeps_registers(bool with_avx);

static void
leaf(void)
{
}

static void
work(void)
{
	REPEAT (1000)
		leaf();
	spin(200);
}

THREAD(check_registers)
{
	REPEAT (3)
		CHECK(keeps_registers(__builtin_cpu_supports("avx")));
	return 0;
}

static UNHOOKED void
registers(void)
{
	check_registers(NULL);
	join(start(check_registers));
}

static void
see_errors(void)
{
	CHECK(GetLastError() == 12345 && errno == EDOM);
}

/* This call is the first, so it also starts the recording. */
static UNHOOKED void
errors(void)
{
	errno = EDOM;
	SetLastError(12345);
	see_errors();
	CHECK(GetLastError() == 12345 && errno == EDOM);
}

static void
last_words(void)
{
	leaf();
}

__attribute__((destructor)) static UNHOOKED void
destruct(void)
{
	if (arguments[0] != NULL)
		leaf();
}

static void
exits(void)
{
	atexit(last_words);
	work();
	exit(42);
}

static void
killed(void)
{
	work();
	TerminateProcess(GetCurrentProcess(), 42);
}

static void
crashes(void)
{
	SetErrorMode(SEM_NOGPFAULTERRORBOX);
	work();
	RaiseException(42, EXCEPTION_NONCONTINUABLE, 0, NULL);
}

THREAD(outlive)
{
	work();
	return 42;
}

static void
ends_by_threads(void)
{
	start(outlive);
	ExitThread(1);
}

static volatile bool has_begun;

THREAD(forever)
{
	has_begun = true;
	for (;;)
		leaf();
}

THREAD(brief)
{
	return 0;
}

THREAD(breed)
{
	for (;;)
		join(start(brief));
}

/* Other threads die in the runtime, and the sampler in the middle of a look. */
static void
exits_abruptly(void)
{
	start(forever);
	start(breed);
	spin(20);
	ExitProcess(42);
}

/* A thread that is killed while it starts keeps the loader's lock for ever. */
static void
terminates_threads(void)
{
	REPEAT (30) {
		HANDLE thread = start(forever);

		while (!has_begun)
			Sleep(1);
		has_begun = false;
		CHECK(TerminateThread(thread, 0));
		join(thread);
	}
	ExitThread(42);
}

static void
lingers(void)
{
	work();
	CHECK(fclose(fopen("ready", "w")) == 0);
	while (access("go", F_OK) != 0)
		Sleep(20);
}

MAIN(SCENARIO(registers), SCENARIO(errors), SCENARIO(exits), SCENARIO(killed),
    SCENARIO(crashes), SCENARIO(ends_by_threads), SCENARIO(exits_abruptly),
    SCENARIO(terminates_threads), SCENARIO(lingers))
