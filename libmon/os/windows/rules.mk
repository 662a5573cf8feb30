# Links libmon.a, and mon.dll with its import library.

MACHINE = libmon/arch/$(CPU)/windows
SYSTEM_CFLAGS = -mcmodel=small
SYSTEM_SOURCES = $(wildcard libmon/os/windows/*.c $(MACHINE)/*.c) \
	$(MACHINE)/hook.S libmon/format/pe.c
WINDOWS_OBJECTS = $(call libmon_objects,$(LIBMON_SOURCES))

tool = $(shell $(CC) -print-prog-name=$(1))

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

# ld -r would sort a section named .pdata, but not its relocations.
$(O)/libmon/%.unsorted.o: $(O)/libmon/%.o
	$(call tool,objcopy) --rename-section '.pdata=.pdata$$mon' $< $@

$(O)/libmon/libmon.o: $(WINDOWS_OBJECTS:.o=.unsorted.o)
	$(CC) -r -nostdlib -o $@ $^
	$(call tool,objcopy) --wildcard --localize-symbol='mon_*' \
	    $(foreach name,$(OWN_NAMES),--redefine-sym $(name)=_libmon_$(name)) $@

$(O)/lib/libmon.a: $(O)/libmon/libmon.o $(O)/libmon/start_always.o \
    $(call name_objects,$(OWN_NAMES) _monstartup)
	@mkdir -p $(@D)
	rm -f $@
	$(call tool,ar) rcs $@ $^

$(O)/bin/mon.dll: $(WINDOWS_OBJECTS) libmon/os/windows/mon.def
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -static-libgcc -o $@ $^ \
	    -Wl,--build-id,--out-implib,$(O)/libmon/imports.a

$(O)/lib/libmon.dll.a: $(O)/bin/mon.dll $(O)/libmon/start_always.o
	@mkdir -p $(@D)
	cp $(O)/libmon/imports.a $@
	$(call tool,ar) rs $@ $(O)/libmon/start_always.o
