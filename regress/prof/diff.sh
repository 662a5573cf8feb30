# shellcheck shell=sh source=regress/prof/made.sh
# --diff, also across builds.
. "$HERE/made.sh"

# The old build goes to old/; the new one has moved, lost and gained functions.
two_builds() {
	usual_run
	mkdir old
	mv prog mon.out old
	image prog 22222222 <<-EOF
	file prog.c
	global light 256
	global fresh 256
	global heavy 256
	global main 256
	EOF
	raw_profile mon.out <<-EOF
	shape 8 0 1 0x10000 0x10400
	image $PWD/prog 22222222 1
	thread 100 1 prog
	arc 0 0 0 1 0x10308 1
	arc 0 1 0x10320 1 0x10208 3
	arc 0 1 0x10220 1 0x10008 99000
	arc 0 1 0x10220 1 0x10108 5
	return 0 0 1 0x10320 0 0
	pc 1 0 1 0x10210 750 3000000
	pc 1 0 1 0x10010 275 1100000
	hook 1 0 0 0 125 500000
	EOF
}

test_table() {
	two_builds
	exits 0 prof --diff=old/mon.out prog
	quiet
	same out <<-EOF
	     Base  Seconds    Change      Base   #Calls    Change  Name  (~ may be noise)
	    10.00     4.60     -5.40    100044    99009     -1035  <total>
	     6.00     3.00     -3.00         3        3            heavy
	     2.50     0.00     -2.50        40        0       -40  hidden
	     1.00     1.10     +0.10~   100000    99000     -1000  light
	     0.00     0.00     +0.00         0        5        +5  fresh
	     0.00     0.00     +0.00         1        1            main
	     0.50     0.50     +0.00                               mcount
	EOF
	equal "$(names -c --diff=old/mon.out prog)" \
	    '<total> light hidden fresh heavy main mcount'
}

# Twice the root of 250 + 275 samples, at 4 ms each, is 0.183 s.
test_json_and_csv() {
	two_builds
	exits 0 prof --diff=old/mon.out --only='l*' --only=heavy --format=json prog
	has_table diff name base_calls calls base_seconds seconds error_seconds \
	    significant <<-EOF
	<total> 100044 99009 10 4.6 0.483321839 true
	heavy 3 3 6 3 0.379473319 true
	light 100000 99000 1 1.1 0.183303028 false
	EOF
	exits 0 prof --diff=old/mon.out --format=csv prog
	contains out '^"light","prog","light",100000,99000,1.000000000,1.100000000,0.183303028,false$'
}

test_inclusive_times() {
	two_builds
	exits 0 prof --diff=old/mon.out --graph --format=json prog
	table diff name base_seconds seconds >got
	contains got '^main 6 4.6$'
}

test_old_build_is_gone() {
	two_builds
	mv old/prog prog.old
	refuses 'old/mon\.out: the build of .*prog that made it is gone.*--base-program' \
	    prof --diff=old/mon.out prog
	exits 0 prof --diff=old/mon.out --base-program=prog.old prog
	contains out ' -40  hidden$'
	refuses 'old/mon\.out: stale' prof --diff=old/mon.out --base-program=prog prog
}

test_old_build_is_where_it_ran() {
	two_builds
	mv prog new
	mv old/prog prog
	exits 0 prof --diff=old/mon.out new
	contains out ' -40  hidden$'
}

test_bad_base() {
	usual_run
	refuses 'absent: no such file' prof --diff=absent prog
	head -c 300 mon.out >part
	refuses '^prof: part: ' prof --diff=part prog
	for option in --lines --annotate --format=dot; do
		exits 2 prof --diff=mon.out $option prog
	done
	exits 2 prof --base-program=prog prog
}

test_unlike_runs_are_mentioned() {
	usual_run
	exits 0 prof --diff=mon.out prog mon.out mon.out
	contains err '1 run is compared with 2'
	printf 'fact flags 3\nentry 0 0 1 0x10100 3 100\n' | profile timed
	exits 0 prof --diff=timed prog
	contains err 'only one of the two was timed'
	exits 0 prof --diff=timed prog timed
	lacks out '~'
}

# library_run ID: of the usual program, with a library of that build.
library_run() {
	echo global work 256 | image lib.so "$1"
	profile mon.out <<-EOF
	image $PWD/lib.so $1 0
	arc 0 1 0x10020 2 0x10008 1000
	EOF
}

