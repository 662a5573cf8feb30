/*
 * What the runtime needs of a system.  os/SYSTEM/system.h adds:
 *
 *	struct mon_os_guard, mon_os_timer, mon_os_file	opaque to the rest
 *	mon_self()		the calling thread's struct mon_local
 *	MON_PUBLIC		marks a definition that programs may use
 *	MON_OS_FINDS_IMAGES	whether mon_os_find_image() can ever succeed
 *
 * Unless it says otherwise, a function is called between mon_enter() and
 * mon_leave(), perhaps from a signal handler or the program's own malloc.  So
 * none may allocate with malloc, take another lock or keep a descriptor.
 *
 * In return the system calls mon_ready(), mon_exiting(), mon_exit() and
 * mon_forked() of recording.h, mon_track_self() and mon_track_finish() of
 * track.h, mon_sample() of sample.h and the unloading calls of module.h.
 */
#ifndef MON_OS_H
#define MON_OS_H

#include "hook.h"
#include "system.h"

enum {
	MON_PATH_SIZE = 4096
};

/*
 * Takes the runtime's one lock, with signals held off and errno saved.  False
 * if the thread has it already: the runtime has called profiled code.
 */
bool mon_enter(struct mon_os_guard *guard);
void mon_leave(struct mon_os_guard *guard);

/*
 * Called without the lock before each start; does its work once.  False while
 * the process is too young for libc to be used.
 */
bool mon_os_prepare(void);

/* Zeroed, private and page-aligned; NULL if there is none. */
void *mon_os_map(size_t size);
void mon_os_unmap(void *memory, size_t size);
/* Puts zeroed private memory in the place of mapped pages, if it can. */
bool mon_os_map_over(void *memory, size_t size);
size_t mon_os_page_size(void);
/* Whether a word can be read there without a fault.  Needs no lock. */
bool mon_os_readable(uintptr_t address);

/* Fails if the path exists.  Otherwise mon_os_map_file() must come next. */
bool mon_os_create(const char *path, struct mon_os_file *file);
/*
 * Extends the file, if the path still names it, and maps that part shared.
 * With contents.data, which is mapped memory, it writes the contents there and
 * maps the file in their place; on failure they are as they were.
 */
void *mon_os_map_file(const char *path, const struct mon_os_file *file,
    uint64_t offset, size_t size, struct mon_bytes contents);
/* Makes sure that the disk has room for these still unused pages. */
bool mon_os_commit(void *memory, size_t size);
/*
 * Where a mapped file cannot be removed, puts private memory with the same
 * contents in the place of a part from mon_os_map_file().  Only zeros follow
 * the contents.  Does nothing to memory that is private already.
 */
void mon_os_let_go(struct mon_bytes contents, size_t size);
/* With a file, only if the path still names it. */
void mon_os_remove(const char *path, const struct mon_os_file *file);
/* Whether the file exists and all of the bytes could be read from its start. */
bool mon_os_read(const char *path, struct mon_bytes bytes);
/* Writes temporary and renames it to path.  NULL, or why it failed. */
const char *mon_os_replace(
    const char *path, const char *temporary, struct mon_bytes contents);
bool mon_os_exists(const char *path);
bool mon_os_is_absolute(const char *path);
/* The current directory, or "." if it has no name. */
void mon_os_directory(char path[MON_PATH_SIZE]);
/* Writes to standard error, if that is still what it is. */
void mon_os_complain(const char *line, size_t size);

uint64_t mon_os_pid(void);
bool mon_os_is_running(uint64_t pid);
const char *mon_os_program_name(void);
/* NULL if it is not set, or if the program runs with privileges. */
const char *mon_os_setting(const char *name);
/* The end of the heap that sbrk() grows, or 0. */
uintptr_t mon_os_break(void);

uint64_t mon_os_process_cpu_ns(void);
uint64_t mon_os_monotonic_ns(void); /* needs no lock */
uint64_t mon_os_date_ns(void);

uint64_t mon_os_thread_id(void);
void mon_os_thread_name(char name[MON_LIVE_NAME_SIZE]);
/* May leave out the caller. */
void mon_os_list_threads(void (*found)(uint64_t id));
/* Has mon_track_finish() called when the calling thread ends. */
void mon_os_watch_thread(void);
/* Whether the caller is on an alternate signal stack.  Needs no lock. */
bool mon_os_on_signal_stack(void);

enum mon_os_rate {
	MON_OS_NO_TIMER,
	MON_OS_SLOWER, /* than was asked */
	MON_OS_AS_ASKED,
	MON_OS_USER_ONLY /* as asked, but blind to system time */
};

/* Starts to sample a thread; with 0 for hz, at the default rate. */
enum mon_os_rate mon_os_arm(
    struct mon_os_timer *timer, uint64_t thread_id, uint32_t hz);
/* Does nothing to a timer that is zeroed or already disarmed. */
void mon_os_disarm(struct mon_os_timer *timer);

struct mon_os_image {
	const char *path; /* may be relative */
	uint32_t flags;	  /* of enum mon_image_flag */
	uint32_t id_size;
	uint8_t id[MON_ID_MAX];
	uintptr_t bias;
	uintptr_t low, high; /* its code, at run time */
	const void *unwind;  /* its unwinding tables, if any */
};

/* Called without the lock, and never by the sampler.  The program is first. */
void mon_os_list_images(void (*found)(const struct mon_os_image *));
bool mon_os_find_image(uintptr_t address, struct mon_os_image *image);
/* False if the image with these tables is known to have left the address. */
bool mon_os_image_stays(uintptr_t address, const void *unwind);

#endif
