# shellcheck shell=sh disable=SC2086 source=regress/cross/common.sh
# The ways in that the README gives, on a glibc that comes in parts.
. "$HERE/common.sh"

test_demo() {
	make_top demo >report
	contains report ' 4 .* selection_sort$'
}

test_pkg_config() {
	need pkg-config
	write_program
	make_top install PREFIX="$PWD/prefix"
	export PKG_CONFIG_PATH="$PWD/prefix/lib/pkgconfig"
	# shellcheck disable=SC2046
	for flags in "$(pkg-config --cflags --libs mon)" \
	    "-static $(pkg-config --static --cflags --libs mon)"; do
		$CC -p main.c leaf.c $flags
		finds_leaf a.out
	done
}

# Makefiles name these before libmon, whose wrappers must still be the ones.
test_parts_named_in_a_static_link() {
	cat >threads.c <<-'EOF'
	#include <pthread.h>
	#include <signal.h>
	#include "spend.h"
	static void *work(void *unused) {
		sigset_t all;
		sigfillset(&all);
		pthread_sigmask(SIG_BLOCK, &all, 0);
		spin(200);
		return unused;
	}
	int main(void) {
		pthread_t thread;
		return pthread_create(&thread, 0, work, 0) || pthread_join(thread, 0);
	}
	EOF
	moncc -I"$TOP/regress" -c threads.c
	moncc -p -static threads.o -lpthread -ldl -lrt
	./a.out
	prof a.out >report
	sampled "$(awk '$NF == "work" { print $1 }' report)" 70 100 percent
}

test_plugin_reaches_the_programs_runtime() {
	write_program
	write_host
	moncc -p -Dmain=entry -shared -fPIC -o plugin.so main.c leaf.c
	moncc -p -o host host.c
	finds_leaf host
}
