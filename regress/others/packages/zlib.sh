# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# A configure script of its own; a static library, and a shared one with a
# version script.

program=examplesh counted=deflate

build() {
	./configure && make
}

check() {
	make -s test
}
