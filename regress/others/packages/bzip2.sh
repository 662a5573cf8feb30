# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# A plain Makefile, and large functions with state machines.

program=bzip2 counted=BZ2_blockSort

build() {
	make CC="$CC" CFLAGS="$CFLAGS -Wall" bzip2
}

check() {
	make -s CC="$CC" CFLAGS="$CFLAGS -Wall" test
}
