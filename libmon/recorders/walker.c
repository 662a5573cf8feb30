#include <string.h>

#include "os/memory.h"
#include "recorders/walker.h"
#include "storage/image.h"
#include "unwind/follow.h"

enum {
	PAGE = 4096,
	PIECE = 512,
	PIECES = 8,
	CACHE_SIZE = 1024
};

struct cached_code {
	uintptr_t address; /* 0 if it is not to be used again */
	uint32_t epoch;
	const void *index; /* of its image's tables */
	uint64_t digest;   /* of generated code whose rules these are; or 0 */
	struct mon_code_facts facts;
};

struct mon_walker {
	struct mon_stack_reader reader;
	struct mon_walker *next;
	bool is_borrowed;

	const ucontext_t *context;

	/* What this walk has last found to be there. */
	uintptr_t stack_page, piece_numbers[PIECES];
	uint8_t pieces[PIECES][PIECE]; /* of code */
	uint32_t loaded_module;

	/* While code is followed: its page if it is generated, and else 0. */
	uintptr_t only_page;
	bool is_in_image;

	struct mon_follower follower;
	struct mon_stack stack;
	struct cached_code cache[CACHE_SIZE];
};

/* So that one thread can always be sampled, however short memory is. */
static struct mon_walker first;

static bool
is_readable(uintptr_t address, uintptr_t *known_page)
{
	if (address / PAGE != *known_page &&
	    !mon_os_readable(address / PAGE * PAGE))
		return false;
	*known_page = address / PAGE;
	return true;
}

/*
 * Saved registers may be junk, and following one must not fault.  So only
 * memory above the stack pointer is read and, on a thread's own stack, only
 * below its thread-local storage.  No other thread unmaps that while we read.
 */
static bool
read_word(struct mon_stack_reader *reader, uintptr_t address, uintptr_t sp,
    uintptr_t *word)
{
	struct mon_walker *walker = (struct mon_walker *)reader;
	const uintptr_t top = (uintptr_t)mon_self();

	if ((sp < top && address >= top) ||
	    !is_readable(address, &walker->stack_page))
		return false;
	*word = *(const uintptr_t *)address;
	return true;
}

/*
 * Generated code may be unmapped at any time, so the kernel copies it.  Where
 * it cannot, only a page that this thread is running or will return to is safe.
 */
static const uint8_t *
copy_of_code(struct mon_walker *walker, uintptr_t address, uintptr_t safe_page)
{
	const uintptr_t number = address / PIECE, start = number * PIECE;
	uintptr_t *held = &walker->piece_numbers[number % PIECES];
	uint8_t *piece = walker->pieces[number % PIECES];

	if (start == 0)
		return NULL;
	if (*held != number) {
		int is_copied = mon_os_copy(piece, start, PIECE);

		if (is_copied < 0 &&
		    (is_copied = address / PAGE == safe_page &&
			    mon_os_readable(start)))
			memcpy(piece, (const void *)start, PIECE);
		*held = is_copied ? number : 0;
	}
	return *held == 0 ? NULL : piece + address % PIECE;
}

static bool
read_code(struct mon_stack_reader *reader, uintptr_t address,
    uint8_t code[MON_CODE_WINDOW])
{
	struct mon_walker *walker = (struct mon_walker *)reader;
	const size_t left = PIECE - address % PIECE;
	const uintptr_t page =
	    walker->only_page != 0 ? walker->only_page : address / PAGE;
	const uint8_t *bytes = copy_of_code(walker, address, page);

	if (bytes == NULL)
		return false;
	memset(code, 0, MON_CODE_WINDOW);
	memcpy(code, bytes, left < MON_CODE_WINDOW ? left : MON_CODE_WINDOW);
	if (left < MON_CODE_WINDOW &&
	    (bytes = copy_of_code(walker, address + left,
		 walker->is_in_image ? (address + left) / PAGE : page)) != NULL)
		memcpy(code + left, bytes, MON_CODE_WINDOW - left);
	return true;
}

static bool
read_register(
    struct mon_stack_reader *reader, unsigned number, uintptr_t *value)
{
	*value = mon_machine_register(
	    ((struct mon_walker *)reader)->context, number);
	return true;
}

