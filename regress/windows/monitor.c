/* The historical interface. */
#include "scenario.h"

#include <mon.h>
#include <prof.h>

static WORD buffer[20000];
static volatile bool stopping;

static void
before(void)
{
	spin(100);
}

static void
inside(long ms)
{
	if (ms > 0)
		spin(ms);
}

static void
after(void)
{
}

static void
whole(void)
{
	before();
	REPEAT (3)
		inside(100);
	REPEAT (1000)
		after();
}

static void
ranged(void)
{
	const struct hdr *header = (void *)buffer;
	const struct cnt *slot = (const void *)(header + 1);

	inside(0);
	CHECK(monitor(inside, after, buffer, COUNT(buffer), 10) == 0);
	whole();
	CHECK(monitor(0) == 0);
	CHECK(header->lpc == (char *)inside && header->hpc == (char *)after);
	CHECK(slot->fnpc >= header->lpc && slot->fnpc < header->hpc);
	CHECK(
	    access("mon.out", F_OK) == 0 && access("mon.out.live", F_OK) != 0);
	inside(0);
}

static void
up_to_etext(void)
{
	extern char etext;

	CHECK(monitor(2, &etext, buffer, COUNT(buffer), 100) == 0);
	whole();
}

static void
reversed(void)
{
	CHECK(monitor(after, inside, buffer, COUNT(buffer), 10) == -1);
}

static void
paused(void)
{
	CHECK(moncontrol(0) == 1);
	whole();
	CHECK(moncontrol(1) == 0);
	inside(200);
}

static void
marked(void)
{
	REPEAT (7) {
		MARK(loop);
		after();
	}
}

THREAD(keep_calling)
{
	while (!stopping)
		after();
	return 0;
}

/* Each start and stop moves the tables that the other threads count in. */
static void
restarted(void)
{
	HANDLE first = start(keep_calling), second = start(keep_calling);

	REPEAT (40) {
		CHECK(monitor(inside, keep_calling, buffer, COUNT(buffer),
			  10) == 0);
		inside(0);
		Sleep(1);
		CHECK(monitor(0) == 0);
	}
	stopping = true;
	join(first);
	join(second);
}

THREAD(older)
{
	SPEND (300)
		for (volatile int i = 0; i < 50000; i++)
			continue;
	stopping = true;
	Sleep(INFINITE);
	return 0;
}

/* Without hooks, a thread from before the start never enters the runtime. */
static void
joined_late(void)
{
	start(older);
	Sleep(20);
	CHECK(monstartup((char *)-1, 0) == 0);
	while (!stopping)
		Sleep(10);
	CHECK(monitor(0) == 0);
}

MAIN(SCENARIO(whole), SCENARIO(ranged), SCENARIO(up_to_etext),
    SCENARIO(reversed), SCENARIO(paused), SCENARIO(marked), SCENARIO(restarted),
    SCENARIO(joined_late))
