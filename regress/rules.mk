# TESTS picks files or folders of regress/, or one case as file.sh:name.
test: all
	@BUILD='$(abspath $(O))' CC='$(CC)' sh regress/run $(TESTS)

# PORTS picks some of those in regress/ports.
test-ports: all
	@BUILD='$(abspath $(O))' MAKE='$(MAKE)' sh regress/ports $(PORTS)

# For regress/ports: another machine's prof reads this machine's profiles.
test-as-reader: all
	@BUILD='$(HOST_BUILD)' CC=cc sh regress/run prof

include regress/bench/rules.mk

.PHONY: test test-ports test-as-reader
