/*
 * What the runtime needs of a CPU.  arch/CPU/ holds the hooks (see hook.h) and:
 *
 * arch.h
 *	mon_arch_prepare()	called once, before any hook can do anything
 *	mon_arch_ticks()	a fast clock that runs at a constant rate
 *	mon_arch_add(), mon_arch_exchange()	atomic with respect to signals
 *	mon_arch_code_address()	a return address without its signature
 *	MON_ARCH_PUSHED_ARGUMENTS	bytes that a call to a timed hook
 *				pushes, or that a callee may write in its
 *				caller's frame
 *
 * machine.h, for Unix systems
 *	mon_machine_registers()	from a signal's context
 *	mon_machine_register()	any one of them, by its DWARF number
 *	MON_MACHINE_REGISTERS	the first number that it does not take
 *	MON_MACHINE_SP, MON_MACHINE_FP	their DWARF numbers
 *	MON_MACHINE_CFA_BIAS	a frame's CFA less its caller's stack pointer
 *	MON_MACHINE_RED_ZONE	bytes below the stack pointer that stay intact
 *	MON_MACHINE_ENTRY_RULES	unwind a function at its first instruction
 *	MON_MACHINE_FRAME_RULES	unwind one that keeps a frame pointer
 *	MON_MACHINE_FRAME_GIVES_SP	whether those find the exact sp
 *	MON_MACHINE_SPARE	optional: a second frame pointer
 *	MON_MACHINE_RESULT(), MON_MACHINE_CALL_SIZE,
 *	mon_machine_is_system_call()	optional: see os/posix/asleep.c
 *	MON_MACHINE_DECODES	optional: see instructions.h
 *	MON_MACHINE_HAS_OWN_TABLES	optional: see frame_rules.h
 *
 * stack.S, for Unix systems
 *	mon_machine_call_on()	below
 *
 * kernel.h, for Linux
 *	mon_kernel_call()	a system call, which returns -errno if it fails
 *	mon_kernel_clone()	starts a thread, whose function never returns;
 *				the kernel clears the word when it has ended
 *	MON_KERNEL_ALIGNS_PAIRS	defined if a 64-bit argument starts in an
 *				even register
 *	MON_GLIBC_SPAWN		the current version of posix_spawn, if glibc
 *				has an older one too
 *	MON_GLIBC_POPEN		likewise
 *	MON_KERNEL_ASK_VALGRIND()	optional: a no-op that valgrind sees
 *
 * windows/, for Windows
 *	its own hook, and what os/windows/machine.h lists
 */
#ifndef MON_ARCH_COMMON_H
#define MON_ARCH_COMMON_H

#include <stdbool.h>
#include <stdint.h>

#define MON_INLINE static inline __attribute__((always_inline))

/* Calls work(argument) on the stack that ends at top, a multiple of 16. */
void mon_machine_call_on(void (*work)(void *), void *argument, void *top);

struct mon_registers {
	uintptr_t pc, sp, fp;
	uintptr_t link; /* the return address register, or 0 */
	uintptr_t spare;
	uintptr_t pc_tag; /* what mon_arch_code_address() took from pc */
};

#endif
