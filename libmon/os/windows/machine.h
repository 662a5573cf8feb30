/*
 * What Windows needs of a CPU.  arch/CPU/windows/ defines these functions, the
 * hook, name.S for rules.mk, and:
 *
 * registers.h	mon_machine_begin_walk()	from a CONTEXT
 * storage.h	mon_machine_thread_storage()	the thread's block for each
 * image
 *
 * The functions run while a thread is suspended, so they only read memory.
 */
#ifndef MON_WINDOWS_MACHINE_H
#define MON_WINDOWS_MACHINE_H

#include "format/pe.h"

/* A loaded image. */
struct mon_code {
	struct mon_bytes image;
	struct mon_bytes functions; /* its MON_PE_FUNCTIONS */
	uintptr_t low, high;	    /* its code */
};

/* One frame of a thread's stack. */
struct mon_walk {
	uintptr_t pc, sp;
	uintptr_t registers[32];
	bool is_interrupted;		 /* so pc is no return address */
	uintptr_t stack_low, stack_high; /* what may be read */
};

/* Goes to the caller of a frame in this code.  False if it cannot. */
bool mon_machine_step(struct mon_walk *walk, const struct mon_code *code);

/* For a thread that is in a system call, the function that made it; else 0. */
uintptr_t mon_machine_system_call(const struct mon_code *code, uintptr_t pc);

#endif
