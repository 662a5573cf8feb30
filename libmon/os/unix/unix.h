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

enum {
	MON_DEFAULT_HZ = 250,
	MON_SECOND_NS = 1000000000
};

struct mon_os_guard {
	sigset_t mask;
	int saved_errno, cancel_state;
};

struct mon_os_file {
	uint64_t device, inode;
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
void mon_unix_watch_forks(void);

typedef void mon_function(void);

/*
 * The libc function that a wrapper stands in for.  A static program has no
 * dlsym, but its libc has a second name for the function.  Not for signal
 * handlers, until *cache has been set by a first call.
 */
mon_function *mon_unix_wrapped(
    mon_function **cache, const char *name, mon_function *static_twin);

struct dl_phdr_info;
struct mon_os_image;

/* Reads an image's program headers.  False if it has no code. */
bool mon_unix_describe(
    const struct dl_phdr_info *info, struct mon_os_image *image);

/* Each system supplies the rest. */

void mon_unix_prepare_system(void);
/* Whether libc can be used, although no constructor of ours has run. */
bool mon_unix_is_usable_early(void);
/* As pthread_sigmask, but never through a wrapper. */
void mon_unix_set_mask(int how, const sigset_t *mask, sigset_t *old);
/* Arranges for *word to be 0 in a child, if it can. */
void mon_unix_wipe_on_fork(void *page, size_t size);
const char *mon_unix_error_text(int error);
const char *mon_unix_program_path(void);
bool mon_unix_is_vdso(const struct dl_phdr_info *info);
/* Calls mon_exit(true) after as many destructors as it can. */
void mon_unix_exit_last(void);
_Noreturn void mon_unix_exit_now(int status);

#endif
