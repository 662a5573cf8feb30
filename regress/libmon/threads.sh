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

test_64_busy_threads_slow() {
	build threads.c -p
	run_quietly ./prog crowd 1 64 1000 15
	report
	called leaf 64000
	measured "$(field total_seconds)" 0.95 1.6 total
	# qemu has 32 timers, and the plain back end one.
	[ -n "$RUN" ] || [ "$SYSTEM" = posix ] || took worker 0.7 1.2
}

test_threads_shorter_than_a_tick_are_sampled_measured() {
	need_thread_timers
	need_native 'a thread takes over a tick to start'
	build threads.c -p
	run_quietly ./prog crowd 250 1 1 2
	report
	called leaf 250
	measured "$(self worker)" 0.3 0.6 seconds
}

test_many_short_threads_in_bounded_memory() {
	need_native 'threads start too slowly and leak'
	build threads.c -p
	run_quietly ./prog crowd 20 25 3 0
	read -r few_memory few_live <out
	run_quietly ./prog crowd_then_one 200 25 3 0
	read -r memory live <out
	between "$memory" 0 $((few_memory + 1500)) 'KB of memory'
	between "$live" 0 $((few_live + 200)) 'KB of live file'
	report
	called leaf 15000
	called worker 5000
	took latecomer 0.06 0.14
}

test_c11_thread_without_a_hook_is_sampled() {
	need_thread_timers
	echo '#include <threads.h>' | $CC -E - >/dev/null 2>&1 ||
	    skip 'this libc has no <threads.h>'
	for flags in -O0 -static; do
		build c11.c -p $flags
		run_quietly ./prog
		report
		took unhooked 0.04 0.1
	done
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
	build threads.c "$BUILD/lib/libmon.a" -ldl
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

test_new_recording_has_room_for_its_own_threads() {
	cat >again.c <<-'EOF'
	#include <mon.h>
	#include <pthread.h>
	static void *work(void *unused) { return unused; }
	static void start(int count) {
		for (pthread_t thread; count-- > 0; pthread_join(thread, 0))
			pthread_create(&thread, 0, work, 0);
	}
	int main(void) { start(300); monitor(0); monstartup(-1, 0); start(3); }
	EOF
	for mode in -p --timed; do
		moncc $mode -pthread -o prog again.c
		run_quietly ./prog
		report --threads prog
		equal "$(sum count '"count":1,')" 4 'threads with a table of their own'
		lacks rows '"id":0,'
	done
}
