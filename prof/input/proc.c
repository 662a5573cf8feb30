#define _XOPEN_SOURCE 700

#include "input/proc.h"

#include <sys/stat.h>

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/prefix.h"
#include "base/table.h"
#include "input/profile.h"
#include "system/system.h"

#define DELETED " (deleted)"

enum {
	LONGEST_PATH = 4096,
	LONGEST_STATUS = 1024,
	/* Of /proc/PID/stat, counting from the state. */
	PARENT_FIELD = 1,
	REAPED_FAULTS_FIELD = 8,
	THREADS_FIELD = 17,
	BIRTH_FIELD = 19
};

static FILE *
open_in_proc(uint64_t pid, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%" PRIu64 "/%s", pid, name);
	return fopen(path, "r");
}

/* The name, which may hold anything, ends at the last parenthesis. */
static bool
read_fields(uint64_t pid, char *state, uint64_t fields[BIRTH_FIELD + 1])
{
	FILE *file = open_in_proc(pid, "stat");
	char text[LONGEST_STATUS], *at;

	if (file == NULL)
		return false;
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	if ((at = strrchr(text, ')')) == NULL || strlen(at) < sizeof(") Z"))
		return false;
	*state = at[2];
	at += strlen(") Z");
	for (size_t i = 1; i <= BIRTH_FIELD; i++)
		fields[i] = strtoull(at, &at, 10);
	return true;
}

bool
read_status(uint64_t pid, struct process_status *status)
{
	uint64_t fields[BIRTH_FIELD + 1];
	char state;

	if (!read_fields(pid, &state, fields))
		return false;
	*status = (struct process_status){fields[PARENT_FIELD],
	    fields[BIRTH_FIELD], fields[REAPED_FAULTS_FIELD],
	    (state == 'Z' || state == 'X') && fields[THREADS_FIELD] <= 1};
	return true;
}

/* The uptime is rounded down to a hundredth of a second. */
uint64_t
date_of_birth(const struct process_status *status)
{
	const uint64_t now = date_ns();
	FILE *file = fopen("/proc/uptime", "r");
	char text[64] = "";
	double age;

	if (file == NULL)
		return 0;
	age =
	    strtod(fgets(text, sizeof(text), file) != NULL ? text : "", NULL) +
	    0.01 - (double)status->birth / (double)sysconf(_SC_CLK_TCK);
	fclose(file);
	return age > 0 && age * NS_PER_SECOND < (double)now ?
	    now - (uint64_t)(age * NS_PER_SECOND) :
	    0;
}

/* The last number in a line of /proc/ID/status, or id if there is none. */
static uint64_t
id_in_status(uint64_t id, const char *label)
{
	FILE *file = open_in_proc(id, "status");
	char line[LONGEST_STATUS];

	if (file == NULL)
		return id;
	while (fgets(line, sizeof(line), file) != NULL)
		if (begins(line, label))
			id = strtoull(strrchr(line, '\t'), NULL, 10);
	fclose(file);
	return id;
}

uint64_t
own_id_of(uint64_t id)
{
	return id_in_status(id, "NSpid:\t");
}

uint64_t
process_of_thread(uint64_t id)
{
	return id_in_status(id, "Tgid:\t");
}

static bool
is_zombie(uint64_t thread)
{
	uint64_t fields[BIRTH_FIELD + 1];
	char state;

	return !read_fields(thread, &state, fields) || state == 'Z';
}

const char *
proc_path(uint64_t pid, const char *name, struct arena *arena)
{
	DIR *threads = is_zombie(pid) ?
	    opendir(arena_printf(arena, "/proc/%" PRIu64 "/task", pid)) :
	    NULL;
	const struct dirent *entry;

	while (threads != NULL && (entry = readdir(threads)) != NULL) {
		const uint64_t thread = strtoull(entry->d_name, NULL, 10);

		if (thread != 0 && !is_zombie(thread)) {
			pid = thread;
			break;
		}
	}
	if (threads != NULL)
		closedir(threads);
	return arena_printf(arena, "/proc/%" PRIu64 "/%s", pid, name);
}

const char *
variable_of(uint64_t pid, const char *name, struct arena *arena)
{
	FILE *file = fopen(proc_path(pid, "environ", arena), "r");
	const size_t length = strlen(name);
	const char *value = NULL;
	char *entry = NULL;
	size_t room = 0;

	if (file == NULL)
		return NULL;
	while (value == NULL && getdelim(&entry, &room, '\0', file) > 0)
		if (strncmp(entry, name, length) == 0 && entry[length] == '=')
			value = arena_printf(arena, "%s", entry + length + 1);
	free(entry);
	fclose(file);
	return value;
}

