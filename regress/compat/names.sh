# shellcheck shell=sh
# The flags, libraries and symbols of other systems' profiling builds.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

profiled_objects() {
	write_program
	once main.o moncc -p -c main.c
	once leaf.o moncc -p -c leaf.c
}

test_other_spellings_of_p() {
	write_program
	moncc -qp -c leaf.c
	moncc -p1 -c main.c
	moncc -qp main.o leaf.o
	counts_leaf a.out
	equal "$(calls main a.out)" 1 'calls of main'
	moncc -p -p0 -c leaf.c
	nm leaf.o >symbols
	lacks symbols 'mcount|fentry'
}

test_profiled_libraries_are_the_plain_ones() {
	profiled_objects
	ar rc libleaf.a leaf.o
	echo '-lleaf_p -lm_p' >flags
	for libraries in '-lleaf_p -lm_p -lc_p' '-l leaf_p' @flags \
	    '-static -lleaf_p -lc_p'; do
		# shellcheck disable=SC2086
		moncc -p main.o -L. $libraries
		counts_leaf a.out
	done
	exits 1 moncc -p main.o leaf.o -labsent_p
	contains err 'absent'
}

test_profiled_library_that_exists_is_used() {
	profiled_objects
	mkdir lib
	ar rc lib/libleaf_p.a leaf.o
	cp lib/libleaf_p.a lib/libprof1.a
	ar rc lib/libleaf.a
	for flags in '-Llib -lleaf_p' '-Wl,-L,lib -lleaf_p' '-L lib -lprof1'; do
		# shellcheck disable=SC2086
		moncc -p main.o $flags
	done
	# A cross compiler pays no heed to this.
	export LIBRARY_PATH="$PWD/lib"
	! $CC -r -nostdlib -o probe.o -lleaf_p 2>/dev/null || moncc -p main.o -lleaf_p
	counts_leaf a.out
}

test_other_runtimes_are_dropped() {
	profiled_objects
	moncc -p main.o leaf.o -lprof1 -lpdf -lprof1_r -lprof -lgprof -lgmon
	counts_leaf a.out
	exits 1 moncc -p main.o leaf.o -lpdf
	contains err pdf
}

# Franz Lisp sets countbase; the MIPS and Tru64 manuals start at eprol.
check_old_symbols() {
	need_linker "$CC" "$1"
	cat >old.c <<-'EOF'
	extern int countbase;
	extern eprol(), _eprol(), _ftext(), etext();
	short space[4000];
	work() { return 0; }
	main() {
		if (eprol != _ftext || eprol != _eprol || (long)eprol > (long)work ||
		    (long)eprol > (long)main || (long)main - (long)eprol > 1000000)
			return 1;
		work();
		monitor(eprol, etext, space, sizeof(space), 100);
		countbase = (long)space + 12;
		work();
		return monitor(0);
	}
	EOF
	moncc -w -p -fPIE -c old.c
	for flags in '-p -pie' '-p -no-pie' '-p -static' ''; do
		# shellcheck disable=SC2086
		moncc $flags -fuse-ld="$1" old.o
		./a.out
		equal "$(calls work a.out)" 1 "calls with '$flags'"
		rm mon.out
	done
}

test_old_symbols() { check_old_symbols bfd; }
test_old_symbols_lld() { check_old_symbols lld; }
test_old_symbols_mold() { check_old_symbols mold; }
test_old_symbols_gold() { check_old_symbols gold; }

check_old_symbols_yield() {
	need_linker "$CC" "$1"
	cat >own.c <<-'EOF'
	int countbase[100] = {1}, eprol = 2, _ftext = 4;
	int monitor_signal(void) { return 8; }
	EOF
	cat >use.c <<-'EOF'
	extern int countbase[], eprol, _ftext, monitor_signal(void);
	int main(void) { return *countbase + eprol + _ftext + monitor_signal(); }
	EOF
	moncc -c own.c use.c
	ar rc libown.a own.o
	for flags in -p ''; do
		moncc $flags -fuse-ld="$1" use.o -L. -lown
		exits 15 ./a.out
	done
}

test_old_symbols_yield_to_the_programs() { check_old_symbols_yield bfd; }
test_old_symbols_yield_under_mold() { check_old_symbols_yield mold; }

test_monstartup_alone() {
	cat >alone.c <<-'EOF'
	#include <mon.h>
	extern char etext[];
	int main(void) { monstartup(2, etext); return 0; }
	EOF
	moncc -c alone.c
	for flags in '' -static; do
		moncc $flags alone.o
		exits 0 ./a.out
		equal "$(cat err)" '' stderr
		prof a.out >report
		rm mon.out
	done
}

test_aix_sizes_its_buffer() {
	cat >aix.c <<-'EOF'
	#include <mon.h>
	#include <stdlib.h>
	int work(void) { return 0; }
	int main(void) {
		size_t size = 30 * sizeof(struct poutcnt) +
		    HIST_STG_SIZE((char *)main - (char *)work);
		_mondata.prof_type = _PROF_TYPE_IS_P;
		monitor(work, main, malloc(size), size / HIST_COUNTER_SIZE, 30);
		work();
		_mondata.prof_type = _PROF_TYPE_IS_NONE;
		return monitor(0) + (HIST_NUM_COUNTERS(9) != 3);
	}
	EOF
	moncc -p aix.c
	./a.out
	equal "$(calls work a.out)" 1 'calls of work'
}

test_monitor_signal() {
	cat >daemon.c <<-'EOF'
	#include <signal.h>
	#include <stdio.h>
	void monitor_signal(int);
	void work(int n) { if (n > 1) work(n - 1); }
	int main(void) {
		signal(SIGUSR1, monitor_signal);
		work(3);
		raise(SIGUSR1);
		if (rename("mon.out", "first") != 0)
			return 1;
		work(100);
		raise(SIGUSR1);
		work(5);
		return 0;
	}
	EOF
	moncc -p daemon.c
	./a.out
	equal "$(calls work -m first a.out)" 3 'calls before the first signal'
	equal "$(calls work a.out)" 5 'calls after the second'
}

# As Elk, built without -p: the loader would find libc's monstartup first.
test_monstartup_in_a_plugin_of_a_plain_host() {
	write_host
	cat >plugin.c <<-'EOF'
	#include <mon.h>
	int entry(void) {
		if (monstartup(-1, 0) != 0 || moncontrol(0) != 1)
			return 1;
		_mcleanup();
		return 0;
	}
	EOF
	moncc -shared -fPIC -o plugin.so plugin.c
	$CC -o host host.c -ldl
	exits 0 ./host
	# Times are taken, but calls go to libc's hook.
	equal "$(grep -v 'calls are not counted' err)" '' stderr
	prof host >report
	[ ! -e gmon.out ] || fail "libc's runtime ran"
}
