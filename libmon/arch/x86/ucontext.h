/* Where each system keeps an x86 register in a ucontext_t. */
#ifndef MON_UCONTEXT_H
#define MON_UCONTEXT_H

#include <signal.h>
#include <stddef.h>

#if defined(__FreeBSD__) || defined(__DragonFly__)
#define MON_REGISTER(lower, upper) uc_mcontext.mc_##lower
#elif defined(__NetBSD__)
#define MON_REGISTER(lower, upper) uc_mcontext.__gregs[_REG_##upper]
#elif defined(__OpenBSD__)
#define MON_REGISTER(lower, upper) sc_##lower
#elif defined(__sun) && defined(__i386__)
#define MON_REGISTER(lower, upper) uc_mcontext.gregs[upper]
#else
#define MON_REGISTER(lower, upper) uc_mcontext.gregs[REG_##upper]
#endif

#define MON_PLACE(lower, upper) offsetof(ucontext_t, MON_REGISTER(lower, upper))

#endif