/* The tables are read with the lock, which keeps dlclose from beginning. */
static bool
look_in_images(const struct mon_position *position, struct cached_code *entry)
{
	const uintptr_t address = mon_address_within(position);
	const struct mon_loaded_image *image;
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return false;
	if ((image = mon_image_at(address)) != NULL) {
		entry->epoch = mon_image_epoch;
		entry->index = image->tables.index;
		entry->facts.module = image->number;
		entry->facts.source = mon_find_rules(&image->tables, position,
					  &entry->facts.rules) ?
		    MON_FROM_TABLES :
		    MON_NO_RULES;
		entry->address = image->settled ? address : 0;
		entry->digest = 0;
	}
	mon_leave(&guard);
	return image != NULL;
}

/* Generated code may be replaced at any time, so its bytes tell if it was. */
static bool
is_same_generated_code(
    struct mon_walker *walker, uintptr_t address, struct cached_code *entry)
{
	const uint64_t before = entry->digest;
	uint64_t words[MON_CODE_WINDOW / sizeof(uint64_t)] = {0};

	read_code(&walker->reader, address, (uint8_t *)words);
	entry->digest = address * MON_HASH_FACTOR;
	for (size_t i = 0; i < MON_CODE_WINDOW / sizeof(uint64_t); i++)
		entry->digest = (entry->digest ^ words[i]) * MON_HASH_FACTOR;
	entry->digest |= 1;
	return entry->digest == before;
}

static void
look_up(struct mon_walker *walker, const struct mon_position *position,
    struct cached_code *entry)
{
	struct mon_code_facts *facts = &entry->facts;

	entry->address = 0;
	facts->module = 0;
	walker->is_in_image = look_in_images(position, entry);
	walker->only_page =
	    walker->is_in_image ? 0 : mon_address_within(position) / PAGE;
	if (walker->is_in_image ?
		facts->source != MON_FROM_TABLES :
		!is_same_generated_code(walker, position->registers.pc, entry))
		facts->source = mon_follow_code(&walker->reader,
		    &walker->follower, position, &facts->rules);
	walker->is_in_image = false;
	walker->only_page = 0;
}

/* libc closes its own plugins without calling dlclose, so the epoch may lag. */
static bool
is_current(struct mon_walker *walker, const struct cached_code *entry)
{
	const uint32_t module = entry->facts.module;

	if (entry->epoch != __atomic_load_n(&mon_image_epoch, __ATOMIC_RELAXED))
		return false;
	if (module == MON_PROGRAM || module == walker->loaded_module)
		return true;
	if (!mon_os_image_stays(entry->address, entry->index))
		return false;
	walker->loaded_module = module;
	return true;
}

static const struct mon_code_facts *
code_at(struct mon_stack_reader *reader, const struct mon_position *position)
{
	struct mon_walker *walker = (struct mon_walker *)reader;
	const uintptr_t address = mon_address_within(position);
	struct cached_code *entry =
	    &walker->cache[(address * MON_HASH_FACTOR >> 16) % CACHE_SIZE];

	if (address == 0 || entry->address != address ||
	    !is_current(walker, entry))
		look_up(walker, position, entry);
	return &entry->facts;
}

/* In a child, those of the parent's other threads stay borrowed for ever. */
struct mon_walker *
mon_walker_borrow(void)
{
	struct mon_walker *walker = &first;

	while (walker != NULL && walker->is_borrowed) {
		if (walker->next == NULL)
			walker->next = mon_keep(sizeof(*walker));
		walker = walker->next;
	}
	if (walker != NULL)
		walker->is_borrowed = true;
	return walker;
}

void
mon_walker_return(struct mon_walker *walker)
{
	walker->is_borrowed = false;
}

struct mon_stack *
mon_walk_own_stack(struct mon_walker *walker, const ucontext_t *context)
{
	walker->reader.code_at = code_at;
	walker->reader.read_word = read_word;
	walker->reader.read_code = read_code;
	walker->reader.read_register = read_register;
	walker->context = context;
	walker->stack_page = UINTPTR_MAX;
	memset(walker->piece_numbers, 0, sizeof(walker->piece_numbers));
	walker->loaded_module = 0;
	mon_unwind(
	    &walker->reader, mon_machine_registers(context), &walker->stack);
	return &walker->stack;
}
