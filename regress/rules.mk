# TESTS picks files or folders of regress/, or one case as file.sh:name.
test: all
	@BUILD='$(abspath $(O))' CC='$(CC)' sh regress/run $(TESTS)

# The cases that need a browser or a build system, and those that "test" leaves
# out by their names.
test-slow: TESTS = slow $(foreach suffix,clang slow, \
	$(patsubst %,'%:[a-z0-9_]*_$(suffix)',compat libmon prof))
test-slow: test

test-fuzz: TESTS = fuzz
test-fuzz: test

# Each builds libmon and tests moncc with compilers from .ci/toolchains.
test-oldest test-newest: TESTS = compat libmon/legacy.sh:1988_posting
test-oldest test-newest: test-%:
	@[ -d '$(TOOLCHAINS)/$*/bin' ] || { echo 'no $* compilers; first run' \
	    'eval "$$(.ci/toolchains DIR)"' >&2; exit 1; }
	@PATH='$(TOOLCHAINS)/$*/bin':"$$PATH" && export PATH && \
	    $(MAKE) CC=clang O='$(O)/$*-clang' CFLAGS='-O0 -Werror' all && \
	    $(MAKE) CC=cc O='$(O)/$*' CFLAGS='-O2 -g -Werror' \
	    TESTS='$(TESTS)' test

# PORTS picks some of those in regress/ports.
test-ports test-ports-briefly: all
	@BUILD='$(abspath $(O))' MAKE='$(MAKE)' sh regress/ports \
	    $(if $(filter %-briefly,$@),--briefly) $(PORTS)

# For regress/ports: another machine's prof reads this machine's profiles.
test-as-reader: $(O)/bin/prof
	@BUILD='$(HOST_BUILD)' CC=cc sh regress/run $(TESTS)

include regress/bench/rules.mk
include regress/others/rules.mk

.PHONY: test test-slow test-fuzz test-oldest test-newest test-ports \
	test-ports-briefly test-as-reader
