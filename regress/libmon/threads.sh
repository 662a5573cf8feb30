# shellcheck shell=sh source=regress/libmon/helpers.sh
# Counts are exact in every thread, and each is sampled by its own CPU time.
. "$HERE/helpers.sh"

need_thread_timers() {
	need_linux_back_end 'has one timer for the whole process'
}

test_ten_million_calls_in_each_of_four() {
	build threads.c -p
	run_quietly ./prog crowd 1 4 10000000 0
	report
	called leaf 40000000
}

test_64_busy_threads() {
	build threads.c -p
	run_quietly ./prog crowd 1 64 1000 15
	report
	called leaf 64000
	between "$(field total_seconds)" 0.95 1.6 total
	# qemu has 32 timers, and the plain back end one.
	[ -n "$RUN" ] || [ "$SYSTEM" = posix ] || took worker 0.7 1.2
}

test_threads_shorter_than_a_tick_are_sampled() {
	need_thread_timers
	need_native 'a thread takes over a tick to start'
	build threads.c -p
	run_quietly ./prog crowd 500 1 1 2
	report
	called leaf 500
	took worker 0.5 1.3
}

test_100000_short_threads_in_bounded_memory() {
	need_native 'threads start too slowly and leak'
	build threads.c -p
	run_quietly ./prog crowd 10 100 3 0
	read -r few_memory few_live <out
	run_quietly ./prog crowd_then_one 1000 100 3 0
	read -r memory live <out
	between "$memory" 0 $((few_memory + 8000)) 'KB of memory'
	between "$live" 0 $((few_live + 4000)) 'KB of live file'
	report
	called leaf 300000
	called worker 100000
	took latecomer 0.06 0.14
}

test_late_threads_share_a_row() {
	build threads.c -p
	run_quietly ./prog crowd 150 4 3 0
	report --threads prog
	equal "$(sum count '"id":')" 601 threads
	between "$(sum count '"id":0,')" 340 350 'threads that share a row'
	# Once in all, and once by thread.
	called leaf $((2 * 1800))
}

test_each_thread_by_its_own_time() {
	need_thread_timers
	build threads.c -p
	run_quietly ./prog unequal
	report
	took heavy 0.24 0.35
	took light 0.07 0.13
	took sleeper 0 0.01
}

test_report_by_thread() {
	build threads.c -p
	run_quietly ./prog unequal
	report --threads prog
	equal "$(sed -n 's/^"name":"leaf".*"calls":\([0-9]*\).*/\1/p' rows |
	    sort -n | xargs)" '10 30 40' 'calls by thread and in all'
	[ "$SYSTEM" = posix ] || contains rows '"name":"stoker"'
}

test_thread_older_than_the_start_and_without_a_hook() {
	build threads.c "$BUILD/lib/libmon.a"
	run_quietly ./prog older_than_the_start
	report
	took worker 0.14 0.26
}

test_threads_still_running_at_exit() {
	for mode in -p --timed; do
		build threads.c $mode
		for _ in 1 2 3 4 5; do
			run_quietly ./prog running_at_exit
			profiles mon.out
			report
			called restless 4
		done
	done
}

test_main_thread_leaves_first() {
	build threads.c -p
	run_quietly ./prog main_leaves_first
	profiles mon.out
	report
	called leaf 10
	took light 0.06 0.14
}

test_cancellation_and_key_destructors() {
	for mode in -p --timed; do
		build threads.c $mode
		run_quietly ./prog cancellation
		report
		called leaf 10
	done
}

test_calls_from_signal_handlers() {
	for mode in -p --timed; do
		build threads.c $mode
		run_quietly ./prog handlers
		report
		called leaf "$(cat out)"
	done
}
