/* x86-64; see os/windows/machine.h.  The hook includes this too. */
#ifndef MON_STORAGE_H
#define MON_STORAGE_H

/* Where in the thread's environment block, which %gs points to. */
#define MON_THREAD_STORAGE 0x58

#ifndef __ASSEMBLER__
static inline char **
mon_machine_thread_storage(void)
{
	char **blocks;

	__asm__ volatile("movq %%gs:%c1, %0"
			 : "=r"(blocks)
			 : "i"(MON_THREAD_STORAGE));
	return blocks;
}
#endif

#endif
