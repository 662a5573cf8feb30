#include "os/pads.h"

#include <stdatomic.h>
#include <string.h>

#include "os/os.h"

#if MON_HAS_PADS

static MON_THREAD_LOCAL struct mon_pad_local local;

/* Byte by byte, since other code may end where its mapping does. */
static bool
holds(const char *code, const char *bytes)
{
	while (*bytes != '\0')
		if (*code++ != *bytes++)
			return false;
	return true;
}

static int32_t
operand_at(const char *code)
{
	int32_t operand;

	memcpy(&operand, code, sizeof(operand));
	return operand;
}

static bool
has_filled_end(const char *start)
{
	return holds(start + MON_PAD_CALLEE, MON_PAD_CALLEE_CODE) &&
	    holds(start + MON_PAD_MISS - 1, MON_PAD_MISS_CODE);
}

bool
mon_os_find_pad(uintptr_t callee, struct mon_pad *pad)
{
	const char *end = (const char *)callee, *start = end - MON_PAD_CALLEE;

	if (!has_filled_end(start))
		return false;
	pad->table = (const void *)(end + operand_at(start + MON_PAD_MISS + 1) +
	    MON_PAD_TABLE_AT);
	pad->first_word =
	    (size_t)operand_at(start + MON_PAD_FIRST) / sizeof(uint64_t);
	if (!holds(pad->table->mark, MON_PAD_TABLE_MARK))
		return false;
	end = start + MON_PAD_IMPORT_SIZE;
	pad->slot = pad->first_word < pad->table->import_word ?
	    NULL :
	    (const void *)(end + operand_at(end - sizeof(int32_t)));
	return true;
}

/* Asks the system only about another page than that of the known address. */
static bool
is_readable_too(uintptr_t known, uintptr_t address)
{
	return address / MON_PAD_PAGE_SIZE == known / MON_PAD_PAGE_SIZE ||
	    mon_os_readable(address);
}

/* Code can be mapped for execution alone. */
uintptr_t
mon_os_pad_around(uintptr_t pc)
{
	if (!mon_os_readable(pc))
		return 0;
	for (uintptr_t start = pc - 1;
	     start > pc - MON_PAD_SIZE && is_readable_too(start + 1, start);
	     start--)
		if (holds((const char *)start, MON_PAD_START_CODE) &&
		    is_readable_too(start, start + MON_PAD_SIZE - 1) &&
		    has_filled_end((const char *)start))
			return start;
	return 0;
}

struct mon_pad_local *
mon_os_pad_local(void)
{
	return &local;
}

/* From the thread pointer; it is the same in every thread. */
static ptrdiff_t
place_of_local(void)
{
	uintptr_t pointer;

	__asm__("mov %%fs:0, %0" : "=r"(pointer));
	return (ptrdiff_t)((uintptr_t)&local - pointer);
}

ptrdiff_t
mon_os_pad_place(const struct mon_pad_table *table, size_t slot)
{
	return table->place != 0 ? table->place - place_of_local() :
				   (char *)&local.words[slot] - (char *)&local;
}

void
mon_os_connect_pads(const struct mon_pad_table *table, ptrdiff_t place)
{
	struct mon_pad_page *page =
	    (void *)((uintptr_t)&table->page + (uintptr_t)table->page);

	/* A thread that pauses the recording writes every other's words. */
	mon_unix_share(&local, sizeof(local));
	mon_unix_share((char *)&local + place, sizeof(uint64_t));
	if (page->mask != 0)
		return;
	mon_unix_wipe_on_fork(page, mon_os_page_size());
	page->place = place_of_local() + place;
	atomic_thread_fence(memory_order_release);
	page->mask = table->mask;
}

#else

bool
mon_os_find_pad(uintptr_t callee, struct mon_pad *pad)
{
	(void)callee;
	(void)pad;
	return false;
}

uintptr_t
mon_os_pad_around(uintptr_t pc)
{
	(void)pc;
	return 0;
}

struct mon_pad_local *
mon_os_pad_local(void)
{
	return NULL;
}

ptrdiff_t
mon_os_pad_place(const struct mon_pad_table *table, size_t slot)
{
	(void)table;
	(void)slot;
	return 0;
}

void
mon_os_connect_pads(const struct mon_pad_table *table, ptrdiff_t place)
{
	(void)table;
	(void)place;
}

#endif
