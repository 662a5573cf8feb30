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

test_runtime_for_a_newer_glibc() {
	write_program
	nm -u "$HOST_BUILD/libmon/libmon.o" | grep -q _dl_find_object ||
	    skip "the host's glibc is old too"
	own=$BUILD BUILD=$HOST_BUILD
	line='/libmon.a: built for glibc 2\.[0-9]+, but .* has 2\.[0-9]+: .* -L$'
	moncc -p -c main.c leaf.c
	for flags in -p '-p -static' --timed '' '-p -Wl,--exclude-libs,ALL'; do
		refuses "$line" moncc $flags main.o leaf.o
		[ ! -e a.out ] || fail "a program was left with '$flags'"
	done
	# What the message advises.
	moncc -p main.o leaf.o -L"$own/lib"
	finds_leaf a.out
	# These links work, so they are not refused.
	moncc main.c leaf.c
	./a.out
	moncc -p -shared -fPIC -o leaf.so leaf.c
	moncc -p main.o leaf.o -Wl,--unresolved-symbols=ignore-all
}

test_version_script_and_parts_of_libc() {
	write_program
	echo '{ local: *; };' >hide
	moncc -p -shared -fPIC -o leaf.so leaf.c
	moncc -p main.c ./leaf.so -Wl,--version-script=hide,--no-as-needed -lpthread
	finds_leaf a.out
	readelf -d a.out | grep -Eo 'lib(mon|pthread)\.so' >needed
	equal "$(xargs <needed)" 'libmon.so libpthread.so' 'order of libraries'
}
