# On Linux, prof walks other processes' stacks with the runtime's own unwinder.
ifeq ($(SYSTEM),linux)
PROF_SOURCES := $(filter-out prof/waits/elsewhere.c,$(PROF_SOURCES))
PROF_UNWINDER = $(call libmon_objects, \
	$(addprefix libmon/unwind/,cfi.c follow.c frames.c unwind.c) \
	$(filter %/decode.c libmon/arch/arm/frames.c libmon/arch/arm/table.c, \
	    $(LIBMON_SOURCES:libmon/format/%=)))
$(O)/prof/prof/waits/%.o: PROF_INCLUDES += -Ilibmon/arch/$(CPU) -D_GNU_SOURCE
else
PROF_SOURCES := $(filter-out prof/waits/%,$(PROF_SOURCES)) prof/waits/elsewhere.c
endif
