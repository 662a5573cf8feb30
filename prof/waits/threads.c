/* Reads what /proc says of one process's threads. */
#include <sys/stat.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "waits/watcher.h"

#define TASK "/proc/%" PRIu64 "/task/%" PRIu64

enum {
	LONGEST_PATH = 96,
	LONGEST_LINE = 256,
	MOST_DESCRIPTORS = 200, /* within any usual limit */
	STALE_MAPPINGS_NS = 1000000000
};

static bool
read_text(int descriptor, char *text, size_t size)
{
	const ssize_t length = pread(descriptor, text, size - 1, 0);

	text[length > 0 ? length : 0] = '\0';
	return length > 0;
}

static void
close_quietly(int descriptor)
{
	const int error = errno;

	close(descriptor);
	errno = error;
}

bool
read_proc(char *text, size_t size, const char *format, ...)
{
	char path[LONGEST_PATH];
	va_list arguments;
	int descriptor;
	bool is_read;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	if ((descriptor = open(path, O_RDONLY | O_CLOEXEC)) < 0)
		return false;
	is_read = read_text(descriptor, text, size);
	close_quietly(descriptor);
	return is_read;
}

/* Opening costs more than reading, so files stay open while there is room. */
static bool
read_task_file(uint64_t pid, struct watched_thread *thread, enum task_file file,
    char text[LONGEST_LINE])
{
	static const char *const names[] = {
	    [CLOCKS] = "schedstat", [REGISTERS] = "syscall"};
	int descriptor = thread->descriptors[file] - 1;
	char path[LONGEST_PATH];
	bool is_read;

	if (descriptor < 0) {
		snprintf(path, sizeof(path), TASK "/%s", pid, thread->id,
		    names[file]);
		if ((descriptor = open(path, O_RDONLY | O_CLOEXEC)) < 0)
			return false;
	}
	is_read = read_text(descriptor, text, LONGEST_LINE);
	if (descriptor < MOST_DESCRIPTORS)
		thread->descriptors[file] = descriptor + 1;
	else
		close_quietly(descriptor);
	return is_read;
}

static void
close_task_files(const struct watched_thread *thread)
{
	for (size_t i = 0; i < TASK_FILES; i++)
		if (thread->descriptors[i] != 0)
			close(thread->descriptors[i] - 1);
}

static bool
read_clocks(
    uint64_t pid, struct watched_thread *thread, struct reading *reading)
{
	char text[LONGEST_LINE], *rest;

	if (!read_task_file(pid, thread, CLOCKS, text))
		return false;
	*reading = (struct reading){
	    .now_ns = steady_ns(), .run_ns = strtoull(text, &rest, 10)};
	reading->queue_ns = strtoull(rest, &rest, 10);
	reading->slices = strtoull(rest, NULL, 10);
	return true;
}

/* The line is "running", or numbers that end with sp and pc.  0 if running. */
static bool
read_registers(
    uint64_t pid, struct watched_thread *thread, uint64_t *sp, uint64_t *pc)
{
	char text[LONGEST_LINE];

	*sp = *pc = 0;
	if (!read_task_file(pid, thread, REGISTERS, text))
		return false;
	for (char *rest = strchr(text, ' '); rest != NULL && *rest == ' ';) {
		*sp = *pc;
		*pc = strtoull(rest + 1, &rest, 16);
	}
	return true;
}

void
list_threads(struct watched_process *process, uint64_t born_at)
{
	struct watched_threads *live = &process->live;
	const size_t known = live->count;
	char path[LONGEST_PATH];
	const struct dirent *entry;
	DIR *directory;

	snprintf(path, sizeof(path), "/proc/%" PRIu64 "/task", process->pid);
	if ((directory = opendir(path)) == NULL)
		return;
	while ((entry = readdir(directory)) != NULL) {
		struct watched_thread thread = {
		    .id = strtoull(entry->d_name, NULL, 10),
		    .ledger.last.now_ns = born_at};

		if (thread.id == 0 ||
		    (known > 0 &&
			bsearch(&thread, live->items, known, sizeof(thread),
			    compare_keys) != NULL))
			continue;
		thread.own_id = process->own_pid == process->pid ?
		    thread.id :
		    own_id_of(thread.id);
		/* If it has gone, the next look finds that too. */
		if (born_at == 0)
			read_clocks(process->pid, &thread, &thread.ledger.last);
		live->items =
		    resize(live->items, live->count + 1, sizeof(thread));
		live->items[live->count++] = thread;
	}
	closedir(directory);
	if (live->count > known)
		qsort(live->items, live->count, sizeof(*live->items),
		    compare_keys);
}

