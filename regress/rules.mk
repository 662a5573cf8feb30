# TESTS picks files or folders of regress/, or one case as file.sh:name.
test: all
	@BUILD='$(abspath $(O))' CC='$(CC)' sh regress/run $(TESTS)

.PHONY: test