const char *
link_target(const char *link, struct arena *arena)
{
	char path[LONGEST_PATH];
	const ssize_t size = readlink(link, path, sizeof(path));

	return size > 0 ? arena_printf(arena, "%.*s", (int)size, path) : NULL;
}

/* The kernel writes a newline in a path as \012. */
static void
restore_path(char *path)
{
	const size_t length = strcspn(path, "\n"), mark = strlen(DELETED);
	char *at;

	path[length] = '\0';
	if (length > mark && strcmp(path + length - mark, DELETED) == 0)
		path[length - mark] = '\0';
	while ((at = strstr(path, "\\012")) != NULL) {
		*at = '\n';
		memmove(at + 1, at + 4, strlen(at + 4) + 1);
	}
}

static char *
next_word(char *text)
{
	text += strcspn(text, " ");
	return text + strspn(text, " ");
}

/* A line is "LOW-HIGH ACCESS OFFSET DEVICE INODE PATH". */
struct maps_line
parse_maps_line(char *text)
{
	struct maps_line line = {.low = strtoull(text, &text, 16)};

	line.high = strtoull(text + (*text == '-'), NULL, 16);
	text = next_word(text);
	memcpy(line.access, text, strnlen(text, sizeof(line.access) - 1));
	line.offset = strtoull(text = next_word(text), NULL, 16);
	line.inode = strtoull(text = next_word(next_word(text)), NULL, 10);
	restore_path(text = next_word(text));
	line.path = text;
	return line;
}

static struct mapped_file *
file_with(struct mapped_files *files, uint64_t inode, const char *path)
{
	for (size_t i = 0; i < files->count; i++)
		if (files->items[i].inode == inode &&
		    strcmp(files->items[i].path, path) == 0)
			return &files->items[i];
	files->items =
	    make_room(files->items, files->count, sizeof(*files->items));
	files->items[files->count] = (struct mapped_file){inode, .path = path};
	return &files->items[files->count++];
}

static void
add_mapping(
    struct mapped_files *files, struct maps_line line, struct arena *arena)
{
	struct mapped_file *file;

	if (*line.path != '/')
		return;
	files->has_shared_runtime |= begins(base_name(line.path), "libmon.so");
	if (!begins(line.access, "rw") || line.access[3] != 's')
		return;
	file =
	    file_with(files, line.inode, arena_printf(arena, "%s", line.path));
	file->mappings = make_room(
	    file->mappings, file->mapping_count, sizeof(*file->mappings));
	file->mappings[file->mapping_count++] =
	    (struct live_mapping){.offset = line.offset,
		.address = line.low,
		.size = line.high - line.low};
}

bool
list_mapped_files(uint64_t pid, struct mapped_files *files, struct arena *arena)
{
	FILE *maps = fopen(proc_path(pid, "maps", arena), "r");
	char *line = NULL;
	size_t room = 0;

	*files = (struct mapped_files){0};
	if (maps == NULL)
		return false;
	while (getline(&line, &room, maps) > 0)
		add_mapping(files, parse_maps_line(line), arena);
	free(line);
	fclose(maps);
	for (size_t i = 0; i < files->count; i++) {
		struct mapped_file *file = &files->items[i];

		file->mappings = move_to_arena(arena, file->mappings,
		    file->mapping_count, sizeof(*file->mappings));
		qsort(file->mappings, file->mapping_count,
		    sizeof(*file->mappings), compare_keys);
	}
	files->items = move_to_arena(
	    arena, files->items, files->count, sizeof(*files->items));
	return true;
}

/* On overlayfs and btrfs, maps and stat() give different devices. */
static FILE *
open_if_mapped(const char *path, const struct mapped_file *file)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
		status.st_ino == file->inode ?
	    open_input(path) :
	    NULL;
}

bool
open_mapped_file(uint64_t pid, const struct mapped_file *file,
    struct live_source *source, struct arena *arena)
{
	const struct live_mapping *first = file->mappings;
	const char *paths[] = {arena_printf(arena, "%s%s",
				   proc_path(pid, "root", arena), file->path),
	    file->path,
	    proc_path(pid,
		arena_printf(arena, "map_files/%" PRIx64 "-%" PRIx64,
		    first->address, first->address + first->size),
		arena)};

	*source = (struct live_source){0};
	for (size_t i = 0; source->stream == NULL && i < COUNT_OF(paths); i++)
		source->stream = open_if_mapped(paths[i], file);
	if (source->stream == NULL)
		*source = (struct live_source){
		    fopen(proc_path(pid, "mem", arena), "rb"), file->mappings,
		    file->mapping_count};
	if (source->stream != NULL)
		setbuf(source->stream, NULL);
	return source->stream != NULL;
}
