/*
 * A reader of DWARF 2 to 5, for as much as source.h needs.  Nothing in the file
 * is trusted: a read past the end of a section gives zeros and is remembered.
 */
#ifndef PROF_SYMBOLS_DWARF_DWARF_H
#define PROF_SYMBOLS_DWARF_DWARF_H

#include "base/table.h"
#include "format/support.h"
#include "symbols/source.h"

enum dwarf_section {
	DEBUG_INFO,
	DEBUG_ABBREV,
	DEBUG_LINE,
	DEBUG_STR,
	DEBUG_LINE_STR,
	DEBUG_STR_OFFSETS,
	DEBUG_ADDR,
	DEBUG_RANGES,
	DEBUG_RNGLISTS,
	DEBUG_SECTION_COUNT
};

enum {
	DW_TAG_CLASS_TYPE = 0x02,
	DW_TAG_COMPILE_UNIT = 0x11,
	DW_TAG_STRUCTURE_TYPE = 0x13,
	DW_TAG_UNION_TYPE = 0x17,
	DW_TAG_INLINED_SUBROUTINE = 0x1d,
	DW_TAG_SUBPROGRAM = 0x2e,
	DW_TAG_NAMESPACE = 0x39
};

/* The attributes that are kept.  All the others go to AT_OTHER. */
enum dwarf_attribute {
	AT_OTHER,
	AT_NAME,
	AT_LINKAGE_NAME,
	AT_EXTERNAL,
	AT_ORIGIN, /* the abstract instance, or the declaration */
	AT_LOW_PC,
	AT_HIGH_PC,
	AT_RANGES,
	AT_DECL_FILE,
	AT_DECL_LINE,
	AT_DECL_COLUMN,
	AT_CALL_FILE,
	AT_CALL_LINE,
	AT_CALL_COLUMN,
	AT_STMT_LIST,
	AT_COMP_DIR,
	AT_LANGUAGE,
	AT_STR_OFFSETS_BASE,
	AT_ADDR_BASE,
	AT_RNGLISTS_BASE,
	AT_DWO_NAME,
	AT_COUNT
};

/* What a value's number means, whichever form it was stored in. */
enum dwarf_class {
	IS_CONSTANT,
	IS_ADDRESS,
	IS_ADDRESS_INDEX,
	IS_RANGES_INDEX,
	IS_REFERENCE, /* an offset in .debug_info */
	IS_SHARED_REFERENCE,
	IS_TEXT, /* an offset in the section that is being read */
	IS_STRING,
	IS_LINE_STRING,
	IS_SHARED_STRING,
	IS_STRING_INDEX
};

struct dwarf_value {
	enum dwarf_class class;
	uint64_t number;
};

struct dwarf_entry {
	uint64_t offset;
	uint64_t tag; /* 0 ends a list of children */
	bool has_children;
	uint32_t present; /* a bit for each attribute */
	struct dwarf_value values[AT_COUNT];
};

/* The sizes that a unit, or a table of lines, declares. */
struct dwarf_sizes {
	uint8_t version, offset, address;
};

struct dwarf_unit {
	struct dwarf *dwarf;
	uint64_t start, root, end; /* offsets in .debug_info */
	struct dwarf_sizes sizes;
	const struct abbreviations *abbreviations;

	/* From its first entry. */
	uint64_t base, strings_base, addresses_base, ranges_base, language;
	uint64_t lines_at; /* UINT64_MAX if it has no lines */
	const char *directory;

	/* Each of these is read when it is first needed. */
	struct line_table *lines;
	struct containers *containers;
};

struct dwarf {
	struct mon_bytes sections[DEBUG_SECTION_COUNT]; /* a NUL follows each */
	bool big_endian;
	uint64_t code_low;    /* code that the linker dropped lies below this */
	struct dwarf *shared; /* what dwz moved to another file, or NULL */

	struct dwarf_unit *units;
	size_t unit_count;
	uint64_t steps_left; /* see dwarf_spend() */
	bool is_damaged;
	bool is_split; /* some functions are described in .dwo files */
	struct arena *scratch;
};

struct cursor {
	struct dwarf *dwarf;
	const uint8_t *data;
	uint64_t at, end;
	bool has_failed;
};

/*
 * Many entries may point to one long list of ranges or lines, and reading it
 * for each would take quadratic time.  So the steps are limited in proportion
 * to the input.  False if too few are left; the file then counts as damaged.
 */
static inline bool
dwarf_spend(struct dwarf *dwarf, uint64_t steps)
{
	const bool has_enough = steps <= dwarf->steps_left;

	dwarf->steps_left = has_enough ? dwarf->steps_left - steps : 0;
	dwarf->is_damaged |= !has_enough;
	return has_enough;
}

/* sections.c */
enum dwarf_state {
	DWARF_LOADED,
	DWARF_PACKED,	 /* compressed in a way that prof cannot undo */
	DWARF_UNREADABLE /* only another program could read the file */
};

enum dwarf_state dwarf_load(const char *path, struct dwarf *dwarf);

/* value.c */
struct cursor dwarf_cursor(
    struct dwarf *dwarf, enum dwarf_section section, uint64_t offset);
