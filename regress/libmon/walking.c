/*
 * Stops a sample in the middle of its walk, until another thread has had the
 * runtime's lock.  The walk tests each page of the stack with a futex call, and
 * a seccomp filter turns that call into a signal.
 */
#include "scenario.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <mon.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>

enum {
	PROBING_VALUE = 0x6d6f6e3f /* see mon_os_readable() */
};

static volatile bool is_spinning, is_walking, has_had_lock;

static UNHOOKED void
hold_the_walk(int number)
{
	(void)number;
	is_walking = is_spinning;
	while (is_walking && !has_had_lock)
		continue;
}

static UNHOOKED void *
take_the_lock(void *unused)
{
	while (!is_walking)
		nap(1);
	moncontrol(1);
	has_had_lock = true;
	return unused;
}

int
main(void)
{
	struct sock_filter code[] = {
	    BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
		offsetof(struct seccomp_data, args[2])),
	    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PROBING_VALUE, 0, 1),
	    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
	    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
	const struct sock_fprog filter = {COUNT(code), code};
	const struct sigaction action = {.sa_handler = hold_the_walk};
	pthread_t thread;

	CHECK(sigaction(SIGSYS, &action, NULL) == 0);
	CHECK(pthread_create(&thread, NULL, take_the_lock, NULL) == 0);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
	    prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &filter) != 0)
		skip("seccomp is not to be had");
	for (is_spinning = true; !has_had_lock;)
		continue;
	return pthread_join(thread, NULL);
}
