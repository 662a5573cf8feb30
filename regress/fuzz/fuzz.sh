# shellcheck shell=sh
# Keeps the harnesses working.  The long runs are regress/fuzz/run's default.

test_harnesses_run_briefly() {
	need clang objcopy
	[ -z "$RUN" ] || skip "the fuzzers run only natively"
	echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' >probe.c
	clang -fsanitize=fuzzer,address,undefined probe.c 2>/dev/null ||
	    lack_tool "clang has no libFuzzer"
	"$TOP/regress/fuzz/run" . -seed=1 -runs=3000 >summary ||
	    fail "$(cat summary)"
	equal "$(grep -c ': Done 3000 runs' summary)" \
	    "$(find "$HERE" -name 'fuzz_*.c' | grep -c .)" "fuzzers that finished"
}
