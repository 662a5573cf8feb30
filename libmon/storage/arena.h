/*
 * The memory that holds a recording, in the layout of format/live.h.  It is
 * mapped from the live file where that can be had, and is private otherwise.
 * Nothing in it ever moves or is freed.
 */
#ifndef MON_STORAGE_ARENA_H
#define MON_STORAGE_ARENA_H

#include "os/os.h"

bool mon_arena_is_open(void);

/*
 * Begins an empty arena in private memory.  In a child the parent's stays
 * readable until mon_arena_drop_inherited(), which follows even a failure.
 */
bool mon_arena_open(void);
/* Gives up an arena that a child has begun and cannot fill. */
void mon_arena_abandon(void);
void mon_arena_drop_inherited(void);

/* A zeroed chunk, or NULL.  Fill it in before the next mon_arena_publish(). */
void *mon_arena_take(enum mon_live_type type, size_t size);
void mon_arena_publish(void);

/* Moves the arena into a new file.  Within mon_os_with_files(). */
enum mon_os_outcome mon_arena_go_live(const char *path);
/* Its path, or NULL. */
const char *mon_arena_file(void);
/* Whether that file has all of it. */
bool mon_arena_is_in_file(void);
/* Removes any file, unless that is now denied.  The data stays. */
void mon_arena_remove_file(void);

/*
 * After a fault in the file's memory, puts a private page there.  If the file
 * was truncated that is zeros, and nothing can be gathered any more.  False for
 * any other address.  Needs no lock.
 */
bool mon_arena_rescue(uintptr_t address);

/* Only for encoding: see mon_gather_packed(). */
enum mon_status mon_arena_gather(
    struct mon_allocator *memory, struct mon_profile *profile);

#endif
