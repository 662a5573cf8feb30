/*
 * Pads and their table are found by their bytes, so there is no list that a
 * linker, a script or objcopy could drop or merge wrongly.
 */
#define _XOPEN_SOURCE 700

#include "fill.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "files.h"
#include "format/elf.h"
#include "idle_pad.h"
#include "plt.h"
#include "words.h"

/*
 * The fewer of an area's cells are in use, the fewer arcs find theirs taken.
 * Each function's window on them starts a little after the last one's.
 */
enum {
	CELLS_PER_FUNCTION = 16,
	FEWEST_CELLS = 512,
	MOST_CELLS = 64 * 1024,
	STEP_WORDS = 3 * MON_PAD_CELL_WORDS,
	MOST_PADS = 1 << 24, /* so that every offset fits in 32 bits */
	OPERAND_SIZE = 4,
	CALL = 0xe8,
	LONG_JUMP = 0xe9
};

#define SPARE_PAD_START "\xcc\xcc" MON_PAD_SPARE_MARK "\xcc"

struct place {
	uint8_t *bytes;
	uint64_t address;
};

struct code {
	struct mon_bytes bytes;
	uint64_t address, offset;
};

struct image {
	struct code *sections;
	struct place *pads, *spares, table;
	struct place *calls; /* the operands of those that the pads list */
	struct plt_jump *imports;
	size_t section_count, pad_count, spare_count, call_count, import_count;
};

/* A NUL follows the bytes. */
static struct mon_bytes
read_part(void *file, uint64_t offset, uint64_t size)
{
	uint8_t *bytes;

	if (fseeko(file, 0, SEEK_END) != 0 || size > (uint64_t)ftello(file) ||
	    fseeko(file, (off_t)offset, SEEK_SET) != 0)
		return (struct mon_bytes){0};
	bytes = allocate((size_t)size + 1, 1);
	return fread(bytes, 1, (size_t)size, file) == size ?
	    (struct mon_bytes){bytes, (size_t)size} :
	    (struct mon_bytes){0};
}

static bool
is_table(const uint8_t *at)
{
	return memcmp(at, MON_PAD_TABLE_MARK, MON_PAD_MARK_SIZE) == 0 &&
	    at[-1] == 0xcc &&
	    mon_load(at + offsetof(struct mon_pad_table, mask), 8, false) == 0;
}

static bool
is_spare(struct place place, size_t left)
{
	return place.address % MON_PAD_IMPORT_SIZE == 0 &&
	    left >= MON_PAD_IMPORT_SIZE &&
	    memcmp(place.bytes, SPARE_PAD_START, SIZE(SPARE_PAD_START)) == 0;
}

static void
add_calls(struct image *image, struct place pad, size_t left)
{
	for (size_t i = 0; i < IDLE_PAD_MOST_CALLS; i++) {
		const size_t end = (size_t)mon_load(
		    pad.bytes + IDLE_PAD_CALLS + i * IDLE_PAD_CALL_SIZE,
		    IDLE_PAD_CALL_SIZE, false);

		if (end == IDLE_PAD_NO_CALL || end <= MON_PAD_SIZE ||
		    end > left)
			return;
		image->calls =
		    make_room(image->calls, image->call_count, sizeof(pad));
		image->calls[image->call_count++] =
		    (struct place){pad.bytes + end - OPERAND_SIZE,
			pad.address + end - OPERAND_SIZE};
	}
}

static void
search(struct image *image, const struct code *code)
{
	for (size_t i = 0; i < code->bytes.size; i++) {
		const struct place place = {
		    code->bytes.data + i, code->address + i};
		const size_t left = code->bytes.size - i;

		if (i >= MON_PAD_TABLE_AT &&
		    left >= sizeof(struct mon_pad_table) &&
		    is_table(place.bytes))
			image->table = place;
		if (is_spare(place, left)) {
			image->spares = make_room(
			    image->spares, image->spare_count, sizeof(place));
			image->spares[image->spare_count++] = place;
		}
		if (left < MON_PAD_SIZE ||
		    memcmp(place.bytes, IDLE_PAD_START, SIZE(IDLE_PAD_START)) !=
			0 ||
		    place.bytes[IDLE_PAD_LEAD_DISTANCE] > i ||
		    place.bytes[IDLE_PAD_LEAD_SIZE] > left - MON_PAD_SIZE)
			continue;
		image->pads =
		    make_room(image->pads, image->pad_count, sizeof(place));
		image->pads[image->pad_count++] = place;
		add_calls(image, place, left);
		memmove(place.bytes + MON_PAD_SIZE,
		    place.bytes - place.bytes[IDLE_PAD_LEAD_DISTANCE],
		    place.bytes[IDLE_PAD_LEAD_SIZE]);
	}
}