static bool
is_same_program(struct watched_process *process, uint64_t id)
{
	char path[LONGEST_PATH];
	struct stat status;

	snprintf(path, sizeof(path), TASK "/exe", process->pid, id);
	if (stat(path, &status) != 0)
		return true;
	if (process->program_inode == 0)
		process->program_inode = status.st_ino;
	return process->program_inode == status.st_ino;
}

/*
 * If the thread has moved while its stack was copied, the copy may be torn.  It
 * is then taken to be the last stack, if that had the same top.
 */
static uint32_t
find_stack(struct watcher *watcher, struct watched_process *process,
    struct watched_thread *thread, uint64_t sp, uint64_t pc)
{
	struct address_space *space = &process->space;
	uint64_t sp_after, pc_after;
	bool is_torn;

	space->task = thread->id;
	copy_stack(watcher->walker, space, sp);
	is_torn = !read_registers(process->pid, thread, &sp_after, &pc_after) ||
	    sp_after != sp || pc_after != pc;
	if (steady_ns() - process->mapped_at > STALE_MAPPINGS_NS) {
		read_mappings(space, &watcher->files);
		process->mapped_at = steady_ns();
	}
	if (*thread->name == '\0' &&
	    read_proc(thread->name, sizeof(thread->name), TASK "/comm",
		process->pid, thread->id))
		thread->name[strcspn(thread->name, "\n")] = '\0';
	if (is_torn && (sp != thread->sp || pc != thread->pc))
		return keep_stack(watcher->walker, 0, pc);
	if (!is_torn)
		thread->stack = keep_stack(watcher->walker, sp, pc);
	thread->sp = sp;
	thread->pc = pc;
	return thread->stack;
}

/* A thread that has not had a CPU since the last look needs no new walk. */
enum sighting
look_at_thread(struct watcher *watcher, struct watched_process *process,
    struct watched_thread *thread)
{
	const struct reading *last = &thread->ledger.last;
	struct reading reading;
	uint64_t sp, pc;

	if (!read_registers(process->pid, thread, &sp, &pc)) {
		if (errno != EACCES && errno != EPERM)
			return GONE;
		process->is_hidden = true;
	}
	if (!read_clocks(process->pid, thread, &reading))
		return GONE;
	if (last->state != RUNNING && reading.slices == last->slices) {
		reading.state = pc != 0 ? BLOCKED : WOKEN;
		reading.stack = last->stack;
	} else if (pc != 0 && !is_same_program(process, thread->id)) {
		return IN_ANOTHER_PROGRAM;
	} else if (pc != 0) {
		reading.state = BLOCKED;
		reading.stack = find_stack(watcher, process, thread, sp, pc);
	}
	enter_reading(&thread->ledger, reading);
	return SEEN;
}

void
end_thread(struct watched_process *process, struct watched_thread *thread,
    bool is_alone)
{
	struct watched_threads *ended = &process->ended;

	close_task_files(thread);
	close_ledger(&thread->ledger);
	if (ended->count <= MON_KEPT_THREADS || !is_alone) {
		ended->items =
		    make_room(ended->items, ended->count, sizeof(*thread));
		ended->items[ended->count++] = *thread;
		return;
	}
	ended->items[MON_KEPT_THREADS].own_id = 0;
	merge_ledgers(&ended->items[MON_KEPT_THREADS].ledger, &thread->ledger);
	free_ledger(&thread->ledger);
}
