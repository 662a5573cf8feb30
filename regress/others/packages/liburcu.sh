# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# Threads, signals, thread-local data and inline assembly, in shared libraries.

program=tests/unit/.libs/test_urcu_multiflavor_dynlink
counted=urcu_memb_synchronize_rcu

# With some linkers, a "fast install" runs copies of the tests by other names.
build() {
	./configure --disable-static --disable-fast-install && make -C src &&
	    make -C tests/utils && make -C tests/common && make -C tests/unit
}

check() {
	make -s -C tests/unit check
}
