# Flags that depend on the CPU, for the ELF systems.

# A program is marked for branch protection only if all its objects are, so
# every object that may go into one is compiled with PROTECTION.
ifneq ($(filter x86_64 i386,$(CPU)),)
# The assembly needs <cet.h>, which older compilers with the flag may lack.
PROTECTION := $(filter -f%,$(call accepted,-fcf-protection=full -include cet.h))
else ifeq ($(CPU),aarch64)
# libgcc's atomics may be unmarked.  Compilers too old for the second flag get
# neither, since their __builtin_return_address() would keep the signature.
PROTECTION := $(call accepted,-mbranch-protection=standard -mno-outline-atomics)
endif
SYSTEM_CFLAGS += $(PROTECTION)

ifneq ($(filter arm s390x,$(CPU)),)
SHARED_CPU_SOURCES = libmon/arch/known_call.c
else ifneq ($(filter x86_64 i386,$(CPU)),)
SHARED_CPU_SOURCES = libmon/arch/x86/decode.c
endif

# A debugger's "step" passes over code that has no lines.
$(O)/libmon/arch/$(CPU)/hook.o: LIBMON_CFLAGS += -g0

# The hooks call mon_os_aside() with arguments still in vector registers.
NO_VECTORS_x86_64 = -mno-sse -mno-mmx
NO_VECTORS_i386 = -mno-sse -mno-mmx
NO_VECTORS_s390x = -mno-vx
NO_VECTORS_arm = $(call accepted,-mgeneral-regs-only)

# These run on the program's stack, so their frames must be small.
$(O)/libmon/os/linux/aside.o $(O)/libmon/arch/known_call.o: LIBMON_CFLAGS += \
	-O2 -fno-stack-protector $(NO_VECTORS_$(CPU))
