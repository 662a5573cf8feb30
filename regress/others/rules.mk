# OTHERS picks some of the parts in regress/others/run, which lists the other
# variables.
test-others: all
	@BUILD='$(abspath $(or $(BUILD),$(O)))' \
	    CACHE='$(abspath $(or $(CACHE),$(O)/others))' \
	    sh regress/others/run $(OTHERS)

.PHONY: test-others