void dwarf_fail(struct cursor *cursor);
void dwarf_skip(struct cursor *cursor, uint64_t size);
uint64_t dwarf_fixed(struct cursor *cursor, size_t size);
uint64_t dwarf_unsigned(struct cursor *cursor);
uint64_t dwarf_signed(struct cursor *cursor); /* in two's complement */
const char *dwarf_text(struct cursor *cursor);

/*
 * Reads the length that begins a unit, and limits the cursor to that unit.
 * Returns the size of the unit's offsets: 4, or 8 in 64-bit DWARF.
 */
uint8_t dwarf_enter(struct cursor *cursor);

#define VARYING_SIZE SIZE_MAX
size_t dwarf_size_of(uint64_t form, struct dwarf_sizes sizes);

/* A reference within a unit has the unit's start added. */
struct dwarf_value dwarf_read_value(struct cursor *cursor, uint64_t form,
    struct dwarf_sizes sizes, uint64_t unit_start);

/* NULL if there is no such string.  The value was read from that section. */
const char *dwarf_string(const struct dwarf_unit *unit,
    enum dwarf_section section, struct dwarf_value value);
uint64_t dwarf_address(const struct dwarf_unit *unit, struct dwarf_value value);

/* unit.c */
void dwarf_list_units(struct dwarf *dwarf);
struct cursor dwarf_entries(const struct dwarf_unit *unit, uint64_t offset);

/* False at the end of the unit. */
bool dwarf_next_entry(const struct dwarf_unit *unit, struct cursor *cursor,
    struct dwarf_entry *entry);

/* The same, but faster: only the entries of functions get their attributes. */
bool dwarf_skim_entry(const struct dwarf_unit *unit, struct cursor *cursor,
    struct dwarf_entry *entry);

/* Reads the entry that a value refers to, and gives its unit, or NULL. */
struct dwarf_unit *dwarf_follow(const struct dwarf_unit *from,
    struct dwarf_value reference, struct dwarf_entry *entry);

static inline bool
dwarf_has(const struct dwarf_entry *entry, enum dwarf_attribute attribute)
{
	return (entry->present >> attribute & 1) != 0;
}

/* 0 if the entry lacks the attribute. */
static inline uint64_t
dwarf_number(const struct dwarf_entry *entry, enum dwarf_attribute attribute)
{
	return dwarf_has(entry, attribute) ? entry->values[attribute].number :
					     0;
}

static inline const char *
dwarf_name(const struct dwarf_unit *unit, const struct dwarf_entry *entry,
    enum dwarf_attribute attribute)
{
	return dwarf_has(entry, attribute) ?
	    dwarf_string(unit, DEBUG_INFO, entry->values[attribute]) :
	    NULL;
}

/* ranges.c: the code of an entry, less any that the linker dropped. */
struct dwarf_ranges {
	const struct dwarf_unit *unit;
	struct cursor list;
	uint64_t base;
	bool is_single;
	uint64_t low, high;
};

struct dwarf_ranges dwarf_ranges_of(
    const struct dwarf_unit *unit, const struct dwarf_entry *entry);
bool dwarf_next_range(struct dwarf_ranges *ranges);

/* Holds one copy of each path and function that the answer refers to. */
struct source_pool {
	struct arena *arena;
	struct table paths_by_hash, functions_by_hash, functions_by_entry;
	const char **paths;
	struct pooled_function **functions, **entry_functions;
};

/* lines.c */
struct dwarf_line {
	uint64_t low, high, file, line;
};

/* Calls back with each stretch of a unit's code that has one line. */
void dwarf_each_line(struct dwarf_unit *unit,
    void (*take)(void *closure, const struct dwarf_line *line), void *closure);

struct dwarf_start {
	uint64_t address, file, line, column;
};

/* For moncc: calls back with the first line of each sequence of code. */
void dwarf_each_start(struct dwarf_unit *unit,
    void (*take)(void *closure, const struct dwarf_start *start),
    void *closure);

/* The path that a unit knows by a number, or NULL. */
const char *dwarf_file(
    struct dwarf_unit *unit, uint64_t number, struct source_pool *pool);

/* functions.c */
struct pooled_function {
	struct source_function function;
	uint64_t column;
};

/* The function that an entry is a copy of; NULL if it has no name. */
struct pooled_function *dwarf_function(struct dwarf_unit *unit,
    const struct dwarf_entry *entry, struct source_pool *pool);

/* ../source_pool.c */
struct source_pool new_pool(struct arena *arena);
const char *pool_path(struct source_pool *pool, const char *path);

/* Functions that are not external are told apart by their file and line. */
struct pooled_function *pool_function(struct source_pool *pool,
    struct pooled_function function, bool is_external);
void free_pool(struct source_pool *pool);

/* answer.c and ../source_tool.c: the two ways to answer a query. */
void answer_from_dwarf(struct dwarf *dwarf, const struct source_query *query,
    struct source_pool *pool, struct source_answer *answer);
bool answer_from_addr2line(const struct source_query *query,
    struct source_pool *pool, struct source_answer *answer,
    struct refusal *why);

#endif
