# Links libmon.a and libmon.so for the ELF systems.

SYSTEM_CFLAGS = -fPIC -fno-plt -fvisibility=hidden
UNIX_SOURCES = $(filter-out %/shared_only.c,$(wildcard libmon/os/unix/*.c \
	libmon/os/$(SYSTEM)/*.c libmon/arch/$(CPU)/hook.c \
	libmon/arch/$(CPU)/hook.S libmon/arch/$(CPU)/count.c))
WRAPPER_SOURCES = $(wildcard libmon/os/unix/wrap_*.c \
	libmon/os/$(SYSTEM)/wrap_*.c)
SYSTEM_SOURCES = $(filter-out $(WRAPPER_SOURCES),$(UNIX_SOURCES))

OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

# musl has no profil(2).
ifeq ($(call defines,__linux__ __GLIBC__),__linux__)
LIBC_GAPS = $(O)/libmon/profil.o
endif

all: $(O)/lib/libmon.a $(O)/lib/libmon.so

# One member, or a link that finds the start in libmon could take libc's hook.
$(O)/libmon/libmon.o: $(call libmon_objects,$(LIBMON_SOURCES))
	$(CC) $(filter -m%,$(CFLAGS)) -r -nostdlib -o $@ $^
	$(OBJCOPY) --wildcard --localize-symbol='mon_*' $@

$(O)/libmon/profil.o: compat/profil.c
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(CPPFLAGS) $(CFLAGS) -Ilibmon \
	    -Ilibmon/arch/$(CPU) -fPIC -c -o $@ $<

$(O)/lib/libmon.a: $(O)/libmon/libmon.o $(O)/libmon/start_always.o $(LIBC_GAPS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcs $@ $^

# No version script: a versioned mcount would lose to glibc's.
$(O)/lib/libmon.so.1: $(call libmon_objects,$(LIBMON_SOURCES) \
    libmon/os/unix/shared_only.c) $(LIBC_GAPS)
	@mkdir -p $(@D)
	$(CC) $(filter -m%,$(CFLAGS)) $(LDFLAGS) -shared -pthread \
	    -Wl,-soname,libmon.so.1,-z,nodelete,-z,now -o $@ $^

$(O)/lib/libmon.so: $(O)/lib/libmon.so.1
	ln -sf libmon.so.1 $@
