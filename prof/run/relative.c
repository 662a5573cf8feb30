/*
 * Follows one process's live file, which it finds among the mappings.  That
 * needs only the right to read /proc/PID/maps, and not that to trace it.
 */
#define _XOPEN_SOURCE 700

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/glob.h"
#include "input/gaps.h"
#include "input/proc.h"
#include "run/family.h"
#include "system/system.h"

#define DIRECTORY_OF_RUN "*/prof.*/prof.*/" /* see make_directory() */

#define CURE_FOR_NO_FILE \
	"start it with PROFDIR set to a directory that it may write"

/* The descriptor stays open, as lines are read when the report is written. */
static const char *
hold(const char *path, struct family *family)
{
	const int descriptor = open(path, O_RDONLY | O_CLOEXEC);

	if (descriptor < 0)
		return NULL;
	return arena_printf(
	    &family->memory, "/proc/%ld/fd/%d", (long)getpid(), descriptor);
}

static void
note_program(
    struct family *family, struct relative *relative, struct arena *scratch)
{
	const char *path = proc_path(relative->pid, "exe", scratch);
	struct stat status;
	uint32_t number;

	if (stat(path, &status) != 0)
		return;
	if (table_add(&family->program_inodes,
		(uint64_t[]){status.st_dev, status.st_ino}, &number)) {
		path = hold(path, family);
		append_string(&family->programs, path != NULL ? path : "");
	}
	relative->program = number + 1;
}

static void
add_directory(struct family *family, const char *path, bool is_profdir)
{
	uint32_t number;

	if (!table_add(&family->directory_names, (uint64_t[]){hash_text(path)},
		&number))
		return;
	family->directories =
	    make_room(family->directories, number, sizeof(struct directory));
	family->directories[number] =
	    (struct directory){arena_printf(&family->memory, "%s", path),
		is_profdir, glob_matches(DIRECTORY_OF_RUN, path)};
}

/* What to put before the process's paths: "", unless it is in a container. */
static const char *
root_of(struct family *family, uint64_t pid, struct arena *scratch)
{
	if (is_same_file(
		proc_path(pid, "ns/mnt", scratch), "/proc/self/ns/mnt"))
		return "";
	if (family->root == NULL)
		family->root = hold(proc_path(pid, "root", scratch), family);
	return family->root != NULL ? family->root : "";
}

/*
 * A server that sets its title overwrites its environment, so the name of a
 * live file is the better sign of PROFDIR.
 */
static void
note_directories(struct family *family, const struct relative *relative,
    struct arena *scratch)
{
	const uint64_t pid = relative->pid;
	const char *root = root_of(family, pid, scratch);
	const char *current =
	    link_target(proc_path(pid, "cwd", scratch), scratch);
	const char *profdir = variable_of(pid, "PROFDIR", scratch);

	if (relative->path != NULL)
		add_directory(family,
		    arena_printf(scratch, "%s%s", root,
			path_beside(scratch, relative->path, "")),
		    glob_matches("[0-9]*", base_name(relative->path)));
	if (profdir != NULL && *profdir == '/')
		add_directory(family,
		    arena_printf(scratch, "%s%s/", root, profdir), true);
	else if (current != NULL)
		add_directory(family,
		    arena_printf(scratch, "%s%s/%s", root, current,
			profdir != NULL ?
			    arena_printf(scratch, "%s/", profdir) :
			    ""),
		    profdir != NULL);
}

void
close_live_file(struct relative *relative)
{
	if (relative->source.stream != NULL)
		fclose(relative->source.stream);
	free(relative->source.mappings);
	relative->source = (struct live_source){0};
}

/* The file's owner shows through its descriptor, even if it has no name. */
bool
read_relative(const struct relative *relative, uint64_t ended_ns,
    struct advice *advice, struct readings *readings)
{
	char path[64];
	struct input input;

	snprintf(path, sizeof(path), "/proc/self/fd/%d",
	    fileno(relative->source.stream));
	if (!read_live_input(
		&relative->source, path, ended_ns, advice, &input)) {
		free_input(&input);
		return false;
	}
	input.profile.path =
	    arena_printf(&input.profile.memory, "pid %" PRIu64, relative->pid);
	add_reading(readings, &input);
	return true;
}

/* Memory cannot be read after the end; read_leavings() may make up for that. */
static void
finish_recording(struct family *family, struct relative *relative)
{
	if (relative->source.stream != NULL)
		read_relative(
		    relative, date_ns(), family->advice, &family->finished);
	close_live_file(relative);
}

static void
set_mappings(struct live_source *source, const struct mapped_file *file)
{
	source->mappings = copy_with_room(
	    file->mappings, file->mapping_count, sizeof(*file->mappings));
	source->mapping_count = file->mapping_count;
}

/*
 * A recording that is stopped and goes on, or restarts, moves to a new file.
 * Then the old one is of no use, unlike that of a program before an exec.
 */
static void
change_file(struct family *family, struct relative *relative,
    const uint64_t *run, bool is_same_program)
{
	uint64_t old[MON_FACTS];

	if (relative->source.stream != NULL &&
	    read_live_facts(&relative->source, old) &&
	    old[MON_STARTED] != run[MON_STARTED] &&
	    (has_ended(old) || !is_same_program))
		finish_recording(family, relative);
	close_live_file(relative);
}

