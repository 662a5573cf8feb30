# What moncc links into an image whose pads it will fill in.

ifeq ($(CPU)$(call defines,__linux__ __ILP32__),x86_64__linux__)
PAD_TABLES = lib/mon/pads_program.o lib/mon/pads_library.o
LINK_AIDS += $(PAD_TABLES:lib/%=%)

$(PAD_TABLES:%=$(O)/%): $(O)/lib/mon/pads_%.o: compat/pad_table.S \
    libmon/format/pads.h libmon/arch/elf.inc
	@mkdir -p $(@D)
	$(CC) $(filter -m%,$(CFLAGS)) $(PROTECTION) -Ilibmon \
	    $(if $(filter program,$*),-DIN_PROGRAM) -c -o $@ $<
endif
