# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# Inline assembly, and vector code that is chosen at run time.

program=test_checksums counted=libdeflate_crc32


build() {
	make test_programs
}

# The tests are silent unless they fail.
check() {
	make -s check && echo passed: test_*
}
