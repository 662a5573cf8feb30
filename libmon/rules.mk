# The runtime.  os/SYSTEM/rules.mk names that system's sources and the portable
# ones that it has no use for, and links the libraries.

CPU := $(strip $(if $(call defines,__x86_64__),x86_64, \
	$(if $(call defines,__i386__),i386, \
	$(if $(call defines,__aarch64__),aarch64, \
	$(if $(call defines,__riscv),riscv64, \
	$(if $(call defines,__s390x__),s390x, \
	$(if $(call defines,__powerpc64__),ppc64le, \
	$(if $(call defines,__arm__),arm, \
	$(error libmon has no hook for this CPU; see libmon-internals(7))))))))))

# The runtime must not be profiled or sanitized itself, whatever CFLAGS holds.
LIBMON_CFLAGS = $(BASE_CFLAGS) $(CPPFLAGS) \
	$(filter-out -p -pg -finstrument-functions -fsanitize=%,$(CFLAGS)) \
	-Ilibmon -Ilibmon/os/$(SYSTEM) -Ilibmon/arch/$(CPU) -D_GNU_SOURCE \
	-fno-lto -fno-function-sections -fno-data-sections -fno-common \
	-fasynchronous-unwind-tables $(SYSTEM_CFLAGS)

# The order matters: see mon_code_begins in os/images.h.
LAYERS = entries control recorders storage unwind sample format
LIBMON_SOURCES = libmon/code_begins.c \
	$(filter-out $(UNUSED_SOURCES:%=libmon/%), \
	    $(wildcard $(LAYERS:%=libmon/%/*.c))) \
	$(SYSTEM_SOURCES) libmon/code_ends.c $(WRAPPER_SOURCES) \
	libmon/data_ends.c

libmon_objects = $(patsubst %,$(O)/libmon/%.o, \
	$(basename $(patsubst libmon/%,%,$(1))))

$(O)/libmon/%.o: libmon/%.c
	@mkdir -p $(@D)
	$(CC) $(LIBMON_CFLAGS) -c -o $@ $<

$(O)/libmon/%.o: libmon/%.S
	@mkdir -p $(@D)
	$(CC) $(LIBMON_CFLAGS) -c -o $@ $<

include libmon/os/$(SYSTEM)/rules.mk

-include $(patsubst %.o,%.d,$(call libmon_objects,$(LIBMON_SOURCES)))
