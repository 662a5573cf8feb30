#include "os/pads.h"

#include <string.h>

#include "os/os.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__AARCH64EL__))

static MON_THREAD_LOCAL struct mon_pad_local local;

#ifdef __x86_64__
/* Byte by byte, since other code may end where its mapping does. */
static const char *
table_of(const char *code)
{
	int32_t offset;

	for (const char *byte = MON_PAD_CALLEE_CODE; *byte != '\0'; byte++)
		if (*code++ != *byte)
			return NULL;
	memcpy(&offset, code, sizeof(offset));
	return code + sizeof(offset) + offset;
}

static uintptr_t
thread_pointer(void)
{
	uintptr_t pointer;

	__asm__("mov %%fs:0, %0" : "=r"(pointer));
	return pointer;
}
#else
static const char *
table_of(const char *code)
{
	const int32_t *words = (const int32_t *)(const void *)code;
	const int32_t *table = words + MON_A64_TABLE - MON_A64_CALLEE;

	/* Any hook may have that branch; only a pad has what it skips. */
	if (words[0] != MON_A64_CALLEE_CODE ||
	    memcmp(words + MON_A64_COUNTING - MON_A64_CALLEE,
		MON_A64_COUNTING_CODE, sizeof(MON_A64_COUNTING_CODE) - 1) != 0)
		return NULL;
	return (const char *)table + *table;
}

static uintptr_t
thread_pointer(void)
{
	return (uintptr_t)__builtin_thread_pointer();
}
#endif

const struct mon_pad_table *
mon_os_pad_table(uintptr_t callee)
{
	const struct mon_pad_table *table =
	    (const void *)table_of((const char *)callee);

	return table != NULL && table->magic == MON_PADS_MAGIC ? table : NULL;
}

struct mon_pad_local *
mon_os_pad_local(void)
{
	return &local;
}

/*
 * A child of _Fork or clone runs no handler, and would go on counting in its
 * parent's file.  With the word wiped it calls the hook, which notices.
 */
void
mon_os_connect_pads(const struct mon_pad_table *table, size_t slot)
{
	uintptr_t *word = (void *)((uintptr_t)table + (uintptr_t)table->slot);

	if (*word != 0)
		return;
	mon_unix_wipe_on_fork(word, mon_os_page_size());
	*word = (uintptr_t)&local.ends[slot] - thread_pointer();
}

#else

const struct mon_pad_table *
mon_os_pad_table(uintptr_t callee)
{
	(void)callee;
	return NULL;
}

struct mon_pad_local *
mon_os_pad_local(void)
{
	return NULL;
}

void
mon_os_connect_pads(const struct mon_pad_table *table, size_t slot)
{
	(void)table;
	(void)slot;
}

#endif
