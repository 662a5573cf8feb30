# Links libmon.a, and mon.dll with its import library.

MACHINE = libmon/arch/$(CPU)/windows
SYSTEM_CFLAGS = -mcmodel=small
UNUSED_SOURCES = entries/sample_signals.c recorders/walker.c unwind/unwind.c \
	unwind/cfi.c unwind/follow.c format/elf.c
SYSTEM_SOURCES = $(filter-out %/name.S %/dll.c,$(wildcard libmon/os/*.c \
	libmon/os/windows/*.c libmon/guest/windows/*.c $(MACHINE)/*.[cS]))
WINDOWS_OBJECTS = $(call libmon_objects,$(LIBMON_SOURCES))
DLL_OBJECT = $(call libmon_objects,libmon/guest/windows/dll.c)
-include $(DLL_OBJECT:.o=.d)

# A program may have its own function by one of these names.  A weak definition
# does not bring in its member here, so each is a member that jumps to the core.
OWN_NAMES = monitor monitor_words monstartup moncontrol \
	__cyg_profile_func_enter __cyg_profile_func_exit
name_objects = $(1:%=$(O)/libmon/names/%.o)

all: $(O)/lib/libmon.a $(O)/lib/libmon.dll.a $(O)/bin/mon.dll

$(call name_objects,$(OWN_NAMES)): JUMP_TARGET = _libmon_$*
# gcc -p has main call this, but the start file of -pg defines it.
$(call name_objects,_monstartup): JUMP_TARGET = __monstartup

$(call name_objects,$(OWN_NAMES) _monstartup): $(O)/libmon/names/%.o: \
    $(MACHINE)/name.S
	@mkdir -p $(@D)
	$(CC) -DNAME=$* -DTARGET=$(JUMP_TARGET) -c -o $@ $<

# Each of these defines CORE_MEMBERS and ARCHIVER.
include libmon/os/windows/$(if $(findstring LLD,$(shell $(CC) $(LDFLAGS) \
	-Wl,--version 2>&1)),separate,joined).mk

$(O)/lib/libmon.a: $(CORE_MEMBERS) $(O)/libmon/start_always.o \
    $(call name_objects,$(OWN_NAMES) _monstartup)
	@mkdir -p $(@D)
	rm -f $@
	$(ARCHIVER) rcs $@ $^

$(O)/bin/mon.dll: $(WINDOWS_OBJECTS) $(DLL_OBJECT) libmon/os/windows/mon.def
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -static-libgcc -o $@ $^ \
	    -Wl,--build-id,--out-implib,$(O)/libmon/imports.a

$(O)/lib/libmon.dll.a: $(O)/bin/mon.dll $(O)/libmon/start_always.o
	@mkdir -p $(@D)
	cp $(O)/libmon/imports.a $@
	$(ARCHIVER) rs $@ $(O)/libmon/start_always.o