test_a_rebuilt_library_is_no_change() {
	usual_program
	library_run aaaaaaaa
	mkdir old
	cp mon.out old
	cp lib.so lib.old
	exits 0 prof --save=saved prog
	library_run bbbbbbbb
	refuses 'old/mon\.out: .*/lib\.so has changed since the run.*--save' \
	    prof --diff=old/mon.out prog
	refuses 'old/mon\.out: .*/lib\.so has changed' \
	    prof --diff=mon.out prog old/mon.out
	exits 0 prof --diff=saved prog
	contains out ' 1000 +1000 +work \[lib\.so\]$'
	mv lib.old old/lib.so
	exits 0 prof --diff=old/mon.out prog
	contains out ' 1000 +1000 +work \[lib\.so\]$'
}

test_a_saved_base_needs_no_old_build() {
	two_builds
	prof --diff=old/mon.out prog >expected 2>said
	exits 0 prof --save=base old/prog old/mon.out
	rm -r old
	exits 0 prof --diff=base --save=base prog
	same out <expected
	exits 0 prof --diff=base prog
	lacks out hidden
}

test_top_and_min_cut_the_changes() {
	two_builds
	equal "$(names --top=2 --diff=old/mon.out prog)" '<total> heavy hidden'
	quiet
	equal "$(names --min=20 --diff=old/mon.out prog)" \
	    '<total> heavy hidden light'
}

test_a_new_namesake_leaves_the_old_function_paired() {
	printf 'file a.c\nstatic step 256\n' | assembly >a.s
	printf 'file b.c\nstatic step 256\n' | assembly >b.s
	link_image prog 11111111 a.s
	echo 'arc 0 0 0 1 0x10008 7' | profile mon.out
	exits 0 prof --save=base prog
	link_image prog 11111111 a.s b.s
	exits 0 prof --diff=base prog
	contains out ' 7 +7 +step \(a\.c\)$'
}

# changes ARGUMENT ...: "LABEL BASE-SECONDS SECONDS" is on standard input.
changes() {
	exits 0 prof --diff=base --format=json "$@" prog </dev/null
	has_table diff label base_seconds seconds
}

test_namesakes_pair_after_their_file_is_renamed() {
	for file in a b c d; do
		printf 'file %s.c\nstatic step 256\n' $file | assembly >$file.s
	done
	link_image prog 11111111 a.s b.s c.s
	profile mon.out <<-EOF
	pc 0 0 1 0x10010 100 1000000
	pc 0 0 1 0x10110 200 2000000
	pc 0 0 1 0x10210 300 3000000
	EOF
	exits 0 prof --save=base prog
	link_image prog 11111111 a.s d.s c.s
	changes <<-EOF
	<total> 6 6
	step (a.c) 1 1
	step (c.c) 3 3
	step (d.c) 2 2
	EOF
}

# In the base, f calls its own clone.
test_clones_are_compared_as_their_original() {
	printf 'static %s 256\n' f f.isra.0 f.part.0 | image prog 11111111
	profile mon.out <<-EOF
	return 0 0 1 0x10020 0 0
	pc 1 0 1 0x10110 200 2000000
	pc 1 0 1 0x10210 100 1000000
	EOF
	exits 0 prof --save=base prog
	printf 'static %s 256\n' f.constprop.0 f.cold f.part.1 | image prog 11111111
	changes <<-EOF
	<total> 3 3
	f 2 2
	f.part.1 1 1
	EOF
	changes --graph <<-EOF
	<total> 3 3
	f 3 3
	f.part.1 1 1
	EOF
}

# churning SOURCE ATTRIBUTE FLAG ...: 1 s in main, and 2 s in churn.
churning() {
	cat >"$1" <<-EOF
	#define HERE(label) __asm__ volatile("nop; " #label ": nop; nop" ::: "memory")
	static inline __attribute__(($2)) void churn(void) { HERE(in_churn); }
	int main(void) { HERE(in_main); churn(); return 0; }
	EOF
	id=$(echo "$@" | cksum | awk '{ printf "%08x", $1 }') source=$1
	shift 2
	$CC -O -nostdlib -shared -fPIC -Wl,--build-id="0x$id" -o prog "$@" "$source"
	nm prog | awk -v id="$id" -v prog="$PWD/prog" '
	    BEGIN { print "shape 8 0 1 0 0x10000\nimage", prog, id, "1\nthread 1 1 t" }
	    $3 == "in_main" { print "pc 0 0 1 0x" $1, 100, 1000000 }
	    $3 == "in_churn" { print "pc 0 0 1 0x" $1, 200, 2000000 }' |
	    raw_profile mon.out
}

