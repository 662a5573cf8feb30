/*
 * A unit's part of .debug_line: a list of files, and a program for a small
 * machine whose output is the line of each address.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/dwarf/dwarf.h"

enum {
	LNS_EXTENDED,
	LNS_COPY,
	LNS_ADVANCE_PC,
	LNS_ADVANCE_LINE,
	LNS_SET_FILE,
	LNS_SET_COLUMN,
	LNS_CONST_ADD_PC = 8,
	LNS_FIXED_ADVANCE_PC,

	LNE_END_SEQUENCE = 1,
	LNE_SET_ADDRESS,

	LNCT_PATH = 1,
	LNCT_DIRECTORY_INDEX
};

struct listed_name {
	const char *name;
	uint64_t directory;
	const char *path; /* once it has been asked for */
};

struct listed_names {
	struct listed_name *items;
	size_t count;
};

struct line_table {
	struct dwarf_sizes sizes;
	struct listed_names directories, files;
	uint64_t instruction_size, line_base, line_range, opcode_base;
	const uint8_t *operand_counts; /* of opcodes from 1 */
	struct cursor program;
};

static void
add_name(struct listed_names *names, struct listed_name name)
{
	names->items = make_room(names->items, names->count, sizeof(name));
	names->items[names->count++] = name;
}

/* Before DWARF 5 a list ends with an empty name, and is numbered from 1. */
static struct listed_names
read_old_names(struct cursor *cursor, bool are_files)
{
	struct listed_names names = {0};
	struct listed_name item = {0};

	add_name(&names, item);
	while (*(item.name = dwarf_text(cursor)) != '\0') {
		if (are_files) {
			item.directory = dwarf_unsigned(cursor);
			dwarf_unsigned(cursor); /* its date */
			dwarf_unsigned(cursor); /* its size */
		}
		add_name(&names, item);
	}
	return names;
}

/* In DWARF 5 a list begins with the kinds and forms of its columns. */
static struct listed_names
read_names(const struct dwarf_unit *unit, struct cursor *cursor,
    struct dwarf_sizes sizes)
{
	const uint64_t column_count = dwarf_fixed(cursor, 1);
	const struct cursor first_column = *cursor;
	struct listed_names names = {0};
	uint64_t count;

	for (uint64_t i = 0; i < 2 * column_count; i++)
		dwarf_unsigned(cursor);
	count = dwarf_unsigned(cursor);
	if (count > cursor->end - cursor->at)
		dwarf_fail(cursor);
	while (names.count < count && !cursor->has_failed) {
		struct cursor column = first_column;
		struct listed_name item = {0};

		for (uint64_t i = 0; i < column_count; i++) {
			const uint64_t kind = dwarf_unsigned(&column);
			const struct dwarf_value value = dwarf_read_value(
			    cursor, dwarf_unsigned(&column), sizes, 0);

			if (kind == LNCT_PATH)
				item.name =
				    dwarf_string(unit, DEBUG_LINE, value);
			else if (kind == LNCT_DIRECTORY_INDEX)
				item.directory = value.number;
		}
		add_name(&names, item);
	}
	return names;
}

static struct listed_names
keep_names(const struct dwarf_unit *unit, struct cursor *cursor,
    struct dwarf_sizes sizes, bool are_files)
{
	struct listed_names names = sizes.version < 5 ?
	    read_old_names(cursor, are_files) :
	    read_names(unit, cursor, sizes);
	struct listed_name *read = names.items;

	names.items = move_to_arena(
	    unit->dwarf->scratch, read, names.count, sizeof(*read));
	return names;
}

static void
read_header(const struct dwarf_unit *unit, struct line_table *table)
{
	struct cursor cursor =
	    dwarf_cursor(unit->dwarf, DEBUG_LINE, unit->lines_at);
	struct dwarf_sizes sizes = unit->sizes;
	struct cursor program;
	uint64_t size;

	sizes.offset = dwarf_enter(&cursor);
	sizes.version = (uint8_t)dwarf_fixed(&cursor, 2);
	if (sizes.version >= 5)
		dwarf_skip(&cursor, 2); /* the sizes of address and segment */
	size = dwarf_fixed(&cursor, sizes.offset);
	program = cursor;
	dwarf_skip(&program, size);
	cursor.end = program.at;
	table->instruction_size = dwarf_fixed(&cursor, 1);
	dwarf_skip(&cursor, sizes.version >= 4 ? 2 : 1);
	table->line_base = (dwarf_fixed(&cursor, 1) ^ 0x80) - 0x80;
	table->line_range = dwarf_fixed(&cursor, 1);
	table->opcode_base = dwarf_fixed(&cursor, 1);
	if (sizes.version < 2 || sizes.version > 5 || table->line_range == 0) {
		dwarf_fail(&cursor);
		return;
	}
	table->sizes = sizes;
	table->operand_counts = cursor.data + cursor.at;
	dwarf_skip(&cursor, table->opcode_base - 1);
	table->directories = keep_names(unit, &cursor, sizes, false);
	table->files = keep_names(unit, &cursor, sizes, true);
	if (!cursor.has_failed)
		table->program = program;
}

static struct line_table *
table_of(struct dwarf_unit *unit)
{
	if (unit->lines == NULL) {
		unit->lines = arena_allocate(
		    unit->dwarf->scratch, 1, sizeof(*unit->lines));
		if (unit->lines_at != UINT64_MAX)
			read_header(unit, unit->lines);
	}
	return unit->lines;
}

/* The path may come from another system than this. */
static bool
is_absolute(const char *path)
{
	return path[0] == '/' || path[0] == '\\' ||
	    (isalpha((unsigned char)path[0]) && path[1] == ':');
}

