# GNU make.  Everything is built under $(O), laid out as it is installed.
#
#	make CC=aarch64-linux-gnu-gcc O=obj/aarch64	another target
#	make SYSTEM=posix O=obj/posix			the plain back end

VERSION = 1.0
PREFIX ?= /usr/local
O ?= obj

CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wconversion -Wformat=2 -Wvla $(if $(call defines,__clang__),$(CLANG_WARNINGS))
# Our constants are enums, which clang's -Wconversion would keep from doubles.
# And clang 8 wants more braces in {0}.
CLANG_WARNINGS = -Wno-unknown-warning-option -Wno-enum-float-conversion \
	-Wno-missing-braces
BASE_CFLAGS = -std=c11 $(WARNINGS) -DMON_VERSION='"$(VERSION)"' \
	-D_FILE_OFFSET_BITS=64 -MMD -MP

# The compiler's macros name the target even under -m32 or a wrapper.
MACROS := $(shell $(CC) $(CFLAGS) -dM -E -include limits.h -x c /dev/null | \
	cut -d ' ' -f 2)
defines = $(filter $(1),$(MACROS))
SYSTEM ?= $(if $(call defines,_WIN32),windows,$(if \
	$(call defines,__linux__),linux,posix))
EXE = $(if $(filter windows,$(SYSTEM)),.exe)

all:

include libmon/rules.mk
include prof/rules.mk
include compat/rules.mk
include compat/install.mk
include regress/rules.mk

clean:
	rm -rf $(O)

.PHONY: all clean
.DELETE_ON_ERROR:
