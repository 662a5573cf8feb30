# The names that old programs took from libc or the linker.  Each file is a
# member of its own, so that a link takes only what the program lacks.

NAME_OBJECTS = $(patsubst %.c,$(O)/%.o,$(filter-out %/names_mold.c \
	$(if $(EXE),%/in_library.c),$(wildcard compat/names/*.c)))

# One member for each hook that glibc has as a strong symbol; see stub_hook.c.
STUB_HOOKS = $(if $(call defines,__GLIBC__),$(patsubst %,$(O)/compat/stub/%.o, \
	__fentry__ _mcount __cyg_profile_func_enter))

# Names relative to $(O)/lib.
LINK_AIDS = mon/stub.a mon/names.a mon/counters.a $(if $(EXE),,mon/names.ld \
	mon/names_mold.a mon/exports mon/start/gcrt1.o mon/jumps.a mon/spawn.o)

# These go into other people's programs and libraries, whatever CFLAGS says.
$(NAME_OBJECTS) $(O)/compat/names/names_mold.o $(O)/compat/moncc/stub.o \
    $(STUB_HOOKS) $(O)/compat/counters.o: override CFLAGS := \
	$(filter-out -p -pg -finstrument-functions -fsanitize=%,$(CFLAGS)) \
	-fPIC -fno-lto $(PROTECTION)

$(O)/compat/stub/%.o: compat/moncc/stub_hook.c
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(CPPFLAGS) $(CFLAGS) -DNAME=$* -c -o $@ $<

$(O)/lib/mon/stub.a: $(O)/compat/moncc/stub.o $(STUB_HOOKS)
$(O)/lib/mon/names.a: $(NAME_OBJECTS)
$(O)/lib/mon/names_mold.a: $(O)/compat/names/names_mold.o
$(O)/lib/mon/counters.a: $(O)/compat/counters.o
$(patsubst %,$(O)/lib/mon/%.a,stub names names_mold counters):
	@mkdir -p $(@D)
	rm -f $@
	$(call tool,ar) rcs $@ $^

$(O)/lib/mon/names.ld: compat/names/names.ld
$(O)/lib/mon/start/gcrt1.o: compat/names/gcrt1.ld
$(O)/lib/mon/names.ld $(O)/lib/mon/start/gcrt1.o:
	@mkdir -p $(@D)
	cp $^ $@
