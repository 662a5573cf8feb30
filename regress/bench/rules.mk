# BENCH picks some of the parts in regress/bench/run.
bench: all
	@BUILD='$(abspath $(O))' sh regress/bench/run $(BENCH)

.PHONY: bench
