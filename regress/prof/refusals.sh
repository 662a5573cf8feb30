# shellcheck shell=sh
# Bad input gets one line with the cause, and a status of 1.
. "$TOP/regress/prof/made.sh"

test_missing_files() {
	refuses 'a\.out: no such file' prof
	usual_program
	refuses 'mon\.out: no such file: prog was not built for profiling' \
	    prof prog
	refuses 'listing: No such file' prof --symbols=listing
	mkdir folder
	refuses 'folder: ' prof prog folder
	refuses 'folder: ' prof folder
	: >mon.out
	refuses 'mon\.out: the file is empty' prof prog
}

test_the_missing_step_is_named() {
	echo 'int main(void) { return 0; }' >prog.c
	"$BUILD/bin/moncc" -p -o prog prog.c
	refuses 'mon\.out: no such file; run the program' prof prog
	PROFDIR=there refuses 'PROFDIR sends profiles to there' prof prog
	PROFDIR='' refuses 'empty PROFDIR' prof prog
	$CC -pg -c prog.c
	$CC -o prog prog.o 2>/dev/null || skip "this libc has no mcount"
	refuses 'compiled for profiling but not linked.*-lmon' prof prog
	$CC -pg -o prog prog.o
	refuses 'linked without libmon, so it writes gmon\.out' prof prog
	$RUN ./prog
	refuses 'without libmon and left gmon\.out.*prof prog gmon\.out' prof prog
}

test_stale_and_foreign_profiles() {
	usual_run
	echo global main 256 | image other 22222222
	refuses "mon\\.out: the profile of another program, .*/prog, not of other" \
	    prof other
	mv other prog
	refuses 'mon\.out: stale: prog was rebuilt' prof prog
}

test_operands_in_the_wrong_place() {
	usual_run
	refuses 'mon\.out: a profile, not a program' prof mon.out prog
	refuses 'prog: a program, not a profile' prof prog prog
	echo global main 256 | assembly >image.s
	$CC -c image.s
	refuses 'image\.o: not a linked program' prof image.o
	refuses 'image\.s: not an ELF program.*--symbols' prof image.s
	refuses 'image\.s: not a profile' prof prog image.s
	refuses 'prog: not plain text' prof --symbols=prog
	refuses 'image\.s: lists no function' prof --symbols=image.s
}

test_a_profile_cut_anywhere() {
	usual_run
	printf '10000 T main\n10600 T etext\n' >listing
	whole=$(wc -c <mon.out)
	for size in 1 6 12 23 24 40 88 104 112 120 136 200 400 600 624 9624 9626 \
	    $((whole - 2)) $((whole - 1)); do
		head -c $size mon.out >part
		refuses '^prof: part: .*cut short' prof prog part
		refuses '^prof: part: ' prof --symbols=listing part
	done
}

# The magic number is among these bytes.
test_a_profile_damaged_anywhere_slow() {
	usual_program
	printf '10000 T main\n10600 T etext\n' >listing
	for shape in '8 0' '8 1' '4 0' '4 1'; do
		raw_profile good <<-EOF
		shape $shape 1 0x10000 0x10600
		image prog 11111111 1
		thread 1 1 prog
		arc 0 0 0 1 0x10008 1
		EOF
		exits 0 prof prog good
		for offset in 1 9 17 21 25 29 33 37 41 49 57 61 73 89 121 5000; do
			cp good bad
			poke bad $offset 0x5a
			refuses '^prof: bad: ' prof prog bad
			refuses '^prof: bad: ' prof --symbols=listing bad
		done
	done
}

test_a_program_cut_anywhere() {
	usual_run
	for size in 4 6 40 64 200 $(($(wc -c <prog) - 1)); do
		head -c "$size" prog >part
		refuses '^prof: part: the ELF file is cut short' prof part
	done
}

test_input_past_the_limits() {
	usual_run
	need_capped_prof
	dd if=/dev/null of=huge bs=1048576 seek=1025 2>/dev/null
	capped refuses 'huge: larger than .* 1024 MiB' prof prog huge
	capped refuses 'huge: larger than .* 256 MiB' prof --symbols=huge
	capped refuses 'zero: larger than .* 256 MiB' prof prog /dev/zero
	pack le64 w0x10000 w0x10600 w0x0fffffffffffffff z64 >slots
	capped refuses 'slots: ' prof prog slots
	pack le64 sgmon i1 z12 b0 w0x10000 w0x10600 i0xffffffff i100 z64 >buckets
	capped refuses 'buckets: .*cut short' prof prog buckets

	# An ELF header whose one section says that there are 2^23.
	pack le64 b0x7f sELF b2 b1 z10 h2 z22 w64 z16 z32 w0x800000 z24 >sections
	dd if=/dev/null of=sections bs=1048576 seek=600 2>/dev/null
	capped refuses 'sections: .* limit of 256 MiB' prof sections
}

test_too_many_ranges() {
	usual_program
	awk 'BEGIN { for (i = 0; i < 257; i++) print "range 1", i, i + 1 }' |
	    profile mon.out
	refuses 'limit of 256 ranges' prof prog
}

test_a_script_leads_to_the_program_that_ran() {
	usual_run
	printf '#!/bin/sh\nexec ./prog\n' >wrapper
	rows prog >expected
	has_rows wrapper <expected
	contains err 'wrapper is a script, so this is the report of .*/prog,'
	rm prog
	refuses 'wrapper: a script, and .*/prog, which made mon\.out, is gone' \
	    prof wrapper
	rm mon.out
	refuses 'mon\.out: no such file.* prof --run \./wrapper' prof wrapper
}
