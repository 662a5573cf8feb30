# shellcheck shell=sh
# Adding profiles up, and --sum.
. "$TOP/regress/prof/made.sh"

test_profiles_add_up() {
	usual_run
	profile other <<-EOF
	fact flags 0
	fact unsampled_ns 1000000000
	arc 0 1 0x10020 1 0x10108 10
	arc 0 1 0x10020 1 0x10508 1
	pc 0 0 1 0x10110 250 1000000
	EOF
	has_rows prog mon.out other mon.out <<-EOF
	heavy 16 13
	hidden 80 5
	light 200000 2
	main 2 0
	mcount 0 1
	never 1 0
	EOF
	equal "$(total total_seconds) $(total runs) $(total complete)" "22 3 false"
}

test_libraries_are_matched_whatever_their_numbers() {
	usual_program
	echo global a 256 | image liba.so aaaaaaaa
	echo global b 256 | image libb.so bbbbbbbb
	for order in 'a b' 'b a'; do
		for name in $order; do
			echo "image lib$name.so $(echo "$name" | sed 's/./&&&&&&&&/') 0"
		done >lines
		printf 'arc 0 0 0 %s 0x10008 %s\n' 2 1 3 10 >>lines
		profile "${order% *}.out" <lines
	done
	has_rows prog a.out b.out a.out <<-EOF
	a 12 0
	b 21 0
	EOF
}

test_the_sum_loses_nothing() {
	usual_run
	profile other <<-EOF
	thread 7 3 worker
	fact lost_calls 9
	arc 1 1 0x10020 1 0x10108 5000000000
	pc 0 1 1 0x10110 1 1
	pc 0 0 1 0x10410 175000 700000000
	EOF
	prof --format=json --threads --sum=sum prog mon.out other >expected 2>said
	exits 0 prof --format=json --threads prog sum
	same out <expected
	same err <said
	contains out '"calls": 5000000003, "self_seconds": 6.000001000'
}

test_the_sum_may_be_an_input_and_does_not_grow() {
	usual_run
	exits 0 prof --sum=sum prog mon.out
	size=$(wc -c <sum)
	chmod 640 sum
	for round in 1 2 3; do
		exits 0 prof --sum=sum prog sum mon.out
	done
	rows prog sum >got
	contains got '^heavy 12 24$'
	equal "$(total runs)" $((round + 1))
	equal "$(wc -c <sum)" "$size"
	equal "$(find sum -perm 640)" sum
}

test_equal_arcs_and_contexts_are_merged() {
	usual_run
	set --
	while [ $# -lt 1000 ]; do
		set -- "$@" mon.out
	done
	rows --sum=sum prog "$@" >got
	contains got '^light 100000000 1000$'
	equal "$(wc -c <sum)" "$(wc -c <mon.out)"
}

test_a_failed_sum_leaves_the_old_file() {
	usual_run
	cp mon.out sum
	echo junk >junk
	refuses junk prof --sum=sum prog sum junk
	(ulimit -f 1 && refuses '^prof: sum: ' prof --sum=sum prog sum sum)
	cmp sum mon.out
	equal "$(find . -name '.prof*')" ""
	refuses 'nowhere/sum: ' prof --sum=nowhere/sum prog
	mkfifo pipe
	refuses 'not a regular file' prof --sum=pipe prog
	refuses 'replace a file that it was made from' prof --sum=prog prog
}

test_the_sum_replaces_a_link_and_not_its_target() {
	usual_run
	echo precious >target
	ln -s target sum
	exits 0 prof --sum=sum prog
	equal "$(cat target)" precious
}

test_unlike_profiles_are_refused() {
	usual_run
	echo fact flags 3 | profile timed
	refuses 'timed: cannot be added to mon.out: one is timed' \
	    prof prog mon.out timed
	printf 'fact flags 5\nrange 1 0x10000 0x10100\n' | profile narrow
	printf 'fact flags 5\nrange 1 0x10000 0x10200\n' | profile wider
	refuses 'different ranges' prof prog mon.out narrow
	refuses 'different ranges' prof prog wider narrow
	raw_profile rebuilt <<-EOF
	shape 8 0 1 0x10000 0x10600
	image prog 99999999 1
	EOF
	refuses '^prof: rebuilt: stale' prof prog mon.out rebuilt
	echo 10000 T main >listing
	refuses 'different programs or builds' \
	    prof --symbols=listing mon.out rebuilt
	pack le64 w0x10000 w0x10600 w600 z9600 z768 >classic
	refuses 'different kinds' prof --symbols=listing mon.out classic
}

# with_library FILE PROGRAM ID LIBRARY-PATH CALLS
with_library() {
	raw_profile "$1" <<-EOF
	shape 8 0 1 0x10000 0x10100
	image $PWD/$2 $3 1
	image $4 aaaaaaaa 0
	thread 1 1 $2
	arc 0 0 0 1 0x10008 1
	arc 0 1 0x10020 2 0x10008 $5
	EOF
}

test_different_programs_add_up() {
	echo global main 256 | image one 11111111
	echo global main 256 | image two 22222222
	echo global shared 256 | image lib.so aaaaaaaa
	with_library 1.one one 11111111 "$PWD/lib.so" 10
	with_library 2.two two 22222222 "$PWD/./lib.so" 20
	for operands in '1.one 2.two' '-m 2.two -m 1.one' 'one 2.two 1.one' \
	    '--sum=sum two 1.one 2.two' sum; do
		# shellcheck disable=SC2086 # several words
		exits 0 prof --format=json $operands
		has_table functions name image calls <<-EOF
		main one 1
		main two 1
		shared lib.so 30
		EOF
	done
	exits 0 prof 1.one 2.two
	contains out ' main \[one\]$'
	refuses '^prof: 2\.two: the profile of another program' \
	    prof one 2.two 2.two
	rm two
	exits 0 prof 1.one 2.two
	contains err '/two: the program is missing'
}

test_copies_of_a_library_in_one_process_stay_apart() {
	usual_program
	echo global f 256 | image a.so aaaaaaaa
	cp a.so b.so
	for order in 'a b' 'b a'; do
		for name in $order; do
			echo "image $name.so aaaaaaaa 0"
		done >lines
		printf 'arc 0 0 0 %s 0x10008 %s\n' 2 1 3 10 >>lines
		profile "${order% *}.mon" <lines
	done
	exits 0 prof --format=json prog a.mon b.mon a.mon
	has_table functions image calls <<-EOF
	a.so 12
	b.so 21
	EOF
}
