# What moncc links into an image whose pads it will fill in.

ifeq ($(CPU)$(call defines,__linux__ __ILP32__),x86_64__linux__)
PAD_TABLES = lib/mon/pads_program.o lib/mon/pads_library.o
IMPORT_PADS = $(patsubst %,$(O)/compat/import_pads_%.o,512 2048 8192)
LINK_AIDS += $(PAD_TABLES:lib/%=%) mon/import_pads.a

$(PAD_TABLES:%=$(O)/%): $(O)/lib/mon/pads_%.o: compat/pad_table.S \
    libmon/format/pads.h libmon/arch/elf.inc
	@mkdir -p $(@D)
	$(CC) $(filter -m%,$(CFLAGS)) $(PROTECTION) -Ilibmon \
	    $(if $(filter program,$*),-DIN_PROGRAM) -c -o $@ $<

$(IMPORT_PADS): $(O)/compat/import_pads_%.o: compat/import_pads.S \
    libmon/format/pads.h libmon/format/remarks.h libmon/arch/elf.inc
	@mkdir -p $(@D)
	$(CC) $(filter -m%,$(CFLAGS)) $(PROTECTION) -Ilibmon -DCOUNT=$* -c -o $@ $<

$(O)/lib/mon/import_pads.a: $(IMPORT_PADS)
	@mkdir -p $(@D)
	rm -f $@
	$(call tool,ar) rcs $@ $^
endif
