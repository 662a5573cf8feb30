# TESTS picks files or folders of regress/, or one case as file.sh:name.
test: all
	@BUILD='$(abspath $(O))' CC='$(CC)' sh regress/run $(TESTS)

# The cases that need a browser or a build system, or that rebuild the product,
# and those that repeat a case of "test" with clang.
test-slow: TESTS = slow $(patsubst %,'%:[a-z0-9_]*_clang',compat libmon prof)
test-slow: test

test-fuzz: TESTS = fuzz
test-fuzz: test

# Builds libmon and tests moncc with the newest compilers and linkers.
NEWEST = $(TOOLCHAINS)/newest/bin
test-newest: TESTS = compat libmon/legacy.sh:1988_posting
test-newest:
	@[ -d '$(NEWEST)' ] || { echo 'no newest compilers; first run' \
	    'eval "$$(.ci/toolchains DIR)"' >&2; exit 1; }
	@PATH='$(NEWEST)':"$$PATH" && export PATH && \
	    $(MAKE) CC=clang O='$(O)/newest-clang' CFLAGS='-O0 -Werror' all && \
	    $(MAKE) CC=cc O='$(O)/newest' CFLAGS='-O2 -g -Werror' \
	    TESTS='$(TESTS)' test

# PORTS picks some of those in regress/ports.
test-ports: all
	@BUILD='$(abspath $(O))' MAKE='$(MAKE)' sh regress/ports $(PORTS)

# For regress/ports: another machine's prof reads this machine's profiles.
test-as-reader: all
	@BUILD='$(HOST_BUILD)' CC=cc sh regress/run prof

include regress/bench/rules.mk

.PHONY: test test-slow test-fuzz test-newest test-ports test-as-reader
