/* Ways to spend time, and to spend none. */
#include "scenario.h"

#include <setjmp.h>
#include <stdint.h>

#ifdef __clang__
#define APART static __attribute__((noinline))
#else
#define APART static __attribute__((noipa))
#endif

static volatile bool stopping;
static HANDLE pipe_ends[2];

APART void
heavy(void)
{
	spin(600);
}

APART void
light(void)
{
	spin(200);
}

THREAD(in_heavy)
{
	typedef HRESULT WINAPI namer(HANDLE, const WCHAR *);
	namer *name = (namer *)(void (*)(void))GetProcAddress(
	    GetModuleHandleA("kernel32"), "SetThreadDescription");

	CHECK(
	    name != NULL && SUCCEEDED(name(GetCurrentThread(), L"w\xf6rker")));
	heavy();
	return 0;
}

THREAD(in_light)
{
	light();
	return 0;
}

THREAD(asleep)
{
	Sleep(INFINITE);
	return 0;
}

THREAD(reading)
{
	char byte;
	DWORD size;

	while (ReadFile(pipe_ends[0], &byte, 1, &size, NULL))
		continue;
	return 0;
}

static void
threads(void)
{
	HANDLE first = start(in_heavy), second = start(in_light);

	CHECK(CreatePipe(&pipe_ends[0], &pipe_ends[1], NULL, 0));
	start(asleep);
	start(reading);
	join(first);
	join(second);
	Sleep(500);
}

/* Shorter than a tick of the CPU clock, which is no use in timing it. */
APART void
burst(void)
{
	const double end = seconds(CLOCK_MONOTONIC) + 0.002;

	while (seconds(CLOCK_MONOTONIC) < end)
		for (volatile int i = 0; i < 50000; i++)
			continue;
}

static void
bursts(void)
{
	SPEND (400) {
		burst();
		Sleep(6);
	}
}

THREAD(brief)
{
	burst();
	return 0;
}

static void
many_threads(void)
{
	REPEAT (400)
		join(start(brief));
}

APART void
leaf(void)
{
}

static void
in_hook(void)
{
	SPEND (400)
		REPEAT (100000)
			leaf();
}

/* Frames of each shape: small, very large, and of a size that varies. */
APART int
small_frame(int n)
{
	leaf();
	return n + 1;
}

APART int
large_frame(int n)
{
	volatile char block[600000];

	block[n] = 1;
	REPEAT (3000)
		n = small_frame(n) % 100;
	return block[0] + n;
}

APART double
varying_frame(int n, double kept)
{
	volatile char *block = __builtin_alloca((size_t)n + 1);

	block[0] = (char)large_frame(n);
	return kept * block[0];
}

APART void
cheap(void)
{
	SPEND (150)
		varying_frame(10, 2);
}

APART void
costly(void)
{
	SPEND (450)
		varying_frame(5000, 2);
}

static void
two_callers(void)
{
	cheap();
	costly();
	leaf();
}

/* The unwinding tables say that %rbp leads to the frame, and it does not. */
APART void
lose_frame(uintptr_t wild)
{
	__asm__ volatile("xchg %0, %%rbp\n"
			 "mov $1000000, %%ecx\n"
			 "1: dec %%ecx\n"
			 "jnz 1b\n"
			 "xchg %0, %%rbp"
			 : "+a"(wild)
			 :
			 : "rcx", "cc");
}

static void
wild_frames(void)
{
	uintptr_t wild = 8;

	SPEND (300)
		lose_frame(
		    wild = wild * 24 % UINT64_C(0x7fffffffffff1) & ~7ULL);
}

/* Each of these holds a lock that the system's unwinder or files need. */
THREAD(hold_locks)
{
	static WCHAR path[MAX_PATH];
	jmp_buf back;

	while (!stopping) {
		CHECK(FreeLibrary(LoadLibraryA("plugin.dll")));
		REPEAT (200) {
			HeapFree(GetProcessHeap(), 0,
			    HeapAlloc(GetProcessHeap(), 0, 5000));
			GetCurrentDirectoryW(MAX_PATH, path);
			if (setjmp(back) == 0)
				longjmp(back, 1);
		}
	}
	return 0;
}

static void
locks(void)
{
	HANDLE first = start(hold_locks), second = start(hold_locks);

	REPEAT (200)
		join(start(brief));
	stopping = true;
	join(first);
	join(second);
}

MAIN(SCENARIO(threads), SCENARIO(bursts), SCENARIO(many_threads),
    SCENARIO(in_hook), SCENARIO(two_callers), SCENARIO(wild_frames),
    SCENARIO(locks))
