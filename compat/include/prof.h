/*
 * MARK(name) gives the code from there to the next mark, or to the end of the
 * function, a row of its own in prof(1): M.name.  Marks do nothing unless MARK
 * is defined before this file is included, as by "cc -p -DMARK".
 *
 * As on System V, a mark is a block, so the semicolon is optional.
 */
#ifndef _MON_PROF_H
#define _MON_PROF_H

#ifndef MARK
#define MARK(name) \
	{          \
	}
#else
#undef MARK

#ifdef __cplusplus
extern "C" void _mon_mark(void);
#else
extern void _mon_mark(void);
#endif

/*
 * The compiler may copy a mark, and %= numbers the copies.  The second asm
 * emits nothing: it keeps the call from becoming a jump, or from being merged
 * with another mark's.
 */
#define MARK(name)                                                    \
	{                                                             \
		__asm__ __volatile__(".ifndef M." #name "\n"          \
				     "M." #name ":\n"                 \
				     ".else\n"                        \
				     "M." #name ".%=:\n"              \
				     ".endif"                         \
				     :);                              \
		_mon_mark();                                          \
		__asm__ __volatile__(".ifdef M." #name "\n.endif" :); \
	}
#endif

#endif
