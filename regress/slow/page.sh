# shellcheck shell=sh source=regress/prof/pictures.sh
# The HTML report in Chromium.  This makes the pages; page/*.cjs use them.
. "$TOP/regress/prof/pictures.sh"

# make_page NAME ARGUMENT ...
make_page() {
	page=$1
	shift
	prof --format=html "$@" >"$page.html" 2>"$page.err" || fail "$(cat "$page.err")"
}

browse() {
	need chromium node npm
	"$TOP/regress/page/tools" node --test-reporter=spec "$TOP/regress/page/$1.cjs"
}

test_using_the_page() {
	pictured_change
	make_page usual prog
	make_page diff --diff=base.mon prog
	prof --format=svg --diff=base.mon prog >diff.svg 2>err
	profile empty.mon </dev/null
	make_page empty prog empty.mon
	pictured_oddly
	make_page odd prog
	browse use
	browse address
}

test_libraries_and_long_names() {
	need c++filt
	mkdir old
	(cd old && library_program _ZN4core3mixEi && library_run mon.out </dev/null)
	library_program
	library_run mon.out </dev/null
	make_page libraries prog
	make_page renamed --diff=old/mon.out --base-program=old/prog prog
	make_page only --only='app::load' --top=5 prog
	library_run range.mon <<-EOF
	fact flags 4
	range 1 0x10100 0x10300
	EOF
	make_page range prog range.mon
	browse libraries
}

test_what_a_profile_lacks() {
	pictured_program
	# main > heavy > light > heavy > light > (repeats) > worker
	profile mon.out <<-EOF
	arc 0 1 0x10020 1 0x10108 1
	arc 0 1 0x10130 1 0x10308 5
	arc 0 1 0x10330 1 0x10108 4
	arc 0 1 0x10340 1 0x10308 2
	return 0 0 1 0x10020 0 0
	return 1 0 1 0x10130 0 0
	return 2 0 1 0x10330 0 0
	pc 3 0 1 0x10110 300 3000000
	return 3 0 1 0x10140 0 0
	pc 5 0 1 0x10210 100 1000000
	elided
	EOF
	make_page recursive prog
	prof --format=gmon prog >gmon.out 2>err
	make_page cycle prog gmon.out
	pack le64 w0x10000 w0x10400 w2 w0x10108 c3 w0x10308 c7 h0 h300 h0 h100 \
	    >classic.out
	make_page classic prog classic.out
	browse lacking
}

test_a_real_run() {
	"$BUILD/bin/moncc" -p -O2 -g -pthread -o prog "$TOP/regress/page/workload.c"
	./prog
	make_page real prog
	prof --format=json --graph --inline prog >real.json 2>err
	browse real
}

# The counted calls of compare make bsearch a frame, whatever the samples saw.
test_inlined_library_code() {
	cat >prog.c <<-EOF
	#include <stdlib.h>
	static int compare(const void *a, const void *b) { return a != b; }
	static int (*volatile by_pointer)(const void *, const void *) = compare;
	static inline __attribute__((always_inline)) int find(char **list, int count) {
		return bsearch(list, list, count, sizeof(*list), by_pointer) == NULL;
	}
	int main(int argc, char **argv) { return find(argv, argc); }
	EOF
	"$BUILD/bin/moncc" -p -O2 -g -o prog prog.c
	! nm prog | grep -q bsearch || skip "this C library does not inline bsearch"
	./prog
	make_page inlined prog
	browse inlined
}

test_longest_calls_and_calls_of_libraries() {
	[ -f "$BUILD/lib/mon/import_pads.a" ] || skip "this build has no pads"
	pictured_program
	profile mon.out <<-EOF
	fact flags 3
	entry 0 0 1 0x10000 1 1000000
	longest 6000000
	entry 1 0 1 0x10100 6000 3000000
	longest 2000000
	entry 1 0 1 0x10300 5 2000000
	longest 500000
	EOF
	make_page stalled prog
	echo 'int atoi(const char *);
	int main(void) { for (int i = 0; i < 1000; i++) atoi("0"); }' >caller.c
	"$BUILD/bin/moncc" -p -O0 -g -o caller caller.c
	./caller
	make_page imports caller
	browse calls
}

test_other_kinds_of_profile() {
	"$BUILD/bin/moncc" --timed -O2 -g -pthread -o timed \
	    "$TOP/regress/page/workload.c"
	./timed
	make_page timed timed
	pictured_change
	make_page filtered --top=2 --hide=heavy prog
	make_page compared --diff=base.mon --only=light prog
	prof --format=gmon prog >gmon.out 2>err
	make_page estimated prog gmon.out
	browse wander
}

test_waits() {
	waiting_program
	waiting_run mon.out 4 2 </dev/null
	waiting_run base.mon 1 5 </dev/null
	waiting_run range.mon 4 2 <<-EOF
	fact flags 2052
	range 1 0x10100 0x10140
	EOF
	for clock in wall ''; do
		set -- ${clock:+--wall} prog
		make_page "${clock}usual" "$@"
		make_page "${clock}diff" --diff=base.mon "$@"
		make_page "${clock}only" --only=heavy --hide=light "$@"
		make_page "${clock}range" "$@" range.mon
	done
	browse waits
	rm usual.html diff.html only.html range.html
	browse wander
}

test_processes() {
	mkdir old large
	(cd old && pictured_job 3)
	pictured_job 6
	make_page job --job prog
	make_page wall --wall --job prog
	rm old/mon.out.12
	exits 0 prof --job --sum=base.mon old/prog old/mon.out
	make_page diff --job --diff=base.mon prog
	awk 'BEGIN { while (n++ < 1000) print n }' | while read -r pid; do
		job_process "large/$pid" "$pid" <<-EOF
		thread $((pid + 5000)) 1 pool
		return 0 0 1 0x10020 0 0
		pc 1 0 1 0x10110 $pid ${pid}000
		pc 0 1 1 0x10310 1 1000
		EOF
	done
	make_page large --processes prog large/*
	browse processes
}

test_very_many_functions() {
	many_functions 100000
	make_page many prog
	browse many
}
