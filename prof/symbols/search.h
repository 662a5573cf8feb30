/* What the searches for an image's file and for its debug files share. */
#ifndef PROF_SYMBOLS_SEARCH_H
#define PROF_SYMBOLS_SEARCH_H

#include "symbols/object.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"

/* Reads an ELF or PE file, and no other file. */
bool open_object(const char *path, struct arena *arena, struct object *object,
    struct refusal *why);

/* Supplies the symbols and lines that the object lacks, if they are found. */
void add_debug_files(struct object *object, const struct strings *directories,
    struct arena *arena);

/*
 * Appends the ELF files in the directories, of whatever name, that have this
 * id.  Each directory is read once in prof's life.
 */
void list_copies(const struct strings *directories, struct mon_bytes id,
    bool is_code_id, struct strings *paths);

/* Appends the places where a debug file with this build id may be. */
void list_debug_paths(const struct strings *directories, struct mon_bytes id,
    struct arena *arena, struct strings *paths);

#endif
