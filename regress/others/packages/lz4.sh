# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# Forced inlining, and two fuzzers with a fixed seed.

program=tests/frametest counted=LZ4F_compressFrame

build() {
	make -C tests CFLAGS="$CFLAGS" fuzzer frametest decompress-partial
}

check() {
	cd tests && ./fuzzer -s1 -i30 && ./frametest -s1 -i30 &&
	    ./decompress-partial
}

# The fuzzers show their progress by the clock, each time on the same line.
verdicts() {
	tr '\r' '\n' | grep -Ev '^ *[0-9]+ *(/ *[0-9]+ *)?$'
}
