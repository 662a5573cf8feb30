/*
 * The stacks that the runtime works on.  A thread borrows one for the length of
 * a call, so there are only as many as have been needed at once.
 *
 * This file runs on the program's stack, with the arguments of a hooked
 * function still in the vector registers, and perhaps before libc has set up
 * thread-local storage.  So it calls nothing but the kernel.
 */
#include <sys/mman.h>

#include "os/linux/linux.h"

enum {
	GUARD_SIZE = 64 * 1024,
	MOST_STACKS = 4096
};

static struct slot {
	char *volatile base;
	int is_taken;
} slots[MOST_STACKS];

static int slots_used;

#ifdef SYS_mmap2
#define SYS_map SYS_mmap2
#else
#define SYS_map SYS_mmap
#endif

void
mon_linux_free_stack(char *base, size_t size)
{
	MON_CALL(munmap, base - GUARD_SIZE, GUARD_SIZE + size);
}

char *
mon_linux_new_stack(size_t size)
{
	const long guard = MON_CALL(map, NULL, GUARD_SIZE + size, PROT_NONE,
	    MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
	const uintptr_t base = (uintptr_t)guard + GUARD_SIZE;

	if (mon_call_failed(guard))
		return NULL;
	if (MON_CALL(mprotect, base, size, PROT_READ | PROT_WRITE) != 0) {
		mon_linux_free_stack((char *)base, size);
		return NULL;
	}
	mon_ask_valgrind(MON_VALGRIND_NEW_STACK, base, base + size);
	mon_unix_share((char *)base, size);
	return (char *)base;
}

MON_INLINE bool
is_aside(void)
{
	const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
	const int count = __atomic_load_n(&slots_used, __ATOMIC_RELAXED);

	for (int i = 0; i < count; i++)
		if (here - (uintptr_t)slots[i].base < MON_STACK_SIZE &&
		    slots[i].base != NULL)
			return true;
	return false;
}

MON_INLINE struct slot *
take_slot(void)
{
	for (int i = 0; i < MOST_STACKS; i++) {
		int known = i;

		if (__atomic_load_n(&slots[i].is_taken, __ATOMIC_RELAXED) ||
		    __atomic_exchange_n(
			&slots[i].is_taken, 1, __ATOMIC_ACQUIRE))
			continue;
		while (known <= i &&
		    !__atomic_compare_exchange_n(&slots_used, &known, i + 1,
			false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
			continue;
		return &slots[i];
	}
	return NULL;
}

/*
 * With no memory for a stack, the program's has to do.  So it does under DRD,
 * which would take ours for the thread's only one, and abort at its end.
 */
void
mon_os_aside(void (*work)(void *), void *argument)
{
	struct slot *slot;
	mon_mask mask;

	if (is_aside()) {
		work(argument);
		return;
	}
	mon_change_mask(SIG_BLOCK, MON_HELD_SIGNALS, &mask);
	if ((slot = take_slot()) != NULL && slot->base == NULL &&
	    mon_ask_valgrind(MON_VALGRIND_DRD_THREAD, 0, 0) == 0)
		slot->base = mon_linux_new_stack(MON_STACK_SIZE);
	if (slot != NULL && slot->base != NULL)
		mon_machine_call_on(
		    work, argument, slot->base + MON_STACK_SIZE);
	else
		work(argument);
	if (slot != NULL)
		__atomic_store_n(&slot->is_taken, 0, __ATOMIC_RELEASE);
	mon_change_mask(SIG_SETMASK, mask, NULL);
}

static MON_THREAD_LOCAL bool is_in_handler;

/*
 * If it left the signal stack, the kernel would take that to be free, and put
 * the frame of a fault over the handler's.
 */
void
mon_linux_aside_in_handler(void (*work)(void *), void *argument)
{
	if (!mon_linux_is_runtimes_stack((uintptr_t)&work)) {
		mon_os_aside(work, argument);
		return;
	}
	/* qemu for riscv64 ignores sa_mask.  The return undoes this. */
	mon_change_mask(SIG_BLOCK, MON_HELD_SIGNALS, NULL);
	is_in_handler = true;
	work(argument);
	is_in_handler = false;
}

void
mon_unix_hold_signals(struct mon_unix_hold *hold)
{
	hold->was_held = is_in_handler || is_aside();
	if (!hold->was_held)
		mon_change_mask(SIG_BLOCK, MON_HELD_SIGNALS, &hold->mask);
}

void
mon_unix_release_signals(const struct mon_unix_hold *hold)
{
	if (!hold->was_held)
		mon_change_mask(SIG_SETMASK, hold->mask, NULL);
}
