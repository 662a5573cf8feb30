/* What ISO C lacks.  Each system has one file here. */
#ifndef PROF_SYSTEM_SYSTEM_H
#define PROF_SYSTEM_SYSTEM_H

#include <stdio.h>

#include "base/memory.h"

extern const char directory_separators[];
extern const char path_list_separator[];

/* Nanoseconds since 1970, or 0 if there is no such file. */
uint64_t modification_time(const char *path);

/* The same measure of the present. */
uint64_t date_ns(void);

/* Nanoseconds on a clock that is never set. */
uint64_t steady_ns(void);

/* Sleeps for less than a second.  A signal may cut that short. */
void pause_for(uint64_t ns);

/* Whether the process that made a live file still holds it. */
bool is_in_use(const char *path);

/* Where is_in_use() cannot tell, whether there is such a process. */
bool runs_unlocked(uint64_t pid);

bool is_same_file(const char *one, const char *other);

/* The absolute path, without symbolic links; or the same one if that fails. */
const char *real_path(const char *path, struct arena *arena);

bool seek_to(FILE *file, uint64_t offset);

bool is_terminal(FILE *stream);

/* This process's vDSO as a file, or NULL if it has none. */
FILE *open_own_vdso(void);

/* Stops a stream from translating line ends. */
void set_binary(FILE *stream);

/* Leaves either the old file or the new one, whole.  Sets errno if it fails. */
bool replace_file(const char *path, struct mon_bytes contents);

bool is_directory(const char *path);

/* Of a file or a directory.  Sets errno if not. */
bool is_writable(const char *path);

/* As tmpfile(), which on Windows needs the right to write to the root. */
FILE *open_temporary(void);

/* Not on Windows. */
const char *temporary_directory(void);

/*
 * For a tool that must be given a name to write to: a path that no other user
 * can read or replace.  NULL, with errno set, if there is none.
 */
const char *make_private_path(struct arena *arena);
void remove_private_path(const char *path);

/*
 * Runs a program from PATH and waits for it; true if its status is 0.  input
 * and output are NULL or from open_temporary(): the program reads input from
 * the start, and output is left rewound.  All else that it prints is discarded.
 */
bool run_tool(const char *const *arguments, FILE *input, FILE *output);

#endif
