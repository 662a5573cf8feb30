#include "waits/stacks.h"

#include <stdlib.h>
#include <string.h>

#include "format/live.h"
#include "unwind/cfi.h"
#include "unwind/follow.h"
#include "waits/frame_pointer.h"

enum {
	PAGE = 4096,
	PAGES = 32,
	PAGES_COPIED = 3
};

struct page {
	uintptr_t number; /* 0 if it holds none */
	uint8_t bytes[PAGE];
};

/* What is known of one place in a file. */
struct known_code {
	struct mon_code_facts facts;
	struct frame_shape shape;
	bool has_shape;
};

struct remote_walker {
	struct mon_stack_reader reader;
	struct code_files *files;
	struct address_space *space;
	bool has_read_mappings; /* in this walk */

	/* Apart, so that no page of code displaces one of the stack. */
	struct page stack_pages[PAGES], code_pages[PAGES];

	struct table places, stacks;
	struct known_code *known;
	struct kept_frame *frames;

	struct mon_code_facts facts;
	struct mon_follower follower;
	struct mon_stack stack;
};

static const uint8_t *
bytes_at(struct remote_walker *walker, struct page *pages, uintptr_t address)
{
	const uintptr_t number = address / PAGE;
	struct page *page = &pages[number % PAGES];

	if (page->number != number)
		page->number = read_memory(walker->space, number * PAGE,
				   page->bytes, PAGE) ?
		    number :
		    0;
	return page->number == 0 ? NULL : page->bytes + address % PAGE;
}

static bool
read_word(struct mon_stack_reader *reader, uintptr_t address, uintptr_t sp,
    uintptr_t *word)
{
	struct remote_walker *walker = (struct remote_walker *)reader;
	const uint8_t *bytes = bytes_at(walker, walker->stack_pages, address);

	(void)sp;
	if (bytes == NULL || address % sizeof(*word) != 0)
		return false;
	memcpy(word, bytes, sizeof(*word));
	return true;
}

/* Code may have been loaded since the mappings were read. */
static struct mapping
find_mapping(struct remote_walker *walker, uintptr_t address)
{
	const struct mapping *mapping =
	    mapping_at(walker->space, walker->files, address);

	if (mapping == NULL && !walker->has_read_mappings) {
		walker->has_read_mappings = true;
		read_mappings(walker->space, walker->files);
		mapping = mapping_at(walker->space, walker->files, address);
	}
	return mapping != NULL ? *mapping : (struct mapping){0};
}

static bool
read_code(struct mon_stack_reader *reader, uintptr_t address,
    uint8_t code[MON_CODE_WINDOW])
{
	struct remote_walker *walker = (struct remote_walker *)reader;
	const size_t left = PAGE - address % PAGE;
	const size_t size = left < MON_CODE_WINDOW ? left : MON_CODE_WINDOW;
	const uint8_t *bytes = find_mapping(walker, address).high == 0 ?
	    NULL :
	    bytes_at(walker, walker->code_pages, address);

	if (bytes == NULL)
		return false;
	memset(code, 0, MON_CODE_WINDOW);
	memcpy(code, bytes, size);
	if (size < MON_CODE_WINDOW &&
	    (bytes = bytes_at(walker, walker->code_pages, address + size)) !=
		NULL)
		memcpy(code + size, bytes, MON_CODE_WINDOW - size);
	return true;
}

static bool
read_no_register(
    struct mon_stack_reader *reader, unsigned number, uintptr_t *value)
{
	(void)reader, (void)number;
	*value = 0;
	return false;
}

static void
rebase_on_sp(struct mon_rule *rule, uintptr_t depth)
{
	if (rule->base == MON_MACHINE_FP) {
		rule->base = MON_MACHINE_SP;
		rule->offset += (int32_t)depth;
	}
}

/* Until a frame has saved the frame pointer, rules that need it cannot work. */
static void
do_without_fp(struct remote_walker *walker, const struct mon_position *position,
    const struct mapping *mapping, struct known_code *known)
{
	const struct code_file *file = &walker->files->items[mapping->file - 1];
	const uintptr_t offset = file->tables_offset - (uintptr_t)mapping->bias;
	const struct mon_registers *registers = &position->registers;
	struct mon_rules *rules = &walker->facts.rules;
	uintptr_t fp;

	if (!known->has_shape)
		known->shape = measure_frame(&walker->reader,
		    mon_cfi_start(
			&file->tables, mon_address_within(position) + offset) -
			offset,
		    registers->pc);
	known->has_shape = true;
	if ((fp = find_frame_pointer(
		 &walker->reader, registers, known->shape)) == 0)
		return;
	rebase_on_sp(&rules->cfa, fp - registers->sp);
	rebase_on_sp(&rules->fp, fp - registers->sp);
	rebase_on_sp(&rules->ra, fp - registers->sp);
}

