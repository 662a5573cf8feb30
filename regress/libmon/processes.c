/* Children, and every way to end. */
#include "scenario.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

static void
leaf(void)
{
}

static void
in_parent(void)
{
	REPEAT (1000)
		leaf();
	spin(100);
}

static void
in_child(void)
{
	REPEAT (7)
		leaf();
	spin(200);
}

static int
status_of(pid_t child)
{
	int status = 0;

	CHECK(child > 0 && waitpid(child, &status, 0) == child);
	return status;
}

/* By exit, _exit, abort, fault, exec COMMAND ..., or a signal's number. */
static void
end(void)
{
	const struct rlimit no_core = {0, 0};
	const char *how = arguments[0];

	setrlimit(RLIMIT_CORE, &no_core);
	if (strcmp(how, "exit") == 0)
		exit(3);
	if (strcmp(how, "_exit") == 0)
		_exit(3);
	if (strcmp(how, "abort") == 0)
		abort();
	if (strcmp(how, "fault") == 0)
		*(volatile char *)mmap(
		    NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 0;
	if (strcmp(how, "exec") == 0)
		execvp(arguments[1], arguments + 1);
	signal((int)number(how), SIG_DFL);
	raise((int)number(how));
	CHECK(false);
}

static void
ending(void)
{
	in_parent();
	end();
}

/* Prints the child's pid. */
static void
one_child(void)
{
	pid_t child;

	in_parent();
	if ((child = fork()) == 0) {
		in_child();
		end();
	}
	status_of(child);
	leaf();
	printf("%ld\n", (long)child);
}

static void
commands(void)
{
	pid_t child;

	in_parent();
	if ((child = fork()) == 0) {
		execlp("true", "true", (char *)NULL);
		_exit(1);
	}
	CHECK(status_of(child) == 0);
	/* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork) */
	if ((child = vfork()) == 0)
		_exit(0);
	CHECK(status_of(child) == 0);
	CHECK(system("true") == 0);
	in_parent();
}

/* Each fork takes longer than the time between two samples. */
static void
large_forks(void)
{
	const size_t size = (size_t)256 << 20;
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
	    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(memory != MAP_FAILED);
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < size; i += 4096)
		memory[i] = 1;
	REPEAT (5) {
		const pid_t child = fork();

		if (child == 0)
			_exit(0);
		CHECK(status_of(child) == 0);
		leaf();
	}
}

/* Works, says so, and works again when its input ends. */
static void
server(void)
{
	in_parent();
	puts("ready");
	fflush(stdout);
	CHECK(getchar() == EOF);
	in_parent();
}

/* For a build without libmon: what the program before it left behind. */
static void
successor(void)
{
	sigset_t blocked, pending;

	spin(100);
	CHECK(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0);
	CHECK(sigpending(&pending) == 0);
	CHECK(!sigismember(&blocked, SIGURG) && !sigismember(&pending, SIGURG));
	CHECK(signal(SIGURG, _exit) == SIG_DFL);
	spin(50);
}

MAIN(SCENARIO(ending), SCENARIO(one_child), SCENARIO(commands),
    SCENARIO(large_forks), SCENARIO(server), SCENARIO(successor))
