# shellcheck shell=sh source=regress/prof/made.sh
# --save: a profile that needs no program or library.
. "$HERE/made.sh"

# The usual program calls into a library of which only a little runs.
run_with_library() {
	usual_program
	image lib.so aaaaaaaa <<-EOF
	file one.c
	global before 256
	static twin 256
	global idle 256
	global other 256
	EOF
	profile mon.out <<-EOF
	image $PWD/lib.so aaaaaaaa 0
	arc 0 0 0 1 0x10008 1
	arc 0 1 0x10020 1 0x10108 3
	arc 0 1 0x10120 1 0x10208 40
	return 0 0 1 0x10020 0 0
	pc 1 0 1 0x10110 1000 4000000
	pc 1 0 1 0x10410 10 40000
	pc 1 0 2 0x10110 250 1000000
	hook 2 0 0 0 125 500000
	EOF
}

# reports_to FILE OPTIONS ... -- OPERAND ...: a report for each set of options.
reports_to() {
	reports_file=$1 reports_sets=
	while shift && [ "$1" != -- ]; do
		reports_sets="$reports_sets $1"
	done
	shift
	for set in $reports_sets; do
		# shellcheck disable=SC2046 # commas separate the options
		prof $(echo "$set" | tr , ' ') "$@" 2>>said || fail "$(cat said)"
	done >"$reports_file"
}

test_it_reports_alike_without_the_files() {
	run_with_library
	set -- -t -z,-x -l --graph --threads --format=json,--graph --format=folded
	reports_to expected "$@" -- prog
	exits 0 prof --save=saved prog
	contains out ' twin \[lib\.so\]$'
	mkdir elsewhere
	mv saved expected elsewhere
	rm prog lib.so mon.out
	cd elsewhere || exit
	: >a.out
	reports_to got "$@" -- -m saved
	same got <expected
	reports_to got "$@" -- saved
	same got <expected
	lacks said 'missing|changed|saved'
}

test_it_holds_only_what_ran_of_an_uncounted_library() {
	run_with_library
	exits 0 prof --save=saved prog
	tr -d '\000' <saved >text
	for name in never before twin; do
		grep -qa $name text || fail "$name was not saved"
	done
	! grep -qa idle text || fail "idle was saved"
}

test_it_opens_after_a_rebuild() {
	run_with_library
	exits 0 prof --save=saved prog
	rows prog >expected
	echo global else 4096 | image prog 22222222
	echo global else 4096 | image lib.so bbbbbbbb
	has_rows saved <expected
	has_rows prog saved <expected
	lacks err 'saved'
	exits 0 prof --save=again saved
	cmp saved again
}

test_lines_inlined_frames_and_marks() {
	cat >prog.c <<-EOF
	#define MARK
	#include <prof.h>
	#include "$TOP/regress/spend.h"
	volatile long sink;
	static inline __attribute__((always_inline)) void inner(void) {
		for (int i = 0; i < 200000; i++)
			sink = sink * 3 + i;
	}
	__attribute__((noinline)) void outer(void) { inner(); }
	int main(void) {
		outer();
		MARK(loop);
		SPEND (50)
			outer();
		return 0;
	}
	EOF
	"$BUILD/bin/moncc" -O1 -g -p -o prog prog.c
	$RUN ./prog
	set -- -z --lines --inline,--graph --inline,--lines,--format=folded \
	    --annotate,--graph --lines,--format=json
	reports_to expected "$@" -- prog
	contains expected 'inner \(inlined\)'
	contains expected 'prog\.c:7'
	contains expected 'M\.loop'
	exits 0 prof --save=saved prog
	rm prog mon.out
	reports_to got "$@" -- saved
	sed "s|$PWD/prog\$|prog|" got >plain
	same plain <expected
}

test_saved_profiles_add_up() {
	run_with_library
	exits 0 prof --save=one prog
	profile plain <<-EOF
	image $PWD/lib.so aaaaaaaa 0
	pc 0 0 2 0x10310 250 2000000
	EOF
	exits 0 prof --save=two prog plain
	rows prog mon.out plain >expected
	contains expected '^other 0 2$'
	has_rows one plain <expected
	rm prog lib.so
	has_rows --sum=sum one two <expected
	has_rows sum <expected
	size=$(wc -c <sum)
	exits 0 prof --sum=sum sum one sum
	equal "$(wc -c <sum)" "$size"
	exits 0 prof one plain
	contains err 'is missing, and only some of the profiles carry.*likewise 1 more'
}

test_bad_destinations_lose_nothing() {
	run_with_library
	cp lib.so copy
	refuses 'lib\.so: the profile would replace a file that it was made from' \
	    prof --save=lib.so prog
	cmp lib.so copy
	refuses 'nowhere/saved: No such' prof --save=nowhere/saved prog
	refuses 'replace its own input' prof --save=saved --output=saved prog
	exits 0 prof saved
	exits 0 prof --save=mon.out prog
	cmp mon.out saved
	pack le64 w0x10000 w0x10600 w600 z9600 z768 >classic
	refuses "classic: only libmon's own profiles" prof --save=x prog classic
}

# with_names HEX: one call, in a program whose saved names are these bytes.
with_names() {
	raw_profile saved <<-EOF
	shape 8 0 1 0x10 0x20
	image prog 11111111 1
	names $(echo "$*" | tr -d ' ')
	thread 1 1 prog
	arc 0 0 0 1 0x18 7
	EOF
}

# A size; flags; the string "f"; its symbol at 0x10; four empty parts.
test_names_as_the_manual_has_them() {
	with_names 0f000000 00 016600 010001001010 00 00 00 00 ff
	echo 'f 7 0' | has_rows saved
	for bytes in '10000000 00 016600 010001001010 00 00 00 00' \
	    '0e000000 00 016600 010002001010 00 00 00 00' \
	    '0e000000 00 016600 010000001010 00 00 00 00' \
	    '03000000 00 0166' '09000000 00 00 00 00 0100000101' \
	    '09000000 00 00 00 00 00 011001 00'; do
		with_names "$bytes"
		refuses 'saved: the names saved for prog are damaged' prof saved
	done
}
