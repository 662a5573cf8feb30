/* Reads clocks through the vDSO, as libc's clock_gettime would. */
#include <string.h>
#include <sys/auxv.h>

#include "format/elf.h"
#include "os/linux/linux.h"

static int (*quick_clock)(clockid_t, struct mon_kernel_time *);

static void
look_in(
    void *image, const struct mon_elf *elf, const struct mon_elf_section *table)
{
	const struct mon_bytes symbols =
	    mon_elf_mapped(image, table->offset, table->size);
	/* One segment holds both this table and the code. */
	const uintptr_t bias =
	    (uintptr_t)symbols.data - (uintptr_t)table->address;
	struct mon_elf_section strings;
	struct mon_elf_symbol symbol;
	struct mon_bytes names;

	if (!mon_elf_section(elf, table->link, &strings))
		return;
	names = mon_elf_mapped(image, strings.offset, strings.size);
	for (size_t i = 0; mon_elf_symbol(elf, symbols, names, i, &symbol); i++)
		if (symbol.name != NULL &&
		    (strcmp(symbol.name, "__vdso_clock_gettime") == 0 ||
			strcmp(symbol.name, "__kernel_clock_gettime") == 0))
			quick_clock =
			    (int (*)(clockid_t, struct mon_kernel_time *))(
				bias + (uintptr_t)symbol.address);
}

/* The kernel maps the whole file, with its section headers. */
void
mon_linux_prepare_clock(void)
{
	void *image = (void *)mon_linux_auxiliary(AT_SYSINFO_EHDR);
	struct mon_elf_section section;
	struct mon_elf elf;

	if (image == NULL ||
	    mon_elf_open(mon_elf_mapped, image, &elf) != MON_OK)
		return;
	for (size_t i = 0; mon_elf_section(&elf, i, &section); i++)
		if (section.type == MON_SHT_DYNSYM)
			look_in(image, &elf, &section);
}

int
mon_sys_clock_gettime(clockid_t clock, struct timespec *now)
{
	struct mon_kernel_time time = {0, 0};

	if ((clock != CLOCK_MONOTONIC || quick_clock == NULL ||
		quick_clock(clock, &time) != 0) &&
	    mon_linux_checked(MON_CALL(clock_gettime, clock, &time)) != 0)
		return -1;
	now->tv_sec = time.seconds;
	now->tv_nsec = time.nanoseconds;
	return 0;
}
