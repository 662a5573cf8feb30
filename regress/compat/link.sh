# shellcheck shell=sh
# What moncc links, with -p and without.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

check_kinds() {
	need "$1"
	write_program
	for mode in -p --timed; do
		for kind in -pie -no-pie -static -static-pie '-static -lc'; do
			# shellcheck disable=SC2086
			with "$1" $mode -fPIE main.c leaf.c $kind
			counts_leaf a.out
			readelf -lnW a.out >headers
			contains headers GNU_EH_FRAME
			contains headers 'Build ID'
		done
	done
}

test_kinds() {
	check_kinds gcc
}

test_kinds_clang() {
	check_kinds clang
}

test_other_linkers() {
	need ld.gold ld.lld
	write_program
	moncc -p -c main.c leaf.c
	for linker in bfd gold lld; do
		for mode in -p ''; do
			moncc $mode -fuse-ld=$linker -Wl,--gc-sections main.o leaf.o
			counts_leaf a.out
		done
	done
}

test_nothing_changes_without_p() {
	cat >plain.c <<-'EOF'
	#include <signal.h>
	#include <unistd.h>
	int mcount = 1;
	int main(void) { signal(SIGINT, SIG_IGN); _exit(mcount); }
	EOF
	for flags in '-O -c' -O2 -static '-shared -fPIC' -r; do
		# shellcheck disable=SC2086
		{
			$CC $flags -o expected plain.c
			moncc $flags -o got plain.c
		}
		cmp got expected || fail "moncc $flags changed the output"
	done
}

test_pg_is_for_gprof() {
	write_program
	for kind in '' -static; do
		moncc -pg $kind main.c leaf.c
		./a.out
		[ ! -e mon.out ] || fail "-pg $kind wrote mon.out"
		rm gmon.out
	done
}

write_caller() {
	cat >caller.c <<-'EOF'
	#include <mon.h>
	#include <time.h>
	#warning once
	void spin(void) {
		while (clock() < CLOCKS_PER_SEC / 5)
			for (volatile int i = 0; i < 100000; i++)
				continue;
	}
	int ENTRY(void) {
		static WORD space[999];
		monitor(spin, ENTRY, space, 999, 9);
	#ifndef PLUGIN /* in a plain host, this name is libc's */
		if (moncontrol(1) != 1)
			return 1;
	#endif
		spin();
		return monitor(0);
	}
	EOF
}

test_monitor_links_without_p() {
	write_caller
	for flags in '' -static -lmon -pg '-s -Wl,--gc-sections'; do
		rm -f mon.out
		# shellcheck disable=SC2086
		exits 0 moncc -DENTRY=main $flags caller.c
		equal "$(grep -c 'warning: .*once' err)" 1 "warnings with '$flags'"
		./a.out
		[ -s mon.out ] || fail "no profile with '$flags'"
	done
	moncc -DENTRY=main caller.c
	./a.out
	prof a.out >report
	contains report '^ *(9[0-9]|100)\.[0-9] .* spin$'
}

test_monitor_on_standard_input() {
	write_caller
	refuses 'add -p or -lmon' moncc -w -DENTRY=main -x c - <caller.c
	[ ! -e a.out ] || fail "a program without its runtime was left"
}

test_monitor_in_a_plugin() {
	write_caller
	write_host
	moncc -DPLUGIN -DENTRY=entry -shared -fPIC -o plugin.so caller.c
	$CC -o host host.c -ldl
	./host
	prof host >report
	contains report ' spin'
}

test_p_only_when_compiling() {
	write_program
	for mode in -p --timed; do
		moncc $mode -c main.c leaf.c
		rm -f libleaf.a
		ar rc libleaf.a leaf.o
		for kind in '' -static; do
			moncc $kind main.o -L. -lleaf
			counts_leaf a.out
		done
	done
}

test_p_only_when_linking() {
	need gcc clang
	write_program
	moncc -c main.c leaf.c
	for compiler in gcc clang; do
		with $compiler -p main.o leaf.o
		./a.out
		prof a.out
		rm mon.out
	done
}

test_shared_library() {
	write_program
	moncc -p -shared -fPIC -Wl,-z,defs -o libleaf.so leaf.c
	for mode in -p ''; do
		moncc $mode main.c -L. -lleaf -Wl,-rpath,"$PWD"
		./a.out
		prof a.out >report
		contains report ' 1000 .* leaf'
		rm mon.out
	done
}

test_plugin() {
	write_program
	write_host
	moncc -p -Dmain=entry -shared -fPIC -o plugin.so main.c leaf.c
	moncc -p -o host host.c -ldl
	./host
	prof host >report
	contains report ' 1000 .* leaf'
}

test_exports_all_of_the_runtime() {
	write_program
	moncc -p main.c leaf.c
	nm -D --defined-only "$BUILD/lib/libmon.so" |
	    awk '$2 ~ /[TWDBV]/ && $3 != "mon_start_always" { print $3 }' >public
	contains public '^monitor$'
	nm -D --defined-only a.out | awk '{ print $3 }' >exported
	equal "$(grep -Fvxf exported public)" '' "not exported"
}

test_partial_link() {
	write_program
	moncc -p -r -o both.o main.c leaf.c
	nm both.o >symbols
	lacks symbols monitor
	moncc -p both.o
	counts_leaf a.out
}

test_no_standard_libraries() {
	echo 'void _start(void) { }' >bare.c
	moncc -c bare.c
	moncc -p -nostdlib -o bare bare.o
	nm bare >symbols
	lacks symbols monitor
	write_program
	moncc -p -nodefaultlibs main.c leaf.c -lc -lgcc
	counts_leaf a.out
}
