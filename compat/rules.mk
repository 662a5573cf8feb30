# The headers, moncc, and the names under which it stands in for a compiler.

# The binutils program that goes with the compiler.
tool = $(shell $(CC) -print-prog-name=$(1))

HEADERS = mon.h prof.h
SHIMS = cc c89 c99 gcc clang c++ g++ clang++ gfortran f77 f95

MONCC_SOURCES = $(filter-out %/stub.c %/stub_hook.c \
	$(if $(EXE),%/posix.c,%/windows.c), \
	$(wildcard compat/moncc/*.c compat/moncc/*/*.c))
# It reads objects and their line numbers with prof's code.
MONCC_SHARED = libmon/format/elf libmon/format/support prof/base/memory \
	prof/base/table prof/symbols/source_pool \
	$(addprefix prof/symbols/dwarf/,inflate lines value)
MONCC_OBJECTS = $(MONCC_SOURCES:%.c=$(O)/%.o) $(MONCC_SHARED:%=$(O)/prof/%.o)

# Names relative to $(O), and to PREFIX.
MONCC_LINKS = bin/monc++$(EXE) $(SHIMS:%=libexec/mon/%$(EXE))
MONCC_DATA = $(HEADERS:%=include/%) $(HEADERS:%=lib/mon/include/%) \
	lib/mon/probe.h $(LINK_AIDS:%=lib/%)

include compat/names/rules.mk

# These may add to the lists above.
include $(wildcard compat/moncc/*.mk)

moncc: $(addprefix $(O)/,bin/moncc$(EXE) $(MONCC_LINKS) $(MONCC_DATA))
all: moncc

$(O)/compat/%.o: compat/%.c
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(PROF_INCLUDES) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(O)/bin/moncc$(EXE): $(MONCC_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

# Windows has no links to count on.
ifeq ($(EXE),)
$(O)/bin/monc++: | $(O)/bin/moncc
	ln -sf moncc $@

$(SHIMS:%=$(O)/libexec/mon/%): | $(O)/bin/moncc
	@mkdir -p $(@D)
	ln -sf ../../bin/moncc $@
else
$(MONCC_LINKS:%=$(O)/%): $(O)/bin/moncc$(EXE)
	@mkdir -p $(@D)
	cp $< $@
endif

$(O)/include/%.h: compat/include/%.h
	@mkdir -p $(@D)
	cp $< $@

$(O)/lib/mon/include/%.h: compat/include/%.h
	@mkdir -p $(@D)
	cp $< $@

$(O)/lib/mon/%.h: compat/moncc/%.h
	@mkdir -p $(@D)
	cp $< $@

-include $(MONCC_OBJECTS:.o=.d) $(O)/compat/moncc/stub.d

.PHONY: moncc