static void
load(struct image *image, FILE *file)
{
	struct mon_elf elf;
	struct mon_elf_section header;
	struct plt plt = {0};

	if (mon_elf_open(read_part, file, &elf) != MON_OK ||
	    elf.type == MON_ET_REL)
		return;
	for (size_t i = 0; mon_elf_section(&elf, i, &header); i++) {
		struct code code = {{0}, header.address, header.offset};

		if (header.type != MON_SHT_PROGBITS || !header.is_code)
			continue;
		code.bytes = read_part(file, header.offset, header.size);
		search(image, &code);
		add_plt_jumps(&plt, &header, code.bytes);
		image->sections = make_room(
		    image->sections, image->section_count, sizeof(code));
		image->sections[image->section_count++] = code;
	}
	if (image->spare_count == 0)
		return;
	keep_imports(&plt, &elf, read_part, file);
	image->imports = plt.jumps;
	image->import_count = plt.count;
}

static void
put_bytes(struct place *at, const char *code, size_t size)
{
	memcpy(at->bytes, code, size);
	at->bytes += size;
	at->address += size;
}

#define PUT(at, code) put_bytes(at, code, SIZE(code))

static void
put_operand(struct place *at, uint64_t value)
{
	char bytes[OPERAND_SIZE];

	mon_store((uint8_t *)bytes, OPERAND_SIZE, false, value);
	put_bytes(at, bytes, OPERAND_SIZE);
}

/* As the last part of an instruction. */
static void
put_address(struct place *at, uint64_t address)
{
	put_operand(at, address - at->address - OPERAND_SIZE);
}

static void
put_jump(struct place *at, char opcode, uint64_t address)
{
	put_bytes(at, (char[]){opcode, (char)(address - at->address - 2)}, 2);
}

static uint64_t
field_of(struct place place, size_t offset)
{
	return (uint64_t)(int32_t)mon_load(
	    place.bytes + offset, OPERAND_SIZE, false);
}

/*
 * Leaves the site in %rax and the cell in %rbp, or jumps to the miss.  The mask
 * comes first, since a static program makes calls before it has a thread
 * pointer.  The two forms are of one size.
 */
static void
put_locating(struct place *at, struct place table, uint64_t miss)
{
	const size_t page_at = offsetof(struct mon_pad_table, page);
	const uint64_t page =
	    table.address + page_at + field_of(table, page_at);
	const uint64_t place =
	    field_of(table, offsetof(struct mon_pad_table, place));

	PUT(at, "\x8b\x2d"); /* mov mask(%rip), %ebp */
	put_address(at, page + offsetof(struct mon_pad_page, mask));
	if (place != 0) {
		PUT(at, "\x48\x8b\x44\x24\x10"); /* mov 16(%rsp), %rax */
		PUT(at, "\x21\xc5\x0f\x84");	 /* and %eax, %ebp; jz */
		put_address(at, miss);
		PUT(at, "\x64\x48\x03\x2c\x25"); /* add %fs:place, %rbp */
		put_operand(at, place);
		put_jump(at, '\x7d', miss); /* jge */
		return;
	}
	PUT(at, "\x23\x6c\x24\x10"); /* and 16(%rsp), %ebp */
	put_jump(at, '\x74', miss);  /* jz */
	PUT(at, "\x48\x8b\x05");     /* mov place(%rip), %rax */
	put_address(at, page + offsetof(struct mon_pad_page, place));
	PUT(at, "\x64\x48\x03\x28");	 /* add %fs:(%rax), %rbp */
	put_jump(at, '\x7d', miss);	 /* jge */
	PUT(at, "\x48\x8b\x44\x24\x10"); /* mov 16(%rsp), %rax */
}

static void
fill_pad(struct place at, struct place table, uint64_t first_word)
{
	const uint64_t miss = at.address + MON_PAD_MISS;

	PUT(&at, MON_PAD_START_CODE);
	put_locating(&at, table, miss);
	PUT(&at, "\x48\x39\x04\xed"); /* cmp %rax, first(,%rbp,8) */
	put_operand(&at, first_word * sizeof(uint64_t));
	put_jump(&at, '\x75', miss);  /* jne */
	PUT(&at, "\x48\xff\x04\xed"); /* incq first+8(,%rbp,8) */
	put_operand(&at, (first_word + 1) * sizeof(uint64_t));
	PUT(&at, MON_PAD_MISS_CODE);
	put_address(&at, table.address - MON_PAD_TABLE_AT);
	PUT(&at, MON_PAD_CALLEE_CODE);
}

