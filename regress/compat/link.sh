# shellcheck shell=sh
# What moncc links, with -p and without.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

check_kinds() {
	need "$1"
	write_program
	for mode in -p --timed; do
		for kind in -pie -no-pie -static -static-pie '-static -lc'; do
			[ "$kind" != -static-pie ] || accepts "$1" -static-pie || continue
			# shellcheck disable=SC2086
			with "$1" $mode -fPIE main.c leaf.c $kind
			counts_leaf a.out
			readelf -lnW a.out >headers
			contains headers GNU_EH_FRAME
			contains headers 'Build ID'
		done
	done
}

test_kinds_slow() {
	check_kinds gcc
}

test_kinds_clang() {
	check_kinds clang
}

# check_linker COMPILER LINKER
check_linker() {
	need "$1"
	need_linker "$@"
	write_program
	with "$1" -p -fPIC -c main.c leaf.c
	for flags in '-p -pie' '-p -no-pie' '-p -static' '' -static; do
		# shellcheck disable=SC2086
		with "$1" $flags -fuse-ld="$2" -Wl,--gc-sections main.o leaf.o
		counts_leaf a.out
	done
	with "$1" -p -fuse-ld="$2" -shared -o leaf.so leaf.o
	with "$1" -p -fuse-ld="$2" main.o ./leaf.so
	./a.out
	prof a.out >report
	contains report ' 1000 .* leaf'
	with "$1" --timed -c main.c leaf.c
	for flags in --timed ''; do
		with "$1" $flags -fuse-ld="$2" main.o leaf.o
		counts_leaf a.out
	done
}

test_bfd_slow() { check_linker gcc bfd; }
test_gold_slow() { check_linker gcc gold; }
test_lld_slow() { check_linker gcc lld; }
test_mold() { check_linker gcc mold; }
test_bfd_clang() { check_linker clang bfd; }
test_gold_clang() { check_linker clang gold; }
test_lld_clang() { check_linker clang lld; }
test_mold_clang() { check_linker clang mold; }

test_mold_under_the_name_ld() {
	need gcc ld.mold
	write_program
	mkdir tools
	ln -s "$(command -v ld.mold)" tools/ld
	# The system's gcc, since a script by that name may put its own -B first.
	with "$(command -p -v gcc)" -p -Btools main.c leaf.c
	readelf -p .comment a.out >comment
	contains comment mold
	counts_leaf a.out
	ln -s ld tools/ld.bfd
	refuses 'mold cannot link libmon into a static' \
	    with "$(command -p -v gcc)" -p -Btools -static main.c leaf.c
}

test_mold_by_its_path_clang() {
	need clang ld.mold
	accepts clang --ld-path=ld || skip 'this clang has no --ld-path'
	write_program
	for kind in '' -static; do
		with clang -p $kind --ld-path="$(command -v ld.mold)" main.c leaf.c
		counts_leaf a.out
	done
}

test_nothing_changes_without_p() {
	cat >plain.c <<-'EOF'
	#include <signal.h>
	#include <unistd.h>
	int mcount = 1;
	int main(void) { signal(SIGINT, SIG_IGN); _exit(mcount); }
	EOF
	for flags in '-O -c' -O2 -static '-shared -fPIC' '-r -nostdlib'; do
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
	cp "$TOP/regress/spend.h" .
	cat >caller.c <<-'EOF'
	#include <mon.h>
	#include "spend.h"
	#warning once
	void work(void) { spin(200); }
	int ENTRY(void) {
		static WORD space[999];
		monitor(work, ENTRY, space, 999, 9);
	#ifndef PLUGIN /* in a plain host, this name is libc's */
		if (moncontrol(1) != 1)
			return 1;
	#endif
		work();
		return monitor(0);
	}
	EOF
}

test_monitor_links_without_p_slow() {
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
	sampled "$(awk '$NF == "work" { print $1 }' report)" 90 100 percent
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
	contains report ' work'
}

test_p_only_when_compiling_slow() {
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
	    awk '$2 ~ /[TWDBV]/ && $3 !~ /^(mon_start_always|__gmon_start__)$/ { print $3 }' >public
	contains public '^monitor$'
	nm -D --defined-only a.out | awk '{ print $3 }' >exported
	equal "$(grep -Fvxf exported public)" '' "not exported"
}

test_partial_link() {
	write_program
	moncc -p -r -nostdlib -o both.o main.c leaf.c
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

# ../cross/old_glibc.sh has the links that cannot work.
test_runtime_for_a_newer_glibc_may_still_do() {
	write_program
	mkdir bin
	cp "$BUILD/bin/moncc" bin
	cp -R "$BUILD/lib" .
	sed 's/\(libmon for glibc 2\.\)[0-9][0-9]/\199/' "$BUILD/lib/libmon.a" >lib/libmon.a
	grep -q 'glibc 2\.99' lib/libmon.a || skip 'this is not glibc'
	bin/moncc -p main.c leaf.c
	counts_leaf a.out
	exits 1 bin/moncc -p main.c
	contains err leaf
	lacks err 'built for glibc'
}
