/* What the Unix systems have in common; each one's system.h includes this. */
#ifndef MON_UNIX_H
#define MON_UNIX_H

#include <signal.h>
#include <sys/types.h>

#include "hook.h"

/* Weak, because old programs have functions of their own by these names. */
#define MON_PUBLIC __attribute__((weak, visibility("default")))

/* Ignored by default, so it harms no program that resets it or execs. */
#define MON_SAMPLE_SIGNAL SIGURG

/*
 * MON_SYS(write)(...) is the POSIX function.  A system that can call its kernel
 * directly does so, because the program may have its own function of that name.
 */
#ifndef MON_OS_CALLS_KERNEL
#define MON_OS_CALLS_KERNEL 0
#define MON_SYS(name) name

struct mon_unix_hold {
	sigset_t mask;
	int cancel_state;
};
#endif

struct mon_os_guard {
	struct mon_unix_hold hold;
	int saved_errno;
};

struct mon_os_file {
	uint64_t device, inode;
	uint64_t room; /* the length that a live file was given at first */
};

/* Any other model of thread-local storage may call malloc. */
#define MON_THREAD_LOCAL \
	_Thread_local __attribute__((tls_model("initial-exec")))

extern MON_THREAD_LOCAL struct mon_local mon_local;

static inline struct mon_local *
mon_self(void)
{
	return &mon_local;
}

uint64_t mon_unix_clock_ns(clockid_t clock);
void mon_unix_note_stderr(void);
void mon_unix_prepare_threads(void);
/* From now on libc can be used. */
void mon_unix_note_construction(void);
/* From now on mon_enter() notices that it is in a new process. */
void mon_unix_watch_forks(void);
/* In a child of fork, for the systems that cannot wipe mon_fork_page. */
void mon_unix_forget_process(void);

typedef void mon_function(void);

/* Goes aside, takes the lock, and calls the action if there is one. */
void mon_unix_call_locked(mon_function *action);

struct dl_phdr_info;

/* Each system supplies the rest. */

void mon_unix_prepare_system(void);
/* Whether libc can be used, although no constructor of ours has run. */
bool mon_unix_is_usable_early(void);
/* Holds off signals and cancellation, but not the signals of faults. */
void mon_unix_hold_signals(struct mon_unix_hold *hold);
void mon_unix_release_signals(const struct mon_unix_hold *hold);
/* Sleeps while the word has the value, or less long; and wakes one sleeper. */
void mon_unix_wait(int *word, int value);
void mon_unix_wake(int *word);
/*
 * Whatever opens a descriptor runs in here, and closes it again.  The work may
 * be done by a thread that has none of the program's descriptors, and another
 * id.  Needs the lock, and may be nested.
 */
void mon_unix_with_descriptors(void (*work)(void *), void *argument);
/* Opens a descriptor.  False if the directory could not be read. */
bool mon_unix_list_directory(const char *path,
    void (*found)(const char *name, void *argument), void *argument);
/* The system's own part in a thread's beginning and end, with the lock. */
void mon_unix_thread_begins(void);
void mon_unix_thread_ends(uintptr_t stack_pointer);
/*
 * A new live file may later be unable to grow.  Given its length, this returns
 * a greater one to try, or the same.
 */
uint64_t mon_unix_more_room(int descriptor, uint64_t room);
/* Arranges for private pages to be zeros in a child, if it can. */
void mon_unix_wipe_on_fork(void *page, size_t size);
/* Tells any checker of races that threads share this memory on purpose. */
void mon_unix_share(const volatile void *memory, size_t size);
const char *mon_unix_error_text(int error);
/* Is called once, with an address in the program's code. */
const char *mon_unix_program_path(uintptr_t code);
bool mon_unix_is_vdso(const struct dl_phdr_info *info);
/* Its first page, or 0 if only the loader knows. */
uintptr_t mon_unix_vdso(void);

#endif
