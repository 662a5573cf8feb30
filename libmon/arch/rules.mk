# Flags that depend on the CPU, for the ELF systems.

# One object without the CET note would take it from the whole program.  The
# assembly gets it from <cet.h>, which older compilers with the flag may lack.
ifneq ($(filter x86_64 i386,$(CPU)),)
SYSTEM_CFLAGS := $(SYSTEM_CFLAGS) $(filter -f%, \
	$(call accepted,-fcf-protection=full -include cet.h))
endif

ifneq ($(filter arm s390x,$(CPU)),)
SHARED_HOOK_SOURCES = libmon/arch/known_call.c
endif

# The hooks call mon_os_aside() with arguments still in vector registers.
NO_VECTORS_x86_64 = -mno-sse -mno-mmx
NO_VECTORS_i386 = -mno-sse -mno-mmx
NO_VECTORS_s390x = -mno-vx
NO_VECTORS_arm = $(call accepted,-mgeneral-regs-only)

# These run on the program's stack, so their frames must be small.
$(O)/libmon/os/linux/aside.o $(O)/libmon/arch/known_call.o: LIBMON_CFLAGS += \
	-O2 -fno-stack-protector $(NO_VECTORS_$(CPU))
