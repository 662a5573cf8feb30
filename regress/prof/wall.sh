# shellcheck shell=sh source=regress/prof/made.sh
# --wall and --processes, on made-up profiles.
. "$HERE/made.sh"

# main calls heavy, which runs for 2 s, and light.  Both call read in lib.so,
# which blocks deeper in that library.  Two threads in never did not wake.
watched() {
	usual_program
	printf 'global read 256\nstatic sleep 256\n' | image lib.so 22222222
	profile "${1:-mon.out}" <<-EOF
	image $PWD/lib.so 22222222 0
	fact cpu_ns 2000000000
	fact wall_ns 10000000000
	arc 0 1 0x10020 1 0x10108 4
	return 0 0 1 0x10020 0 0
	pc 1 0 1 0x10110 500 2000000
	waits 0 500000
	return 1 0 1 0x10120 0 0
	return 3 0 2 0x10020 0 0
	pc 4 0 2 0x10110 0 0
	waits ${2:-6}000000 500000
	return 0 0 1 0x10030 0 0
	return 6 0 1 0x10320 0 0
	pc 7 0 2 0x10010 0 0
	waits 1000000 0
	thread 101 2 pool
	idle
	return 0 1 1 0x10520 0 0
	pc 9 1 2 0x10010 0 0
	waits 20000000 0
	EOF
}

test_the_table_and_the_waits() {
	watched
	exits 0 prof --wall prog
	quiet
	same out <<-EOF
	 %Time Seconds Cumsecs Blocked  Queued  #Calls   msec/call  Name
	  65.0    6.50    6.50    6.00    0.50                      sleep [lib.so]
	  25.0    2.50    9.00            0.50       4    625.      heavy
	  10.0    1.00   10.00    1.00                              read [lib.so]

	Of 10.00 s: 2.00 running, 7.00 blocked, 1.00 queued for a CPU.

	  %Time Seconds  Blocked in, and called from
	   70.0    7.00  read [lib.so]
	   60.0    6.00    heavy
	                     main
	   10.0    1.00    light
	                     main

	Threads Seconds  Never woke, and so not counted above
	      2   20.00  read [lib.so]
	                   never
	EOF
}

test_only_breaks_one_function_down() {
	watched
	exits 0 prof --wall --only=light prog
	quiet
	sed 1,2d out >got
	same got <<-EOF
	Of 1.00 s with callees: 0.00 running, 1.00 blocked, 0.00 queued for a CPU.

	  %Time Seconds  Blocked in, and called from
	   10.0    1.00  read [lib.so]
	                   light
	                   main
	EOF
}

test_without_the_option_it_is_cpu_time() {
	watched
	has_rows --graph prog <<-EOF
	heavy 4 2
	main 0 0
	EOF
	lacks out 'wait_seconds|idle'
	contains err 'wall time was 10\.00 s.*; add --wall to see the waits$'
	usual_run
	refuses 'mon\.out: it has no waits for --wall' prof --wall prog
}

test_every_export_keeps_waits_apart() {
	watched
	exits 0 prof --wall --graph --format=json prog
	equal "$(total total_seconds) $(total wait_seconds) $(total queue_seconds)" '10 7 1'
	equal "$(total idle_threads) $(total idle_seconds)" '2 20'
	has_table functions name self_seconds wait_seconds queue_seconds total_seconds <<-EOF
	heavy 2.5 0 0.5 9
	light 0 0 0 1
	main 0 0 0 10
	read 1 1 0 7.5
	sleep 6.5 6 0.5 6.5
	EOF
	exits 0 prof --wall --format=csv prog
	contains out ',file,wait_seconds,queue_seconds$'
	contains out '^"sleep",.*,6\.000000000,0\.500000000$'
	exits 0 prof --wall --format=folded --hide=read --top=1 prog
	sort out >got
	same got <<-EOF
	main;<other>;<blocked> 1000000
	main;heavy 2000000
	main;heavy;<queued> 500000
	main;heavy;sleep [lib.so];<blocked> 6000000
	main;heavy;sleep [lib.so];<queued> 500000
	EOF
	exits 0 prof --wall --format=svg prog
	contains out '10\.000 s of elapsed time'
	contains out '^6\.5 s \(65\.0%\), of which 6\.5 s its own'
	contains out '^6 s .*fill="#8cb8f0"'
	contains out 'never woke.*: 2<'
}

