# gcc is given this folder with -B; see assembler.h.

ifeq ($(EXE),)
MONCC_DATA += lib/mon/lto/as

$(O)/lib/mon/lto/as: | $(O)/bin/moncc
	@mkdir -p $(@D)
	ln -sf ../../../bin/moncc $@
endif
