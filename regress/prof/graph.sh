# shellcheck shell=sh source=regress/prof/made.sh
# --graph on made-up profiles, where every time is exact.
. "$HERE/made.sh"

graph() {
	exits 0 prof --graph --format=json "$@"
}

# light calls hidden 99 times for 1 s, and heavy calls it once for 9 s.
two_callers() {
	usual_program
	profile mon.out <<-EOF
	arc 0 0 0 1 0x10008 1
	arc 0 1 0x10020 1 0x10108 1
	arc 0 1 0x10030 1 0x10308 1
	arc 0 1 0x10120 1 0x10208 1
	arc 0 1 0x10320 1 0x10208 99
	return 0 0 1 0x10020 0 0
	return 1 0 1 0x10120 0 0
	pc 2 0 1 0x10210 800 8000000
	return 2 0 1 0x10208 0 0
	hook 4 0 0 0 100 1000000
	return 0 0 1 0x10030 0 0
	return 6 0 1 0x10320 0 0
	pc 7 0 1 0x10210 100 1000000
	pc 6 0 1 0x10310 200 2000000
	$1
	EOF
}

test_layout() {
	two_callers
	exits 0 prof --graph prog
	quiet
	same out <<-EOF
	index %time    total     self children called        name
	                0.00     0.00     0.00      1/1          <unknown>
	               12.00     0.00    12.00                   <spontaneous>
	[1]   100.0    12.00     0.00    12.00      1        main [1]
	                9.00     0.00     9.00      1/1          heavy [3]
	                3.00     2.00     1.00      1/1          light [4]
	-----------------------------------------------
	                1.00     1.00     0.00     99/100        light [4]
	                9.00     8.00     1.00      1/100        heavy [3]
	[2]    83.3    10.00     9.00     1.00    100        hidden [2]
	                1.00     1.00     0.00                   mcount [5]
	-----------------------------------------------
	                9.00     0.00     9.00      1/1          main [1]
	[3]    75.0     9.00     0.00     9.00      1        heavy [3]
	                9.00     8.00     1.00      1/100        hidden [2]
	-----------------------------------------------
	                3.00     2.00     1.00      1/1          main [1]
	[4]    25.0     3.00     2.00     1.00      1        light [4]
	                1.00     1.00     0.00     99/100        hidden [2]
	-----------------------------------------------
	                1.00     1.00     0.00                   hidden [2]
	[5]     8.3     1.00     1.00     0.00               mcount [5]
	-----------------------------------------------
	EOF
}

test_json() {
	two_callers
	graph prog
	has_table functions name calls self_seconds total_seconds <<-EOF
	heavy 1 0 9
	hidden 100 9 10
	light 1 2 3
	main 1 0 12
	mcount 0 1 1
	EOF
	has_table arcs caller callee calls seconds <<-EOF
	<spontaneous> main 0 12
	<unknown> main 1 0
	heavy hidden 1 9
	hidden mcount 0 1
	light hidden 99 1
	main heavy 1 9
	main light 1 3
	EOF
	equal "$(total estimated)" false
}

test_only_keeps_the_neighbours_and_the_times() {
	two_callers
	graph --only=light prog
	echo 'light 3' | has_table functions name total_seconds
	has_table arcs caller callee seconds <<-EOF
	light hidden 1
	main light 3
	EOF
}

test_threads_add_up() {
	two_callers 'thread 101 1 worker
	    arc 1 1 0x10120 1 0x10208 5
	    return 0 1 1 0x10120 0 0
	    pc 10 1 1 0x10210 400 4000000'
	for option in -t --threads; do
		graph $option prog
		table arcs caller callee calls seconds >got
		contains got '^heavy hidden 6 13$'
		contains got '^<spontaneous> heavy 0 4$'
	done
}

