# shellcheck shell=sh source=regress/libmon/helpers.sh
# --timed: every entry and exit, in elapsed time.  A busy machine stretches
# that without limit, so most bounds are one-sided.
. "$HERE/helpers.sh"

# The median of five, against the share that the program's own clock saw: 75%
# if nothing else ran.
test_8_ms_run_measured() {
	need_native 'translating the code takes much of the time'
	build sampling.c --timed
	for _ in 1 2 3 4 5; do
		run_quietly ./prog split 8
		report
		calc "100 * $(sum self_seconds '"name":"heavy"') / \
		    $(sum self_seconds '"name":"(heavy|light)"') - $(cat out)" >>errors
	done
	measured "$(sort -n errors | sed -n 3p)" -3 3 "error in heavy's share"
}

test_hooks_work_without_the_driver() {
	plain_cc -finstrument-functions -o prog "$HERE/link.c" \
	    "$BUILD/lib/libmon.a" -ldl -lrt -pthread
	run_quietly ./prog
	report
	called leaf 4321
	took burn 0.09 100
}

test_static_program() {
	build link.c --timed -static
	run_quietly ./prog
	report
	called leaf 4321
}

test_waits_show_and_need_no_remark() {
	build sampling.c --timed
	run_quietly ./prog waiting
	report
	slept waiting 1.19
	equal "$(cat advice)" '' advice
}

test_hooks_cost_is_shown_apart() {
	build timed.c --timed
	run_quietly ./prog calls 2000000
	report
	called leaf 2000000
	sampled "$(calc "$(sum self_seconds '"image":"libmon"') / \
	    $(field cpu_seconds)")" 0.05 100 "the hooks' time over the CPU time"
}

test_file_does_not_grow_with_the_calls() {
	build timed.c --timed
	run_quietly ./prog calls 10
	few=$(wc -c <mon.out)
	run_quietly ./prog calls 1000000
	between $(($(wc -c <mon.out) - few)) -100 100 'growth in bytes'
}

# unwound CALLER: the frames that were left behind did not stay on the stack.
unwound() {
	report --graph prog
	called descend 10000
	equal "$(arc calls "$1" descend)" 1000 "calls from $1"
	equal "$(arc calls "$1" afterwards)" 1 'calls afterwards'
	between "$(calc "$(field total_seconds) - \
	    $(sum total_seconds '"name":"descend"')")" 0.049 1000 \
	    'seconds not under descend'
}

test_longjmp() {
	build timed.c --timed
	run_quietly ./prog jumps
	unwound jump_often
}

test_longjmp_from_a_handler_on_another_stack() {
	build timed.c --timed
	run_quietly ./prog jumps_from_another_stack
	unwound jump_often
	called jump_from_handler 1000
}

test_exceptions() {
	use_cxx
	build exceptions.cc --timed
	run_quietly ./prog
	unwound catch_often
}

test_exceptions_with_clang() {
	use_clang
	test_exceptions
}

test_exit_from_deep_inside() {
	build timed.c --timed
	run_quietly ./prog exit_from_deep_inside
	report
	called descend 100
	slept leave 0.049
}

test_recursion_a_million_deep() {
	for mode in --timed -p; do
		build timed.c $mode
		run_quietly ./prog million_deep
		report
		called descend 1000000
		called leaf 1
		between "$(wc -c <mon.out | tr -d ' ')" 1 200000 bytes
	done
}

test_threads() {
	build threads.c --timed
	run_quietly ./prog crowd 100 4 2000 0
	report
	called leaf 800000
	run_quietly ./prog unequal
	report
	took heavy 0.29 100
	slept sleeper 0.29
}

test_fork() {
	build processes.c --timed
	run_quietly ./prog one_child exit
	report
	called leaf 1001
	report prog "mon.out.$(cat out)"
	called leaf 7
	called one_child 0
	took in_parent 0 0
	took in_child 0.19 100
}

test_live_file() {
	build processes.c --timed
	# shellcheck disable=SC2086
	exits 137 $RUN ./prog ending 9
	report
	equal "$(field complete)" false complete
	called leaf 1000
	took in_parent 0.09 100
}

test_range_and_classic_part() {
	build monitor.c --timed
	run_quietly ./prog restricted
	report
	called first 1
	called beyond 0
	took heavy 0.29 100
	sampled "$(field outside_seconds)" 0.19 100 'time outside'
	historical mon.out
	equal "$(classic lowpc)" "$(address first)" lowpc
	equal "$(classic first) $(classic heavy) $(classic beyond)" '1 1 0' calls
	sampled "$(classic heavy 3)" 29 10000 'ticks in heavy'
}

test_pause_and_restart() {
	build monitor.c --timed
	run_quietly ./prog paused
	report
	called first 2
	took heavy 0 0
	took paused 0 0.1
	took light 0.09 100
	run_quietly ./prog restart same
	report
	called first 43
}

test_every_report_works() {
	need addr2line
	build sampling.c --timed -g
	run_quietly ./prog split 8
	for option in -t --graph --threads --lines --annotate --diff=mon.out \
	    --format=csv --format=folded --format=callgrind --format=dot \
	    --format=svg; do
		exits 0 prof $option prog
		contains out heavy
	done
	for option in --format=pprof --format=gmon; do
		exits 0 prof $option prog
		[ -s out ] || fail "$option wrote nothing"
	done
}

test_new_recording_has_room_for_its_own_contexts() {
	{
		echo '#include <mon.h>'
		echo 'static void f0(void) {}'
		for i in 1 2 3 4 5 6 7 8 9; do
			below="f$((i - 1))();"
			echo "static void f$i(void) { $below $below $below $below }"
		done
		echo 'int main(void) { for (int i = 0; i < 2; i++) {
		    if (i) monitor(0), monstartup(-1, 0); else f9();
		    f2(); } }'
	} >again.c
	moncc --timed -o prog again.c
	run_quietly ./prog
	report --graph prog
	called f0 16
	equal "$(arc calls f1 f0)" 16 'calls from f1'
	lacks advice 'without their callers'
}
