/*
 * The kernel puts kilobytes on the stack for each signal, so every thread gets
 * an alternate signal stack of the runtime's for its samples.  A thread can
 * have only one, so the program's own is kept aside.  It is given back to the
 * kernel during sigaltstack(), and while a handler runs on it.
 *
 * Ours also draws handlers that would have run on the thread's own stack.  For
 * those a second one is made, with that much room, when it is first needed.
 */
#include <sys/resource.h>

#include "machine.h"
#include "os/linux/linux.h"
#include "os/memory.h"

/* SS_AUTODISARM: the program switches contexts in its handlers. */
#define DISARMS_ITSELF (1U << 31)

struct signal_stack {
	char *base;
	pid_t thread; /* 0 if it is spare */
	bool blocks_samples;
	struct signal_stack *next, *next_spare;
};

/* For a stack without a limit. */
#define MOST_ROOM ((size_t)(sizeof(void *) > 4 ? 1024 : 64) * 1024 * 1024)

static struct signal_stack *all, *spares;
static size_t usual_room;

static MON_THREAD_LOCAL struct signal_stack *own;
static MON_THREAD_LOCAL stack_t programs = {.ss_flags = SS_DISABLE};
static MON_THREAD_LOCAL stack_t roomy; /* its size may come before its place */
static MON_THREAD_LOCAL bool blocks_samples, is_ending;

static stack_t
own_stack(void)
{
	return (stack_t){.ss_sp = own->base,
	    .ss_size = MON_STACK_SIZE - sizeof(struct signal_stack)};
}

static stack_t
current_stack(void)
{
	stack_t current = {.ss_flags = SS_DISABLE};

	MON_CALL(sigaltstack, NULL, &current);
	return current;
}

static bool
holds(const stack_t *stack, uintptr_t address)
{
	return stack->ss_sp != NULL &&
	    address - (uintptr_t)stack->ss_sp < stack->ss_size;
}

bool
mon_linux_is_runtimes_stack(uintptr_t address)
{
	return own != NULL &&
	    (address - (uintptr_t)own->base < MON_STACK_SIZE ||
		holds(&roomy, address));
}

/* A stack that was set by a direct system call is left alone. */
static bool
may_replace(const stack_t *current)
{
	return own != NULL &&
	    ((unsigned)programs.ss_flags & DISARMS_ITSELF) == 0 &&
	    (current->ss_size == 0 || current->ss_sp == programs.ss_sp ||
		current->ss_sp == roomy.ss_sp);
}

bool
mon_linux_reclaim_stack(void)
{
	const stack_t current = current_stack();
	stack_t stack;

	if ((current.ss_flags & SS_ONSTACK) != 0)
		return false;
	if (may_replace(&current)) {
		stack = own_stack();
		MON_CALL(sigaltstack, &stack, NULL);
	}
	return true;
}

/* The return from a signal restores the stack that its context names. */
void
mon_linux_reclaim_stack_after(ucontext_t *context)
{
	if (may_replace(&context->uc_stack) &&
	    !holds(&context->uc_stack, mon_machine_registers(context).sp))
		context->uc_stack = own_stack();
}

/* Gives the kernel the program's stack.  False while on the runtime's. */
static bool
lend_stack(void)
{
	return !mon_linux_is_runtimes_stack((uintptr_t)current_stack().ss_sp) ||
	    MON_CALL(sigaltstack, &programs, NULL) == 0;
}

static struct signal_stack *
take_stack(void)
{
	struct signal_stack *stack = spares;
	char *base;

	if (stack != NULL) {
		spares = stack->next_spare;
	} else if ((base = mon_linux_new_stack(MON_STACK_SIZE)) != NULL) {
		stack =
		    (struct signal_stack *)(void *)(base + MON_STACK_SIZE) - 1;
		*stack = (struct signal_stack){.base = base, .next = all};
		all = stack;
	}
	return stack;
}

void
mon_unix_thread_begins(void)
{
	const bool is_new = own == NULL;

	/*
	 * After a signal on a stack that it has been told of, valgrind takes
	 * the thread's next frame for a switch of stacks, and reports its use.
	 */
	if (is_ending || mon_is_under_valgrind())
		return;
	if (is_new && (own = take_stack()) == NULL)
		return;
	own->thread = (pid_t)mon_os_thread_id();
	own->blocks_samples = blocks_samples;
	if (is_new)
		mon_linux_reclaim_stack();
}

/* A thread may end in a handler, and so still be running on the stack. */
void
mon_unix_thread_ends(uintptr_t stack_pointer)
{
	is_ending = true;
	if (own == NULL)
		return;
	own->thread = 0;
	if (!mon_linux_is_runtimes_stack(stack_pointer) && lend_stack()) {
		if (roomy.ss_sp != NULL)
			mon_linux_free_stack(roomy.ss_sp, roomy.ss_size);
		own->next_spare = spares;
		spares = own;
	}
	own = NULL;
}

long
mon_linux_set_programs_stack(const stack_t *stack, stack_t *old)
{
	const bool is_lent = lend_stack();
	const long result = MON_CALL(sigaltstack, stack, old);

	if (result == 0 && old != NULL && !is_lent)
		*old = programs;
	if (result == 0 && stack != NULL) {
		programs = current_stack();
		programs.ss_flags &= ~SS_ONSTACK;
	}
	mon_linux_reclaim_stack();
	return result;
}

const stack_t *
mon_linux_programs_stack(void)
{
	return programs.ss_size != 0 ? &programs : NULL;
}

void
mon_linux_note_stack_limit(void)
{
	uint64_t limits[2] = {MON_STACK_SIZE, 0};

	MON_CALL(prlimit64, 0, RLIMIT_STACK, NULL, limits);
	usual_room = limits[0] < MOST_ROOM ? (size_t)limits[0] : MOST_ROOM;
}

void
mon_linux_note_stack_size(size_t size)
{
	roomy.ss_size = size;
}

const stack_t *
mon_linux_roomy_stack(uintptr_t address)
{
	if (holds(&roomy, address))
		return NULL;
	if (roomy.ss_size == 0)
		roomy.ss_size = usual_room;
	if (roomy.ss_sp == NULL && roomy.ss_size > MON_STACK_SIZE / 2) {
		roomy.ss_size = mon_round_up(
		    roomy.ss_size + MON_STACK_SIZE, MON_STACK_SIZE);
		if ((roomy.ss_sp = mon_linux_new_stack(roomy.ss_size)) == NULL)
			roomy.ss_size = 1; /* too little to try again */
	}
	return roomy.ss_sp != NULL ? &roomy : NULL;
}

/* The stack has a copy, for a thread that starts this one's timer. */
void
mon_linux_note_blocking(bool blocks)
{
	blocks_samples = blocks;
	if (own != NULL)
		__atomic_store_n(
		    &own->blocks_samples, blocks, __ATOMIC_RELAXED);
}

bool
mon_linux_blocks_samples(void)
{
	return blocks_samples;
}

bool
mon_os_blocks_samples(const struct mon_os_timer *timer)
{
	if (timer->thread == (pid_t)mon_os_thread_id())
		return blocks_samples;
	for (const struct signal_stack *stack = all; stack; stack = stack->next)
		if (stack->thread == timer->thread)
			return __atomic_load_n(
			    &stack->blocks_samples, __ATOMIC_RELAXED);
	return false;
}
