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

test_very_many_functions() {
	many_functions 100000
	make_page many prog
	browse many
}