# main > heavy > light > heavy > light ... > hidden, as the runtime folds it.
test_recursion_counts_once() {
	usual_program
	profile mon.out <<-EOF
	arc 0 1 0x10020 1 0x10108 1
	arc 0 1 0x10120 1 0x10308 50
	arc 0 1 0x10320 1 0x10108 49
	arc 0 1 0x10330 1 0x10208 1
	arc 0 1 0x10220 1 0x10208 7
	return 0 0 1 0x10020 0 0
	return 1 0 1 0x10120 0 0
	return 2 0 1 0x10320 0 0
	pc 3 0 1 0x10110 100 1000000
	return 3 0 1 0x10120 0 0
	elided
	return 5 0 1 0x10330 0 0
	return 6 0 1 0x10220 0 0
	pc 7 0 1 0x10210 400 4000000
	pc 1 0 1 0x10110 200 2000000
	EOF
	graph prog
	has_table functions name calls self_seconds total_seconds <<-EOF
	heavy 50 3 7
	hidden 8 4 4
	light 50 0 5
	main 0 0 7
	EOF
	has_table arcs caller callee calls seconds recursive_seconds <<-EOF
	<spontaneous> main 0 7 0
	heavy light 50 5 0
	hidden hidden 7 0 0
	light heavy 49 0 5
	light hidden 1 4 0
	main heavy 1 7 0
	EOF
	exits 0 prof --graph prog
	contains out ' 1\+7 +hidden \['
	contains out ' 5\.00 +1\.00 +4\.00 +49/50 +heavy <recursive> \['
}

test_folded_recursion_invents_no_call() {
	usual_program
	profile mon.out <<-EOF
	arc 0 1 0x10320 1 0x10008 1
	return 0 0 1 0x10020 0 0
	return 1 0 1 0x10120 0 0
	return 2 0 1 0x10320 0 0
	return 3 0 1 0x10120 0 0
	elided
	pc 4 0 1 0x10210 100 1000000
	EOF
	graph prog
	table arcs caller callee >got
	lacks got 'light heavy|<recursion>'
	exits 0 prof --format=folded prog
	echo 'main;heavy;light;main;<recursion>;heavy;hidden 1000000' | same out
}

# The sites in main call heavy; heavy or light; hidden; and nothing counted.
test_frames_that_the_frame_pointer_skipped() {
	usual_program
	profile mon.out <<-EOF
	arc 0 1 0x10020 1 0x10108 1
	arc 0 1 0x10030 1 0x10108 1
	arc 0 1 0x10030 1 0x10308 1
	arc 0 1 0x10040 1 0x10208 1
	return 0 0 1 0x10020 0 0
	gap 1 0 0 0 0 0
	pc 2 0 1 0x10510 100 1000000
	return 0 0 1 0x10030 0 0
	gap 4 0 0 0 0 0
	pc 5 0 1 0x10510 200 2000000
	return 0 0 1 0x10040 0 0
	gap 7 0 0 0 0 0
	pc 8 0 1 0x10210 300 3000000
	gap 0 0 0 0 0 0
	hook 10 0 0 0 400 4000000
	EOF
	exits 0 prof --format=folded prog
	same out <<-EOF
	main;heavy;<unknown>;never 1000000
	main;<unknown>;never 2000000
	main;hidden 3000000
	<unknown>;mcount 4000000
	EOF
	echo 'arc 0 1 0x10120 1 0x10508 1' | profile counted
	exits 0 prof --format=folded prog mon.out counted
	contains out '^main;heavy;never 1000000$'
}

test_a_gap_may_hold_its_parents_callee() {
	usual_program
	profile mon.out <<-EOF
	return 0 0 1 0x10020 0 0
	gap 1 0 1 0x10100 0 0
	pc 2 0 1 0x10110 100 1000000
	pc 2 0 1 0x10310 200 2000000
	return 0 0 1 0x10030 0 0
	gap 5 0 1 0x10400 0 0
	pc 6 0 1 0x10410 300 3000000
	EOF
	exits 0 prof --format=folded prog
	sort out >got
	same got <<-EOF
	main;<unknown>;<no-symbol> 3000000
	main;heavy 1000000
	main;heavy;<unknown>;light 2000000
	EOF
}

test_start_up_code_is_left_out() {
	image prog 11111111 <<-EOF
	global main 256
	global _start 256
	global __libc_start_main 256
	gap 256
	EOF
	profile mon.out <<-EOF
	arc 0 1 0x10320 1 0x10008 1
	return 0 0 1 0x10120 0 0
	return 1 0 1 0x10220 0 0
	return 2 0 1 0x10320 0 0
	pc 3 0 1 0x10010 100 1000000
	pc 1 0 1 0x10210 200 2000000
	EOF
	graph prog
	has_table arcs caller callee calls seconds <<-EOF
	<spontaneous> __libc_start_main 0 2
	<spontaneous> main 1 1
	EOF
}

test_range_includes_what_it_called_outside() {
	two_callers 'fact flags 5
	    range 1 0x10100 0x10200'
	graph prog
	has_table functions name self_seconds total_seconds <<-EOF
	heavy 0 9
	EOF
	equal "$(total outside_seconds)" 12
	exits 0 prof --format=folded prog
	same out <<-EOF
	main;heavy;hidden 8000000
	main;heavy;hidden;mcount 1000000
	EOF
}

