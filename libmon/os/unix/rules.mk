# Links libmon.a and libmon.so for the ELF systems.

accepted = $(if $(shell $(CC) $(filter -m%,$(CFLAGS)) -Werror $(1) -E -x c \
	/dev/null >/dev/null 2>&1 && echo yes),$(1))

# clang would turn memcmp into bcmp, which old programs define.  -fno-plt came
# with gcc 6.
SYSTEM_CFLAGS := -fPIC -fvisibility=hidden -fno-builtin-bcmp \
	$(call accepted,-fno-plt)

-include libmon/arch/rules.mk

UNUSED_SOURCES = entries/sample_looks.c unwind/pe.c format/pe.c
FOLDERS = libmon/os $(foreach layer,os guest,libmon/$(layer)/unix \
	libmon/$(layer)/$(SYSTEM)) libmon/arch/$(CPU)
# The program's handlers are called through stack.S, as through a wrapper.
WRAPPER_SOURCES = $(wildcard $(FOLDERS:=/wrap_*.[cS]) libmon/arch/$(CPU)/stack.S)
SYSTEM_SOURCES = $(filter-out $(WRAPPER_SOURCES) %/shared_only.c %/spawn.c, \
	$(wildcard $(FOLDERS:=/*.[cS]) $(SHARED_CPU_SOURCES)))

OBJCOPY ?= $(call tool,objcopy)
NM ?= $(call tool,nm)

# Before 2.34, glibc kept threads, timers and dlsym apart from libc.
LIBC_PARTS = $(if $(call defines,__GLIBC__),-lrt -ldl) -lpthread

# musl has no profil(2).
ifeq ($(call defines,__linux__ __GLIBC__),__linux__)
LIBC_GAPS = $(O)/libmon/profil.o
endif

all: $(O)/lib/libmon.a $(O)/lib/libmon.so

# One member, or a link that finds the start in libmon could take libc's hook.
$(O)/libmon/libmon.o: $(call libmon_objects,$(LIBMON_SOURCES))
	$(CC) $(filter -m%,$(CFLAGS)) -r -nostdlib -o $@ $^
	$(OBJCOPY) --wildcard --localize-symbol='mon_*' $@

# What a program with libmon.a must export; see ld's --dynamic-list.
$(O)/lib/mon/exports: $(O)/libmon/libmon.o
	@mkdir -p $(@D)
	$(NM) -gP $< | awk 'BEGIN { print "{" } \
	    $$2 ~ /[BDRTVW]/ { print "\t\"" $$1 "\";" } END { print "};" }' >$@

$(O)/lib/mon/spawn.o: $(O)/libmon/guest/unix/spawn.o
	@mkdir -p $(@D)
	cp $< $@

$(O)/libmon/profil.o: compat/profil.c
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(CPPFLAGS) $(CFLAGS) -Ilibmon \
	    -Ilibmon/arch/$(CPU) $(PROTECTION) -fPIC -c -o $@ $<

$(O)/lib/libmon.a: $(O)/libmon/libmon.o $(O)/libmon/start_always.o $(LIBC_GAPS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcs $@ $^

# A static program may pass LD_PRELOAD on to one of musl's, whose loader gives up
# if a name is missing.  With these weak, the library loads there and lies idle.
GLIBC_NAMES = __getauxval __register_atfork _dl_find_object strerrordesc_np

$(O)/libmon/shared.o: $(call libmon_objects,$(LIBMON_SOURCES) \
    libmon/guest/unix/shared_only.c libmon/guest/unix/spawn.c)
	$(CC) $(filter -m%,$(CFLAGS)) -r -nostdlib -o $@ $^
	$(OBJCOPY) $(GLIBC_NAMES:%=--weaken-symbol=%) $@

# No version script: a versioned mcount would lose to glibc's.  With glibc it
# needs no start files, and they may lack the marks of PROTECTION.
# Its calls stay within it: a program's own runtime calls ours in place of libc.
$(O)/lib/libmon.so.1: $(O)/libmon/shared.o $(LIBC_GAPS)
	@mkdir -p $(@D)
	$(CC) $(filter -m%,$(CFLAGS)) $(LDFLAGS) -shared \
	    $(if $(call defines,__GLIBC__),-nostartfiles) \
	    -Wl,-Bsymbolic-functions \
	    -Wl,-soname,libmon.so.1,-z,nodelete,-z,now -o $@ $^ $(LIBC_PARTS)

$(O)/lib/libmon.so: $(O)/lib/libmon.so.1
	ln -sf libmon.so.1 $@
