/* What the files of the Linux back end share. */
#ifndef MON_LINUX_H
#define MON_LINUX_H

#include <errno.h>

#include "os/os.h"

/* Before 2.34 glibc's threads are in libpthread, under other names. */
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34
#define MON_HAS_LIBPTHREAD 1
#define MON_STATIC_CREATE __pthread_create_2_1
#else
#define MON_HAS_LIBPTHREAD 0
#define MON_STATIC_CREATE __pthread_create
#endif

/* The second name of pthread_create, which only a static libc has. */
extern mon_function MON_STATIC_CREATE __attribute__((weak));

enum {
	MON_STACK_SIZE = 256 * 1024,
	MON_FUTEX_WAIT = 0,
	MON_FUTEX_WAKE = 1,
	MON_FUTEX_PRIVATE = 128,
	MON_VALGRIND_IS_RUNNING = 0x1001,
	MON_VALGRIND_NEW_STACK = 0x1501,
	MON_VALGRIND_DRD_THREAD = 0x44520000,
	MON_VALGRIND_IGNORE_RACES = 0x48470127, /* at an address, for a size */
	MON_VALGRIND_IGNORE_ERRORS = 0x1801	/* 1 to begin, -1 to end */
};

#define MON_BIT(number) ((mon_mask)1 << ((number)-1))
#define MON_SAMPLE_BIT MON_BIT(MON_SAMPLE_SIGNAL)

/* libc's own signals.  The last makes every thread join in a setuid(). */
#ifdef __GLIBC__
#define MON_SETUID_BIT MON_BIT(33)
#else
#define MON_SETUID_BIT MON_BIT(34)
#endif
#define MON_LIBC_SIGNALS (MON_BIT(32) | MON_BIT(33) | MON_SETUID_BIT)

/*
 * Blocked while the runtime works.  That includes the signal that cancels a
 * thread, which sigfillset leaves out; but not those of faults, since the
 * kernel kills a thread that faults with the signal blocked.
 */
#define MON_HELD_SIGNALS                                          \
	(~(MON_BIT(SIGSEGV) | MON_BIT(SIGBUS) | MON_BIT(SIGSYS) | \
	    MON_SETUID_BIT))

MON_INLINE mon_mask
mon_mask_of(const sigset_t *set)
{
	mon_mask mask;

	__builtin_memcpy(&mask, set, sizeof(mask));
	return mask;
}

MON_INLINE void
mon_put_mask(sigset_t *set, mon_mask mask)
{
	__builtin_memcpy(set, &mask, sizeof(mask));
}

/* Inline, so that a sample that was held back lands in the caller. */
MON_INLINE void
mon_change_mask(int how, mon_mask mask, mon_mask *old)
{
	if (old != NULL)
		*old = 0;
	MON_CALL(rt_sigprocmask, how, &mask, old, sizeof(mask));
}

MON_INLINE mon_mask
mon_current_mask(void)
{
	mon_mask mask;

	mon_change_mask(SIG_BLOCK, 0, &mask);
	return mask;
}

/* For a call whose result may be an address. */
MON_INLINE bool
mon_call_failed(long result)
{
	return (unsigned long)result > -4096UL;
}

/* Turns a failure of MON_CALL into -1 and errno. */
MON_INLINE long
mon_linux_checked(long result)
{
	if (!mon_call_failed(result))
		return result;
	errno = (int)-result;
	return -1;
}

/* Returns 0 unless valgrind is running the program. */
MON_INLINE uintptr_t
mon_ask_valgrind(uintptr_t what, uintptr_t first, uintptr_t second)
{
	uintptr_t answer = 0;
#ifdef MON_KERNEL_ASK_VALGRIND
	const uintptr_t request[] = {what, first, second, 0, 0, 0};

	MON_KERNEL_ASK_VALGRIND(request, answer);
#else
	(void)what, (void)first, (void)second;
#endif
	return answer;
}

MON_INLINE bool
mon_is_under_valgrind(void)
{
	return mon_ask_valgrind(MON_VALGRIND_IS_RUNNING, 0, 0) != 0;
}

/* aside.c.  The lowest byte of a stack with a guard below it; or NULL. */
char *mon_linux_new_stack(size_t size);
void mon_linux_free_stack(char *base, size_t size);
/* mon_os_aside(), for the last work of a signal handler. */
void mon_linux_aside_in_handler(void (*work)(void *), void *argument);

/* clock.c */
void mon_linux_prepare_clock(void);

/* descriptors.c.  False if that cannot be known. */
bool mon_linux_is_only_thread(void);
/* Whether it is one that the runtime has started, to open files. */
bool mon_linux_is_worker(uint64_t thread);

/* system.c */
uintptr_t mon_linux_auxiliary(unsigned long type);
/* Whether a seccomp filter is in force, or one has come since start-up. */
bool mon_linux_is_filtered(void);
bool mon_linux_is_newly_filtered(void);
/* Whether this is the process that was started, and no child of it. */
bool mon_linux_is_first_process(void);

/* event.c */
bool mon_linux_has_used_events(void);

/* timers.c.  Whether a timer or an event of ours has sent the signal. */
bool mon_linux_is_sample(const siginfo_t *info);

/* signal_stack.c */
/* sigaltstack() for the program, with signals held.  May return -errno. */
long mon_linux_set_programs_stack(const stack_t *stack, stack_t *old);
/* Whether an address is on one of the thread's two stacks of ours. */
bool mon_linux_is_runtimes_stack(uintptr_t address);
/* NULL if it has set none. */
const stack_t *mon_linux_programs_stack(void);
/*
 * One for the program's handlers, as large as the thread's own.  NULL if there
 * is no memory, or if the address is on it already.
 */
const stack_t *mon_linux_roomy_stack(uintptr_t address);
/* For that size: the limit at the start, and what a thread was created with. */
void mon_linux_note_stack_limit(void);
void mon_linux_note_stack_size(size_t size);
/*
 * Puts the runtime's stack back, once a handler has left the program's by
 * longjmp: now, or as this signal returns.  False if the handler still runs.
 */
bool mon_linux_reclaim_stack(void);
void mon_linux_reclaim_stack_after(ucontext_t *context);
/* Whether the program has really blocked the sample signal in this thread. */
bool mon_linux_blocks_samples(void);
void mon_linux_note_blocking(bool blocks_samples);

#endif