# main > heavy > light > heavy > hidden, where heavy was inlined into light.
test_timed_calls_without_the_flag_are_kept() {
	usual_program
	profile mon.out <<-EOF
	entry 0 0 1 0x10100 4 1000000
	pc 0 0 1 0x10300 1 10000
	EOF
	graph prog
	table arcs caller callee calls >got
	contains got '^<spontaneous> heavy 4$'
}

test_timed() {
	usual_program
	profile mon.out <<-EOF
	fact flags 3
	hook 0 0 0 0 0 500000
	entry 0 0 1 0x10000 1 1000000
	entry 2 0 1 0x10100 2 2000000
	site 1 0x10020
	entry 3 0 1 0x10300 30 3000000
	site 1 0x10120
	entry 4 0 1 0x10100 28 0
	site 1 0x10120
	entry 4 0 1 0x10100 0 4000000
	elided
	entry 6 0 1 0x10200 5 5000000
	site 1 0x10330
	EOF
	graph prog
	has_table arcs caller callee calls seconds recursive_seconds <<-EOF
	<spontaneous> __cyg_profile_func 0 0.5 0
	<spontaneous> main 1 15 0
	heavy hidden 5 5 0
	heavy light 30 12 0
	light heavy 28 0 9
	main heavy 2 14 0
	EOF
}

# gmon FROM:TO:CALLS ...: with 1 s in heavy, 10 s in hidden and 2 s in light.
gmon() {
	arcs=
	for arc; do
		calls=${arc##*:} arc=${arc%:*}
		arcs="$arcs b1 w0x10${arc%:*} w0x10${arc#*:} i$calls"
	done
	usual_program
	# shellcheck disable=SC2086 # many fields
	pack le64 sgmon i1 z12 b0 w0x10000 w0x10600 i6 i100 sseconds z8 ss \
	    h0 h100 h1000 h200 h0 h0 $arcs >gmon.out
}

test_estimate_splits_by_calls_and_says_so() {
	gmon 000:108:1 030:308:1 120:208:1 320:208:99 220:208:1000
	graph prog gmon.out
	contains err 'estimated as gprof does'
	equal "$(total estimated)" true
	has_table arcs caller callee calls seconds <<-EOF
	<spontaneous> main 0 13
	heavy hidden 1 0.1
	hidden hidden 1000 0
	light hidden 99 9.9
	main heavy 1 1.1
	main light 1 11.9
	EOF
	exits 0 prof --format=folded prog gmon.out
	sort out >got
	same got <<-EOF
	main;heavy 1000000
	main;heavy;hidden 100000
	main;light 2000000
	main;light;hidden 9900000
	EOF
}

test_estimate_takes_a_cycle_as_one() {
	gmon 020:108:3 520:308:1 120:308:20 320:108:19 330:208:4
	graph prog gmon.out
	has_table functions name total_seconds <<-EOF
	heavy 1
	hidden 10
	light 12
	main 9.75
	never 3.25
	EOF
	table arcs caller callee seconds >got
	contains got '^main heavy 9.75$'
	contains got '^never light 3.25$'
	exits 0 prof --graph prog gmon.out
	contains out '^\[1\] +100\.0 +13\.00 +3\.00 +10\.00 +4\+39 +<cycle 1 as a whole> \[1\]$'
	exits 0 prof --format=folded prog gmon.out
	sort out >got
	same got <<-EOF
	main;<cycle>;heavy 750000
	main;<cycle>;light 1500000
	main;<cycle>;light;hidden 7500000
	never;<cycle>;heavy 250000
	never;<cycle>;light 500000
	never;<cycle>;light;hidden 2500000
	EOF
}

test_estimate_agrees_with_gprof() {
	need gprof
	gmon 000:108:1 030:308:1 120:208:1 320:208:99
	gprof -bq prog gmon.out | awk '/^\[/ { print $(NF - 1), $3, $4 }' |
	    sort >theirs
	exits 0 prof --graph prog gmon.out
	awk '/^\[/ { print $(NF - 1), $4, $5 }' out | sort | same theirs
}

test_notes_without_stacks_are_estimated() {
	usual_program
	profile mon.out <<-EOF
	arc 0 1 0x10120 1 0x10208 1
	arc 0 1 0x10320 1 0x10208 3
	gap 0 0 0 0 0 0
	pc 1 0 1 0x10210 400 4000000
	EOF
	graph prog
	contains err estimated
	has_table arcs caller callee seconds <<-EOF
	<spontaneous> heavy 1
	<spontaneous> light 3
	heavy hidden 1
	light hidden 3
	EOF
}

test_classic_profile_has_no_callers() {
	usual_program
	pack le64 w0x10000 w0x10600 w2 w0x10108 c7 w0 c0 h0 h100 h0 h0 h0 h0 \
	    >mon.out
	graph prog
	contains err 'records no callers'
	echo '<unknown> heavy 7 1' | has_table arcs caller callee calls seconds
}

# In a random tree, a function's total is that of the stacks that hold it.
test_property_totals_follow_from_the_stacks() {
	usual_program
	for seed in 1 2 3 4 5 6; do
		awk -v seed=$seed 'BEGIN {
			srand(seed)
			split("main heavy hidden light - never", names)
			for (i = 1; i <= 300; i++) {
				parent[i] = int(rand() * i)
				do f[i] = int(rand() * 6); while (f[i] == 4)
				seconds = 1 + int(rand() * 9)
				printf "return %d 0 1 %d 1 %d\n", parent[i],
				    65544 + 256 * f[i], seconds * 1000000
				split("", seen)
				for (at = i; at > 0; at = parent[at])
					if (!seen[f[at]]++)
						total[f[at]] += seconds
			}
			for (n in total)
				print names[n + 1], total[n] | "sort >expected"
		}' | profile mon.out
		graph prog
		has_table functions name total_seconds <expected
		table arcs callee seconds | awk '{ total[$1] += $2 }
		    END { for (n in total) print n, total[n] }' | sort | same expected
	done
}

