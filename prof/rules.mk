PROF_SYSTEM = prof/system/$(if $(filter windows,$(SYSTEM)),windows,posix).c
PROF_SOURCES = $(filter-out prof/system/%, \
	$(wildcard prof/*.c prof/*/*.c prof/*/*/*.c)) \
	$(PROF_SYSTEM) $(wildcard libmon/format/*.c)
PROF_OBJECTS = $(PROF_SOURCES:%.c=$(O)/prof/%.o) $(PROF_UNWINDER)
PROF_INCLUDES = -Iprof -Ilibmon
-include prof/system/$(SYSTEM).mk
include $(filter-out prof/system/%,$(wildcard prof/*/*.mk))

all: $(O)/bin/prof$(EXE)

$(O)/bin/prof$(EXE): $(PROF_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(PROF_OBJECTS) -lm

$(O)/prof/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(PROF_INCLUDES) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# For the tests: PROF=$(O)/sanitized/bin/prof.  A fault must not pass for a
# refusal, whose status is 1, so regress/prof sets the sanitizers' exit code.
SANITIZERS = -fsanitize=address,undefined,float-cast-overflow \
	-fsanitize=float-divide-by-zero -fno-sanitize-recover=all

prof-sanitized:
	$(MAKE) O=$(O)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' \
	    $(O)/sanitized/bin/prof$(EXE)

.PHONY: prof-sanitized

-include $(PROF_OBJECTS:.o=.d)