/* A pad's operands reach 2 GB. */
static bool
is_near(uint64_t from, uint64_t to)
{
	return mon_fold_sign(to - from) < UINT32_MAX - MON_PAD_PAGE_SIZE;
}

static bool
is_within_reach(struct place pad, struct place table)
{
	return is_near(pad.address, table.address) &&
	    is_near(pad.address,
		table.address +
		    field_of(table, offsetof(struct mon_pad_table, page)));
}

static bool
fill_import(struct place pad, struct plt_jump jump, struct place table,
    uint64_t first_word)
{
	struct place entry = {jump.bytes, jump.address};
	struct place end = {
	    pad.bytes + MON_PAD_SIZE, pad.address + MON_PAD_SIZE};

	if (!is_within_reach(pad, table) ||
	    !is_near(entry.address, pad.address) ||
	    !is_near(pad.address, jump.slot))
		return false;
	fill_pad(pad, table, first_word);
	PUT(&end, MON_PAD_IMPORT_CODE);
	put_address(&end, jump.slot);
	PUT(&entry, "\xe9"); /* jmp */
	put_address(&entry, pad.address);
	PUT(&entry, "\xcc");
	return true;
}

/* The jump from the PLT to a pad costs as much as the counting. */
static void
fill_imports(const struct image *image, size_t count, size_t first_word)
{
	uint64_t *pads = allocate(count, sizeof(*pads));
	struct table entries = {.width = 1};
	uint32_t number;

	for (size_t i = 0; i < count; i++)
		if (fill_import(image->spares[i], image->imports[i],
			image->table, first_word + i * STEP_WORDS)) {
			table_add(&entries, &image->imports[i].start, &number);
			pads[number] = image->spares[i].address;
		}
	for (size_t i = 0; i < image->call_count; i++) {
		struct place call = image->calls[i];
		const uint64_t callee =
		    call.address + OPERAND_SIZE + field_of(call, 0);

		if ((call.bytes[-1] == CALL || call.bytes[-1] == LONG_JUMP) &&
		    table_find(&entries, &callee, &number) &&
		    is_near(call.address, pads[number]))
			put_address(&call, pads[number]);
	}
	table_free(&entries);
	free(pads);
}

/* Without a mask, the imports' pads only call the hook. */
static void
fill_all(const struct image *image, bool hook_only)
{
	const size_t own = hook_only ? 0 : image->pad_count;
	const size_t imports = image->import_count < image->spare_count ?
	    image->import_count :
	    image->spare_count;
	struct place sizes = {
	    image->table.bytes + offsetof(struct mon_pad_table, mask), 0};
	size_t cells = FEWEST_CELLS;

	while (
	    cells < MOST_CELLS && cells < (own + imports) * CELLS_PER_FUNCTION)
		cells *= 2;
	put_operand(&sizes, hook_only ? 0 : (cells - 1) * MON_PAD_CELL_WORDS);
	put_operand(
	    &sizes, cells * MON_PAD_CELL_WORDS + (own + imports) * STEP_WORDS);
	put_operand(&sizes, own * STEP_WORDS);
	for (size_t i = 0; i < own; i++)
		if (is_within_reach(image->pads[i], image->table))
			fill_pad(image->pads[i], image->table, i * STEP_WORDS);
	fill_imports(image, imports, own * STEP_WORDS);
}

static void
save(const struct image *image, const char *path)
{
	FILE *file = fopen(path, "r+b");
	bool saved = file != NULL;

	for (size_t i = 0; saved && i < image->section_count; i++) {
		const struct code *code = &image->sections[i];

		saved = code->bytes.size == 0 ||
		    (fseeko(file, (off_t)code->offset, SEEK_SET) == 0 &&
			fwrite(code->bytes.data, code->bytes.size, 1, file) ==
			    1);
	}
	if (!saved || fclose(file) != 0) {
		const char *reason = strerror(errno);

		remove(path);
		DIE(path, ": ", reason);
	}
}

size_t
fill_pads(const char *path, bool hook_only)
{
	FILE *file = is_file(path) ? fopen(path, "rb") : NULL;
	struct image image = {0};

	if (file == NULL)
		return 0;
	load(&image, file);
	fclose(file);
	if (image.pad_count == 0 && image.import_count == 0)
		return 0;
	if (image.table.bytes != NULL && image.pad_count <= MOST_PADS)
		fill_all(&image, hook_only);
	save(&image, path);
	return image.import_count;
}
