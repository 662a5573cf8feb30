# install, install-runtime, uninstall, dist and demo.

# Names relative to $(O), and to PREFIX.
COMMANDS = bin/prof$(EXE) bin/moncc$(EXE) $(if $(EXE),bin/mon.dll)
RUNTIME = libmon.a $(LINK_AIDS) $(if $(EXE),libmon.dll.a,libmon.so.1 libmon.so)
INSTALLED = $(COMMANDS) $(MONCC_LINKS) $(sort $(MONCC_DATA) $(RUNTIME:%=lib/%))

MANUALS = $(notdir $(wildcard man/*.[1-8]))
manual_path = share/man/man$(subst .,,$(suffix $(1)))/$(1)
MANUAL_LINKS = monc++.1 monstartup.3 moncontrol.3 MARK.3
manual_of = $(if $(filter %.1,$(1)),moncc.1,monitor.3)

# Where moncc looks for the runtime of a target that is not its own.
TARGET = $(shell $(CC) $(CFLAGS) -dM -E -x c compat/moncc/probe.h | awk -F '"' \
	'/MON_CPU /{ cpu = $$2 } /MON_SYSTEM /{ os = $$2 } END { print cpu "-" os }')

# The shell takes these from its environment, so any character may be in them.
FULL_PREFIX = $(if $(filter-out /%,$(firstword $(PREFIX))),$(CURDIR)/)$(PREFIX)
install install-runtime uninstall: export MON_PREFIX = $(FULL_PREFIX)
install install-runtime uninstall: export MON_ROOT = $(DESTDIR)$(FULL_PREFIX)

# $(call put,FILE,NAME): links stay links, and a file in use is not overwritten.
define put
	@umask 022 && mkdir -p "$$MON_ROOT/$(dir $(2))" && \
	    rm -f "$$MON_ROOT/$(2)" && cp -P $(1) "$$MON_ROOT/$(2)" && \
	    { [ -h $(1) ] || chmod a+rX,go-w "$$MON_ROOT/$(2)"; }

endef

define link_manual
	@ln -sf $(call manual_of,$(1)) "$$MON_ROOT/$(call manual_path,$(1))"

endef

# Without this the loader would not find a new libmon.so in /usr/local.
refresh_loader = $(if $(DESTDIR),,$(if $(filter linux,$(SYSTEM)),$(if $(filter \
	/usr /usr/local,$(PREFIX)),@[ ! -w /etc/ld.so.cache ] || /sbin/ldconfig)))

RPATH = $(if $(EXE)$(filter /usr,$(PREFIX)),,-Wl$(comma)-rpath$(comma)$${libdir} )
comma = ,

install: all
	$(foreach file,$(INSTALLED),$(call put,$(O)/$(file),$(file)))
	$(foreach page,$(MANUALS),$(call put,man/$(page),$(call manual_path,$(page))))
	$(foreach page,$(MANUAL_LINKS),$(call link_manual,$(page)))
	@umask 022 && mkdir -p "$$MON_ROOT/lib/pkgconfig" && { \
	    printf 'prefix=%s\n' "$$MON_PREFIX" | sed 's/[ "'\''#\\]/\\&/g' && \
	    sed -e 's/@VERSION@/$(VERSION)/; s/@RPATH@/$(RPATH)/' \
	    -e 's/@LIBC_PARTS@/$(LIBC_PARTS)/' compat/mon.pc.in; \
	} >"$$MON_ROOT/lib/pkgconfig/mon.pc"
	$(refresh_loader)
	@printf 'Installed in %s.  For a plain cc -p, put %s first on PATH.\n' \
	    "$$MON_ROOT" "$$MON_PREFIX/libexec/mon"

runtime: $(RUNTIME:%=$(O)/lib/%)

# Adds the target of CC to an installation, for its moncc to cross-compile to.
install-runtime: runtime
	$(foreach file,$(RUNTIME),$(call put,$(O)/lib/$(file),lib/$(TARGET)/$(file)))
	$(if $(EXE),$(call put,$(O)/bin/mon.dll,lib/$(TARGET)/mon.dll))

uninstall:
	@[ ! -d "$$MON_ROOT" ] || { cd "$$MON_ROOT" && \
	for stub in lib/*-*/mon/stub.a; do \
		dir=$${stub%/mon/stub.a}; \
		[ -f "$$stub" ] || continue; \
		(cd "$$dir" && rm -f libmon.a libmon.so libmon.so.1 libmon.dll.a \
		    mon.dll mon/stub.a mon/names.a mon/names.ld mon/exports \
		    mon/names_mold.a mon/counters.a mon/spawn.o \
		    mon/pads_program.o mon/pads_library.o \
		    mon/start/gcrt1.o mon/jumps.a); \
		rmdir "$$dir/mon/start" "$$dir/mon" "$$dir" 2>/dev/null; \
	done; \
	rm -f $(INSTALLED) lib/pkgconfig/mon.pc $(foreach page,$(MANUALS) \
	    $(MANUAL_LINKS),$(call manual_path,$(page))) && \
	{ rmdir lib/mon/*/ lib/mon libexec/mon 2>/dev/null || :; }; }
	$(refresh_loader)

DIST = libmon-$(VERSION)
DIST_FILES = $(wildcard Makefile README libmon prof man compat regress .ci \
	.clang-format .clang-tidy .gitignore)

dist:
	rm -rf $(O)/$(DIST)
	mkdir -p $(O)/$(DIST)
	cp -RP $(DIST_FILES) $(O)/$(DIST)
	cd $(O) && tar -cf $(DIST).tar $(DIST) && gzip -9nf $(DIST).tar
	mv $(O)/$(DIST).tar.gz .
	rm -rf $(O)/$(DIST)

# It shows the three commands as a user would type them.
demo:
	@$(MAKE) -q all || { echo 'Building libmon in $(O) ...' && $(MAKE) -s all; }
	@mkdir -p $(O)/demo && cp compat/demo/sort.c $(O)/demo
	@cd $(O)/demo && PATH="$$PWD/../bin:$$PATH" && \
	    for command in 'moncc -O2 -p -o sort sort.c' ./sort 'prof sort'; do \
		echo "\$$ $$command" && $$command || exit; \
	    done

demo: export MONCC = $(CC)
demo: MAKEFLAGS += --no-print-directory

.PHONY: runtime install install-runtime uninstall dist demo
