# prof --run needs a dynamic loader that can preload; windows.c says so.
PROF_SOURCES := $(if $(filter windows,$(SYSTEM)), \
	$(filter-out prof/run/% prof/input/proc.c,$(PROF_SOURCES)) \
	prof/run/windows.c, \
	$(filter-out prof/run/windows.c,$(PROF_SOURCES)))