/* A new child has its parent's file mapped, until it has made its own. */
static bool
try_file(struct family *family, struct relative *relative,
    const struct mapped_file *file, bool is_same_program, struct arena *scratch)
{
	struct live_source source;
	uint64_t run[MON_FACTS];

	if (!open_mapped_file(relative->pid, file, &source, scratch)) {
		if (is_live_name(file->path) && errno != ENOENT &&
		    errno != ESRCH) {
			relative->error = errno;
			relative->unreadable =
			    arena_printf(&family->memory, "%s", file->path);
		}
		return false;
	}
	if (!read_live_facts(&source, run) ||
	    run[MON_PID] != relative->own_pid) {
		fclose(source.stream);
		return false;
	}
	change_file(family, relative, run, is_same_program);
	if (source.mappings != NULL)
		set_mappings(&source, file);
	relative->source = source;
	relative->inode = file->inode;
	relative->path = arena_printf(&family->memory, "%s", file->path);
	relative->has_recorded = true;
	relative->error = 0;
	return true;
}

/* Files that are not named as live ones are opened only as a last resort. */
static bool
find_live_file(struct family *family, struct relative *relative,
    const struct mapped_files *files, bool is_same_program,
    struct arena *scratch)
{
	for (size_t i = 0; relative->source.stream != NULL && i < files->count;
	     i++) {
		if (files->items[i].inode != relative->inode)
			continue;
		if (relative->source.mappings == NULL)
			return true;
		close_live_file(relative);
	}
	for (int is_named = 1; is_named >= 0; is_named--)
		for (size_t i = 0; i < files->count; i++)
			if (files->items[i].mappings->offset == 0 &&
			    is_live_name(files->items[i].path) == is_named &&
			    try_file(family, relative, &files->items[i],
				is_same_program, scratch))
				return true;
	return false;
}

static void
look_at_mappings(struct family *family, struct relative *relative)
{
	const size_t program = relative->program;
	struct arena scratch = {0};
	struct mapped_files files;

	relative->error = 0;
	relative->unreadable = NULL;
	if (!list_mapped_files(relative->pid, &files, &scratch)) {
		relative->error = errno == ENOENT || errno == ESRCH ? 0 : errno;
	} else {
		relative->has_shared_runtime = files.has_shared_runtime;
		family->has_shared_runtime |= files.has_shared_runtime;
		note_program(family, relative, &scratch);
		if (!find_live_file(family, relative, &files,
			relative->program == program, &scratch))
			finish_recording(family, relative);
		note_directories(family, relative, &scratch);
	}
	arena_free(&scratch);
}

static bool
is_recording(const struct relative *relative)
{
	uint64_t run[MON_FACTS];

	return relative->source.stream != NULL &&
	    read_live_facts(&relative->source, run) && !has_ended(run);
}

/* Listing a process's mappings can delay its mmap(), so that is done seldom. */
void
look_at_relative(
    struct family *family, struct relative *relative, bool is_thorough)
{
	struct process_status status;

	if (!read_status(relative->pid, &status) || status.has_ended ||
	    status.birth != relative->birth) {
		relative->has_ended = family->has_reaped = true;
		relative->error = 0;
		finish_recording(family, relative);
		return;
	}
	family->has_reaped |= status.reaped_faults != relative->reaped_faults;
	relative->reaped_faults = status.reaped_faults;
	if (is_thorough || !is_recording(relative))
		look_at_mappings(family, relative);
}

/*
 * The runtime is usually linked in, and the program may be stripped, so this
 * looks for one of its messages.  In two parts, or prof would have it too.
 */
static bool
has_runtime(struct family *family, const struct relative *relative)
{
	const char *text =
	    arena_printf(&family->memory, "libmon: %s", "cannot write ");
	const char *rest = text;
	FILE *file;

	if (relative->has_shared_runtime || relative->program == 0)
		return relative->has_shared_runtime;
	file = fopen(family->programs.items[relative->program - 1], "rb");
	if (file == NULL)
		return false;
	for (int byte; *rest != '\0' && (byte = getc_unlocked(file)) != EOF;)
		rest = byte == *rest ? rest + 1 : text + (byte == *text);
	fclose(file);
	return *rest == '\0';
}

const char *
why_unread(struct family *family, const struct relative *relative)
{
	struct arena *arena = &family->memory;
	const char *profdir;

	if (relative->error == EMFILE)
		return "prof may open no more files; raise ulimit -n";
	if (relative->error != 0 && relative->unreadable != NULL)
		return arena_printf(arena,
		    "its live file, %s, is deleted or closed to this user, and "
		    "its memory may not be read; run prof as root",
		    relative->unreadable);
	if (relative->error != 0)
		return arena_printf(arena,
		    "%s; run prof as the user who started it, or as root",
		    strerror(relative->error));
	if (!has_runtime(family, relative))
		return NULL;
	profdir = variable_of(relative->pid, "PROFDIR", arena);
	if (profdir != NULL && *profdir == '\0')
		return "an empty PROFDIR has turned its profiling off; "
		       "start it without that";
	if (relative->has_shared_runtime &&
	    variable_of(relative->pid, "PROFRUN", arena) == NULL)
		return "it has libmon, but no live file; build it with "
		       "moncc -p or start it with prof --run, "
		       "or else " CURE_FOR_NO_FILE;
	return "it has libmon, but no live file: it has not begun to record, "
	       "or could not make the file; " CURE_FOR_NO_FILE;
}
