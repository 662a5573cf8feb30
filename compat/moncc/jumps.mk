# The wrappers of compat/jumps, which moncc --timed links into a program.

LONGJMPS = longjmp _longjmp siglongjmp __longjmp_chk
SWITCHES = swapcontext setcontext
JUMP_OBJECTS = $(patsubst %,$(O)/compat/jumps/%.o, \
	$(LONGJMPS) $(SWITCHES) __cxa_begin_catch)

jump_kind = $(if $(filter $(1),$(LONGJMPS)),MON_LONGJMP,$(if \
	$(filter $(1),$(SWITCHES)),MON_SWITCH,MON_CATCH))

$(JUMP_OBJECTS): $(O)/compat/jumps/%.o: compat/jumps/wrapper.c libmon/jumps.h
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(filter -m% -W%,$(CFLAGS)) -O2 -fPIC -Ilibmon \
	    $(PROTECTION) -fasynchronous-unwind-tables -DNAME=$* \
	    -DKIND=$(call jump_kind,$*) -c -o $@ $<

$(O)/lib/mon/jumps.a: $(JUMP_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(shell $(CC) -print-prog-name=ar) rcs $@ $^

ifeq ($(EXE),)
MONCC_DATA += lib/mon/jumps.a
endif
