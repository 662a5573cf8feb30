#include "recorders/walker.h"
#include "os/memory.h"
#include "storage/image.h"

enum {
	PAGE = 4096,
	CACHE_SIZE = 1024
};

struct cached_code {
	uintptr_t address; /* 0 if it is not to be used again */
	uint32_t epoch;
	const void *index; /* of its image's tables */
	struct mon_code_facts facts;
};

struct mon_walker {
	struct mon_stack_reader reader;
	struct mon_walker *next;
	bool is_borrowed;

	/* What this walk has last found to be there. */
	uintptr_t readable_page;
	uint32_t loaded_module;

	struct mon_stack stack;
	struct cached_code cache[CACHE_SIZE];
};

/* So that one thread can always be sampled, however short memory is. */
static struct mon_walker first;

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

	if (sp < top && address >= top)
		return false;
	if (address / PAGE != walker->readable_page) {
		if (!mon_os_readable(address / PAGE * PAGE))
			return false;
		walker->readable_page = address / PAGE;
	}
	*word = *(const uintptr_t *)address;
	return true;
}

/* The tables are read with the lock, which keeps dlclose from beginning. */
static void
look_up(const struct mon_position *position, struct cached_code *entry)
{
	const uintptr_t address = mon_address_within(position);
	const struct mon_loaded_image *image;
	struct mon_os_guard guard;

	*entry = (struct cached_code){.address = 0};
	if (!mon_enter(&guard))
		return;
	if ((image = mon_image_at(address)) != NULL) {
		entry->epoch = mon_image_epoch;
		entry->index = image->tables.index;
		entry->facts.module = image->number;
		entry->facts.has_rules = mon_find_rules(
		    &image->tables, position, &entry->facts.rules);
		entry->address = image->settled ? address : 0;
	}
	mon_leave(&guard);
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
		look_up(position, entry);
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
mon_walk_own_stack(struct mon_walker *walker, struct mon_registers registers)
{
	walker->reader = (struct mon_stack_reader){code_at, read_word};
	walker->readable_page = UINTPTR_MAX;
	walker->loaded_module = 0;
	mon_unwind(&walker->reader, registers, &walker->stack);
	return &walker->stack;
}
