# The headers, moncc, and the names under which it stands in for a compiler.

HEADERS = mon.h prof.h
SHIMS = cc c89 c99 gcc clang c++ g++ clang++ gfortran f77 f95

MONCC_SOURCES = compile compiler files link main order request response words \
	$(if $(EXE),windows,posix)
MONCC_OBJECTS = $(MONCC_SOURCES:%=$(O)/compat/moncc/%.o)

# Names relative to $(O), and to PREFIX.
MONCC_LINKS = bin/monc++$(EXE) $(SHIMS:%=libexec/mon/%$(EXE))
MONCC_DATA = $(HEADERS:%=include/%) $(HEADERS:%=lib/mon/include/%) \
	lib/mon/order.h lib/mon/probe.h lib/mon/stub.a

moncc: $(addprefix $(O)/,bin/moncc$(EXE) $(MONCC_LINKS) $(MONCC_DATA))
all: moncc

$(O)/compat/moncc/%.o: compat/moncc/%.c
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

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

$(O)/lib/mon/order.h $(O)/lib/mon/probe.h: $(O)/lib/mon/%: compat/moncc/%
	@mkdir -p $(@D)
	cp $< $@

# It goes into other people's programs and libraries, whatever CFLAGS says.
$(O)/compat/moncc/stub.o: override CFLAGS += -fPIC -fno-lto -fno-sanitize=all

$(O)/lib/mon/stub.a: $(O)/compat/moncc/stub.o
	@mkdir -p $(@D)
	rm -f $@
	$(shell $(CC) -print-prog-name=ar) rcs $@ $<

-include $(MONCC_OBJECTS:.o=.d) $(O)/compat/moncc/stub.d

.PHONY: moncc