/* Without any "./", which would give one header two spellings. */
static const char *
join(const char *directory, const char *name, struct arena *arena)
{
	if (directory == NULL || *directory == '\0' || is_absolute(name))
		return name;
	while (strncmp(name, "./", 2) == 0)
		name += 2;
	if (*name == '\0' || strcmp(name, ".") == 0)
		return directory;
	return arena_printf(arena, "%s%s%s", directory,
	    directory[strlen(directory) - 1] == '/' ? "" : "/", name);
}

const char *
dwarf_file(struct dwarf_unit *unit, uint64_t number, struct source_pool *pool)
{
	const struct line_table *table = table_of(unit);
	const struct listed_names *directories = &table->directories;
	const char *directory = unit->directory;
	struct arena parts = {0};
	struct listed_name *file;

	if (number >= table->files.count)
		return NULL;
	file = &table->files.items[number];
	if (file->path != NULL || file->name == NULL)
		return file->path;
	/* Directory 0 is the compiler's own; the others are relative to it. */
	if (directories->count > 0 && directories->items[0].name != NULL &&
	    (directory == NULL || is_absolute(directories->items[0].name)))
		directory = directories->items[0].name;
	if (file->directory > 0 && file->directory < directories->count &&
	    directories->items[file->directory].name != NULL)
		directory = join(directory,
		    directories->items[file->directory].name, &parts);
	file->path = pool_path(pool, join(directory, file->name, &parts));
	arena_free(&parts);
	return file->path;
}

struct machine {
	const struct line_table *table;
	struct cursor program;
	uint64_t address, file, line, column;
	uint64_t origin; /* the last address that was given outright */
	bool ends_sequence;
};

static struct machine
new_sequence(const struct line_table *table, struct cursor program)
{
	return (struct machine){table, program, .file = 1, .line = 1};
}

/* These two say whether the instruction puts out a row. */
static bool
run_extended(struct machine *machine)
{
	const uint64_t size = dwarf_unsigned(&machine->program);
	struct cursor operands = machine->program;
	uint64_t opcode;

	dwarf_skip(&machine->program, size);
	if (size == 0)
		return false;
	opcode = dwarf_fixed(&operands, 1);
	if (opcode == LNE_SET_ADDRESS && size - 1 <= sizeof(uint64_t))
		machine->address = machine->origin =
		    dwarf_fixed(&operands, (size_t)size - 1);
	machine->ends_sequence = opcode == LNE_END_SEQUENCE;
	return machine->ends_sequence;
}

static bool
run_instruction(struct machine *machine)
{
	const struct line_table *table = machine->table;
	struct cursor *program = &machine->program;
	const uint64_t opcode = dwarf_fixed(program, 1);

	if (opcode >= table->opcode_base) {
		const uint64_t both = opcode - table->opcode_base;

		machine->address +=
		    both / table->line_range * table->instruction_size;
		machine->line += table->line_base + both % table->line_range;
		return true;
	}
	switch (opcode) {
	case LNS_EXTENDED:
		return run_extended(machine);
	case LNS_COPY:
		return true;
	case LNS_ADVANCE_PC:
		machine->address +=
		    dwarf_unsigned(program) * table->instruction_size;
		break;
	case LNS_ADVANCE_LINE:
		machine->line += dwarf_signed(program);
		break;
	case LNS_SET_FILE:
		machine->file = dwarf_unsigned(program);
		break;
	case LNS_SET_COLUMN:
		machine->column = dwarf_unsigned(program);
		break;
	case LNS_CONST_ADD_PC:
		machine->address += (255 - table->opcode_base) /
		    table->line_range * table->instruction_size;
		break;
	case LNS_FIXED_ADVANCE_PC:
		machine->address += dwarf_fixed(program, 2);
		break;
	default:
		for (uint8_t i = table->operand_counts[opcode - 1]; i > 0; i--)
			dwarf_unsigned(program);
	}
	return false;
}

static bool
next_row(struct machine *machine)
{
	while (machine->program.at < machine->program.end)
		if (run_instruction(machine))
			return !machine->program.has_failed;
	return false;
}

void
dwarf_each_line(struct dwarf_unit *unit,
    void (*take)(void *closure, const struct dwarf_line *line), void *closure)
{
	const struct line_table *table = table_of(unit);
	struct machine machine = new_sequence(table, table->program);

	if (!dwarf_spend(unit->dwarf, table->program.end - table->program.at))
		return;
	while (next_row(&machine)) {
		/* A linker puts dropped code at 0, or at the last address. */
		const bool is_dropped =
		    machine.address < unit->dwarf->code_low ||
		    machine.address >= UINT64_MAX - 1;

		while (!machine.ends_sequence) {
			struct dwarf_line line = {
			    machine.address, 0, machine.file, machine.line};

			if (!next_row(&machine))
				return;
			line.high = machine.address;
			if (!is_dropped && line.low < line.high)
				take(closure, &line);
		}
		machine = new_sequence(table, machine.program);
	}
}

void
dwarf_each_start(struct dwarf_unit *unit,
    void (*take)(void *closure, const struct dwarf_start *start), void *closure)
{
	const struct line_table *table = table_of(unit);
	struct machine machine = new_sequence(table, table->program);
	bool is_wanted = true;

	while (next_row(&machine))
		if (machine.ends_sequence) {
			machine = new_sequence(table, machine.program);
			is_wanted = true;
		} else if (is_wanted && machine.line != 0) {
			take(closure,
			    &(struct dwarf_start){machine.origin, machine.file,
				machine.line, machine.column});
			is_wanted = false;
		}
}
