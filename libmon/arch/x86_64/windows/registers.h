/* x86-64; see os/windows/machine.h. */
#ifndef MON_REGISTERS_H
#define MON_REGISTERS_H

#include <string.h>
#include <windows.h>

#include "os/windows/machine.h"

/* A CONTEXT has the registers in the order of their numbers. */
static inline void
mon_machine_begin_walk(struct mon_walk *walk, const CONTEXT *context)
{
	walk->pc = context->Rip;
	walk->sp = context->Rsp;
	memcpy(walk->registers, (const char *)context + offsetof(CONTEXT, Rax),
	    16 * sizeof(context->Rax));
}

#endif