save_base() {
	exits 0 prof --save=base prog
}

test_a_renamed_file_is_no_change() {
	churning a.c always_inline -g
	save_base
	churning b.c always_inline -g
	changes --inline <<-EOF
	<total> 3 3
	churn (inlined) 2 2
	main 1 1
	EOF
	changes <<-EOF
	<total> 3 3
	main 3 3
	EOF
}

test_adding_or_dropping_debugging_information_is_no_change() {
	for flags in '-g -g0' '-g0 -g'; do
		churning a.c always_inline "${flags% *}"
		save_base
		churning a.c always_inline "${flags#* }"
		changes --inline <<-EOF
		<total> 3 3
		main 3 3
		EOF
	done
}

# gcc's debugging information names a static C++ function without its symbol.
test_inlining_or_ceasing_to_is_no_change() {
	for pair in 'always_inline noinline' 'noinline always_inline'; do
		for language in c:churn c++:_ZL5churnv; do
			echo | $CC -x "${language%:*}" -c -o empty.o - 2>err || continue
			churning a.c "${pair% *}" -g -x "${language%:*}"
			save_base
			churning a.c "${pair#* }" -g -x "${language%:*}"
			for option in --inline -t; do
				sort <<-EOF | changes $option
				<total> 3 3
				${language#*:} 2 2
				main 1 1
				EOF
			done
		done
	done
}

# threads FILE PROGRAM-NAME CALLS EXTRA-NAME: light is called in a second thread.
threads() {
	raw_profile "$1" <<-EOF
	shape 8 0 1 0x10000 0x10600
	image $PWD/prog 11111111 1
	thread 1$3 1 $2
	thread 2$3 1 $4
	thread 3$3 1 $2
	pc 0 0 1 0x10110 100 1000000
	pc 0 1 1 0x10110 200 2000000
	return 0 2 1 0x10020 0 0
	arc 2 0 0 1 0x10308 $3
	EOF
}

test_threads_are_compared() {
	usual_program
	threads base prog.old 1000 gone
	threads mon.out prog 1777 fresh
	exits 0 prof -h --diff=base --threads --top=1 prog
	tr -s ' ' <out >got
	same got <<-EOF
	Thread 11777 (prog):
	 1.00 1.00 +0.00 <total>
	 1.00 1.00 +0.00 heavy

	Thread 21777 (fresh), not in the base:
	 0.00 2.00 +2.00 <total>
	 0.00 2.00 +2.00 heavy

	Thread 31777 (prog):
	 0.00 0.00 +0.00 1000 1777 +777 <total>
	 0.00 0.00 +0.00 1000 1777 +777 light

	Thread 21000 (gone), only in the base:
	 2.00 0.00 -2.00 <total>
	 2.00 0.00 -2.00 heavy

	All threads:
	 3.00 3.00 +0.00 1000 1777 +777 <total>
	 0.00 0.00 +0.00 1000 1777 +777 light
	EOF
	exits 0 prof --diff=base --threads --format=csv prog
	contains out ',significant,thread,thread_name$'
	contains out '^"light",.*,1000,1777,.*,31777,"prog"$'
	exits 0 prof --diff=base --threads --format=json prog
	contains out '"id": 21000, "count": 0, "name": "gone", "seconds": 0\.0'
	equal "$(grep -c '"name": "light".*"base_calls": 1000, "calls": 1777' out)" 2
	exits 0 prof --diff=base --threads --format=svg prog
	equal "$(grep -c '^+0 s from 1 s in the base' out) $(grep -c '^+2 s from 0 s' out)" "2 2"
}

test_the_base_has_its_own_warnings_but_a_gate_ignores_times() {
	usual_run
	profile base <<-EOF
	fact unsampled_ns 1000000000
	arc 0 1 0x10120 1 0x10308 200000
	pc 0 0 1 0x10110 3 30000
	EOF
	exits 0 prof --diff=base prog
	contains err '^prof: base: the times are rough: only 3 samples'
	contains err '^prof: base: 1\.000 s .* unsampled'
	exits 0 prof --diff=base --fail-over=1 --only=light prog base
	quiet
}