test_waits_are_saved_added_and_compared() {
	watched base 2
	watched
	prof --wall prog >expected
	exits 0 prof --save=saved prog
	exits 0 prof --wall saved
	same out <expected
	has_rows --wall prog saved base <<-EOF
	heavy 8 5
	read 0 2
	sleep 0 9
	EOF
	exits 0 prof --wall --diff=base --format=json prog
	table diff name base_seconds seconds significant >got
	contains got '^sleep 2\.5 6\.5 true$'
	echo 'pc 0 0 1 0x10110 1 1' | profile plain
	refuses 'only one was made with --wall' prof prog saved plain
	refuses 'plain: it has no waits' prof --wall --diff=plain prog
}

test_a_thread_that_woke_in_one_run_is_idle_in_neither() {
	usual_program
	for run in idle woke; do
		profile "$run" <<-EOF
		pc 0 0 1 0x10110 250 1000000
		thread 101 1 pool
		$([ "$run" = woke ] || echo idle)
		pc 0 1 1 0x10510 0 0
		waits 9000000 0
		thread 102 1 pool
		idle
		pc 0 2 1 0x10510 0 0
		waits 9000000 0
		EOF
	done
	for pair in 'idle woke' 'woke idle'; do
		exits 0 prof --wall --diff="${pair% *}" --format=json prog "${pair#* }"
		table diff name base_seconds seconds >got
		contains got '^never 9 9$'
	done
}

test_waits_that_were_not_seen_are_stated() {
	usual_program
	profile mon.out <<-EOF
	fact unwatched_ns 500000000
	fact unsampled_ns 1000000000
	pc 0 0 1 0x10110 250 1000000
	waits 8000000 0
	EOF
	exits 0 prof --wall prog
	contains err '0\.500 s of waits is in no row'
	contains err '1\.000 s \(50\.0%\) of CPU time is unsampled'
	exits 0 prof prog
	lacks err 'of waits'
}

# worker FILE PID SECONDS [JOB]
worker() {
	[ -f prog ] || usual_program
	profile "$1" <<-EOF
	fact pid $2
	fact started $2
	fact job ${4:-7}
	arc 0 1 0x10020 1 0x10108 $2
	return 0 0 1 0x10020 0 0
	pc 1 0 1 0x10110 100 ${3}000000
	EOF
}

three_workers() {
	worker mon.out 10 1
	worker mon.out.11 11 6
	worker mon.out.12 12 3
}

test_the_busiest_process_comes_first() {
	three_workers
	exits 0 prof --job --processes -h prog
	tr -s ' ' <out >got
	same got <<-EOF
	Process 11 (prog): 6.000 s, 60.0%
	 100.0 6.00 6.00 11 545.5 heavy

	Process 12 (prog): 3.000 s, 30.0%
	 100.0 3.00 3.00 12 250.0 heavy

	Process 10 (prog): 1.000 s, 10.0%
	 100.0 1.00 1.00 10 100.0 heavy
	EOF
	exits 0 prof --job --processes --format=json prog
	contains out '^  \{"id": 11, "count": 1, "name": "prog", "seconds": 6\.0+, "functions"'
	exits 0 prof --job --processes --threads --format=csv prog
	contains out ',thread,thread_name,process,process_name$'
	contains out '^"heavy",.*,100,"prog",12,"prog"$'
	exits 0 prof --job --processes --threads --format=folded prog
	contains out '^Process 12 \(prog\);Thread 100 \(prog\);main;heavy 3000000$'
}

test_without_the_option_threads_pair_across_processes() {
	three_workers
	exits 0 prof --job --threads prog
	equal "$(grep thread out)" '3 threads (prog): 10.000 s, 100.0%'
}

test_a_saved_job_keeps_its_processes() {
	three_workers
	prof --job --processes prog >expected
	exits 0 prof --job --save=saved prog
	exits 0 prof --processes saved
	same out <expected
	worker mon.out.11 11 2
	exits 0 prof --job --processes --diff=saved prog
	equal "$(grep -c '^Process\|^All processes' out)" 4
	equal "$(grep -c ' -4\.00 .* heavy$' out)" 2
}

test_separate_runs_share_a_process_unless_asked() {
	worker one 10 1 7
	worker two 20 2 8
	exits 0 prof --save=saved prog one two
	exits 0 prof --processes saved
	equal "$(grep rocess out)" '2 processes (prog): 3.000 s, 100.0%'
	exits 0 prof --processes prog one two
	equal "$(grep -c '^Process [12]0 ' out)" 2
}
