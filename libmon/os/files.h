/* Files and their names; see os.h. */
#ifndef MON_OS_FILES_H
#define MON_OS_FILES_H

#include "hook.h"
#include "system.h"

enum {
	MON_PATH_SIZE = 4096
};

/* Calls work(argument) where files can be opened unseen by the program. */
void mon_os_with_files(void (*work)(void *), void *argument);

/* The calls from here to mon_os_list_directory() are made within that. */

enum mon_os_outcome {
	MON_OS_DONE,
	MON_OS_NAME_TAKEN,
	MON_OS_FAILED /* mon_os_failure() says why */
};

/*
 * Makes an empty live file, which others find in use for as long as it is
 * mapped.  mon_os_map_file() must come next.
 */
enum mon_os_outcome mon_os_create(const char *path, struct mon_os_file *file);
/*
 * Extends the file, if the path still names it, and maps that part shared.
 * With contents.data, which is mapped memory, it writes the contents there and
 * maps the file in their place; on failure they are as they were.
 */
void *mon_os_map_file(const char *path, const struct mon_os_file *file,
    uint64_t offset, size_t size, struct mon_bytes contents);

enum mon_os_use {
	MON_OS_UNREADABLE, /* or absent */
	MON_OS_UNUSED,
	MON_OS_IN_USE,
	MON_OS_USE_UNKNOWN /* the system or the file system cannot tell */
};

/* Tells whether a live file is in use, and reads its start; zeros pad that. */
enum mon_os_use mon_os_probe(const char *path, struct mon_bytes start);
/* Removes a live file, unless it has come into use. */
void mon_os_remove_unused(const char *path);

/* Makes a new file, with holes for long runs of zeros, or leaves nothing. */
enum mon_os_outcome mon_os_write(const char *path, struct mon_bytes contents);
/* Maps a whole file for reading; empty if it cannot. */
struct mon_bytes mon_os_view(const char *path);
void mon_os_close_view(struct mon_bytes view);

/* Gives the name of each file in a directory. */
void mon_os_list_directory(const char *path,
    void (*found)(const char *name, void *argument), void *argument);

/* Renames a file, and replaces another only if told to. */
enum mon_os_outcome mon_os_move(const char *from, const char *to, bool replace);
/* With a file, only if the path still names it.  False if it is denied. */
bool mon_os_remove(const char *path, const struct mon_os_file *file);

struct mon_os_failure {
	const char *text; /* lasts until the next call */
	bool is_denial;	  /* for want of permission */
	bool is_absence;  /* there is no such file */
};

struct mon_os_failure mon_os_failure(void);

/*
 * Maps the part of a live file that follows a mapping's end, without the path,
 * which a chroot or a new user may have taken away.  NULL if it cannot.
 */
void *mon_os_map_further(
    const struct mon_os_file *file, void *end, uint64_t offset, size_t size);

/* Makes sure that the disk has room for these still unused pages. */
bool mon_os_commit(void *memory, size_t size);
/*
 * Where a mapped file cannot be removed, puts private memory with the same
 * contents in the place of a part from mon_os_map_file().  Only zeros follow
 * the contents.  Does nothing to memory that is private already.
 */
void mon_os_let_go(struct mon_bytes contents, size_t size);

enum mon_os_kind {
	MON_OS_ABSENT,
	MON_OS_PLAIN_FILE,
	MON_OS_OTHER /* a symbolic link, for one */
};

enum mon_os_kind mon_os_kind_of(const char *path);
bool mon_os_is_absolute(const char *path);
/* The current directory, or "." if it has no name. */
void mon_os_directory(char path[MON_PATH_SIZE]);
/* Writes to standard error, if that is still what it is. */
void mon_os_complain(const char *line, size_t size);

#endif
