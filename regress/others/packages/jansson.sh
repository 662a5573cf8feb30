# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# libtool with a list of exports, varargs, and hundreds of short processes.

program=test/suites/api/test_pack counted=json_pack

prepare() {
	autoreconf -i
}

build() {
	./configure --disable-static && make && make check TESTS=
}

check() {
	make -s check && cat test/run-suites.log
}