test_a_users_function_is_not_start_up_code_for_its_name() {
	printf 'file pthread_create.o\nstatic start_thread 256\n' | assembly >libc.s
	assembly >prog.s <<-EOF
	file prog.c
	global clone 256
	static thread_start 256
	static start_thread 256
	global work 256
	global main 256
	EOF
	link_image prog 11111111 libc.s prog.s
	profile mon.out <<-EOF
	return 0 0 1 0x10120 0 0
	return 1 0 1 0x10020 0 0
	return 2 0 1 0x10220 0 0
	return 3 0 1 0x10320 0 0
	pc 4 0 1 0x10410 100 1000000
	return 0 0 1 0x10520 0 0
	return 6 0 1 0x10120 0 0
	pc 7 0 1 0x10410 200 2000000
	EOF
	exits 0 prof --format=folded prog
	same out <<-EOF
	thread_start;start_thread (prog.c);work 1000000
	main;clone;work 2000000
	EOF
}

# As when qsort calls back a function that calls strcmp.
test_unnamed_code_is_not_recursion() {
	usual_program
	profile mon.out <<-EOF
	arc 0 1 0x10420 1 0x10408 3
	return 0 0 1 0x10020 0 0
	return 1 0 1 0x10420 0 0
	return 2 0 1 0x10120 0 0
	pc 3 0 1 0x10480 100 1000000
	EOF
	graph prog
	has_table arcs caller callee seconds recursive_seconds <<-EOF
	<no-symbol> <no-symbol> 0 0
	<no-symbol> heavy 1 0
	<spontaneous> main 1 0
	heavy <no-symbol> 1 0
	main <no-symbol> 1 0
	EOF
	exits 0 prof --graph prog
	lacks out 'recursive|\+'
	contains out '100\.0 +1\.00 +1\.00 +0\.00 +3 +<no-symbol>'
}

# Each of COUNT functions calls the head of a chain of COUNT more, with 1 s at its
# end: COUNT squared stacks.
fan_into_chain() {
	awk -v count="$1" 'BEGIN {
		for (n = 0; n < 2 * count; n++) print "static f" n, 16
	}' | image prog 11111111
	awk -v count="$1" 'BEGIN {
		for (n = 0; n < 2 * count - 1; n++)
			print "arc 0 1", 65548 + 16 * n, 1,
			    65540 + 16 * (n < count ? count : n + 1), 1
		print "pc 0 0 1", 65540 + 16 * n, 100, 1000000
	}' | profile mon.out
}

test_an_estimate_has_any_depth() {
	fan_into_chain 500
	exits 0 prof --graph --format=json --only=f0 --only=f500 prog
	has_table functions name total_seconds <<-EOF
	f0 0.002
	f500 1
	EOF
}

test_an_estimate_is_not_quadratic_slow() {
	need_capped_prof
	fan_into_chain 20000
	exits 0 capped prof --graph --format=json --only=f39999 prog
	has_table functions name total_seconds <<-EOF
	f39999 1
	EOF
}