static void
learn_code(struct remote_walker *walker, const struct mon_position *position,
    const struct mapping *mapping, struct mon_code_facts *facts)
{
	const struct code_file *file = mapping->file == 0 ?
	    NULL :
	    &walker->files->items[mapping->file - 1];

	facts->module = mapping->file;
	if (file != NULL && !file->is_native)
		facts->source = MON_NO_RULES;
	else if (file != NULL &&
	    mon_cfi_rules(&file->tables,
		mon_address_within(position) - (uintptr_t)mapping->bias +
		    file->tables_offset,
		&facts->rules))
		facts->source = MON_FROM_TABLES;
	else
		facts->source = mon_follow_code(&walker->reader,
		    &walker->follower, position, &facts->rules);
}

static const struct mon_code_facts *
code_at(struct mon_stack_reader *reader, const struct mon_position *position)
{
	struct remote_walker *walker = (struct remote_walker *)reader;
	const uintptr_t address = mon_address_within(position);
	const struct mapping mapping = find_mapping(walker, address);
	uint32_t number;

	if (mapping.file == 0) {
		learn_code(walker, position, &mapping, &walker->facts);
		return &walker->facts;
	}
	if (table_add(&walker->places,
		(uint64_t[]){
		    (uint64_t)mapping.file << 1 | position->is_interrupted,
		    address - mapping.bias},
		&number)) {
		walker->known =
		    make_room(walker->known, number, sizeof(*walker->known));
		walker->known[number] = (struct known_code){0};
		learn_code(
		    walker, position, &mapping, &walker->known[number].facts);
	}
	walker->facts = walker->known[number].facts;
	if (walker->facts.source == MON_FROM_TABLES &&
	    walker->facts.rules.cfa.base == MON_MACHINE_FP &&
	    position->registers.fp == 0)
		do_without_fp(
		    walker, position, &mapping, &walker->known[number]);
	return &walker->facts;
}

struct remote_walker *
new_walker(struct code_files *files)
{
	struct remote_walker *walker = allocate(1, sizeof(*walker));

	walker->reader = (struct mon_stack_reader){.code_at = code_at,
	    .read_word = read_word,
	    .read_code = read_code,
	    .read_register = read_no_register};
	walker->files = files;
	walker->places.width = 2;
	walker->stacks.width = 3;
	return walker;
}

void
free_walker(struct remote_walker *walker)
{
	table_free(&walker->places);
	table_free(&walker->stacks);
	free(walker->known);
	free(walker->frames);
	free(walker);
}

void
copy_stack(
    struct remote_walker *walker, struct address_space *space, uint64_t sp)
{
	walker->space = space;
	walker->has_read_mappings = false;
	for (size_t i = 0; i < PAGES; i++)
		walker->stack_pages[i].number = walker->code_pages[i].number =
		    0;
	for (uintptr_t i = 0; i < PAGES_COPIED &&
	     bytes_at(walker, walker->stack_pages, (uintptr_t)sp + i * PAGE) !=
		 NULL;
	     i++)
		continue;
}

static uint32_t
keep_frame(struct remote_walker *walker, uint32_t parent,
    const struct mon_stack_frame *frame)
{
	const struct mapping *mapping = mapping_at(walker->space, walker->files,
	    frame->address - (frame->kind != MON_PC && frame->kind != MON_GAP));
	const struct kept_frame kept = {parent,
	    frame->kind & MON_LIVE_KIND_MASK,
	    (frame->kind & MON_LIVE_ELIDED) != 0,
	    mapping == NULL ? (struct mon_place){0, frame->address} :
			      (struct mon_place){mapping->file,
				  frame->address - mapping->bias}};
	uint32_t number;

	if (table_add(&walker->stacks,
		(uint64_t[]){(uint64_t)parent << 32 | frame->kind,
		    kept.place.image, kept.place.address},
		&number)) {
		walker->frames =
		    make_room(walker->frames, number, sizeof(kept));
		walker->frames[number] = kept;
	}
	return number + 1;
}

uint32_t
keep_stack(struct remote_walker *walker, uint64_t sp, uint64_t pc)
{
	struct mon_stack *stack = &walker->stack;
	uint32_t top = 0;

	mon_unwind(&walker->reader,
	    (struct mon_registers){.pc = (uintptr_t)pc, .sp = (uintptr_t)sp},
	    stack);
	mon_fold_recursion(stack, 0);
	for (size_t i = stack->depth; i-- > 0;)
		if (stack->frames[i].kind != 0)
			top = keep_frame(walker, top, &stack->frames[i]);
	return top;
}

const struct kept_frame *
kept_frame(const struct remote_walker *walker, uint32_t stack)
{
	return &walker->frames[stack - 1];
}
