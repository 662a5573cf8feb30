# shellcheck shell=sh source=regress/libmon/helpers.sh
# Samples of real runs.  weights.sh has the arithmetic, on made-up clocks.
. "$HERE/helpers.sh"

test_sum_is_the_cpu_time_measured() {
	build sampling.c -p
	run_quietly ./prog mixture
	report
	adds_up "$(cat out)"
	took heavy 0.15 0.25
	measured "$(field unsampled_seconds)" 0 0.08 unsampled
}

test_hook_has_a_row_of_its_own() {
	build sampling.c -p --hook-only
	run_quietly ./prog in_hook
	report
	took mcount 0.02 0.3
}

# Much of the loop's time goes to the pad, which calls the hook just once.
test_pads_are_in_the_hooks_row() {
	build sampling.c -p
	run_quietly ./prog in_hook
	report
	took mcount 0.02 0.3
}

test_wall_time_is_stated_when_much_larger() {
	build sampling.c -p
	run_quietly ./prog waiting
	report
	measured "$(field total_seconds)" 0.015 0.1 total
	contains advice 'wall|elapsed'
}

test_time_goes_to_the_caller_that_spent_it() {
	build sampling.c -p
	run_quietly ./prog two_callers
	report --graph prog
	sampled "$(arc seconds costly heavy)" 0.2 0.32 'seconds from costly'
	sampled "$(arc seconds cheap heavy)" 0.005 0.08 'seconds from cheap'
}

test_short_run_has_counts_and_names_the_cures() {
	need_perf_events
	build sampling.c -p
	run_quietly ./prog split 4
	report
	called heavy 1
	contains advice PROFHZ
	contains advice '--timed'
}

test_timers_refused() {
	need_native 'there is no seccomp'
	build sampling.c -p
	confined timers ./prog split 100
	report
	called heavy 1
	equal "$(field samples)" 0 samples
	measured "$(field unsampled_seconds)" 0.09 0.15 unsampled
	cat err advice >both
	contains both timer
}

test_default_and_slower_rates() {
	build sampling.c -p
	run_quietly ./prog split 400
	report
	sampled "$(field samples)" 30 130 samples
	run_quietly PROFHZ=25 ./prog split 400
	report
	between "$(field samples)" 0 "$(calc "25 * $(field cpu_seconds) + 2")" samples
	measured "$(field samples)" 6 14 'samples at 25 Hz'
	measured "$(self '(heavy|light)')" 0.3 0.45 seconds
}

test_the_kernel_is_asked_for_the_rate() {
	need strace
	need_perf_events
	need_native "the calls are the emulator's"
	strace -o trace true 2>err || skip 'strace cannot trace here'
	build sampling.c -p
	run_quietly PROFHZ=5000 strace -v -o trace ./prog split 0
	contains trace '^perf_event_open.*sample_period=202739,'
	run_quietly PROFHZ=25 strace -v -o trace ./prog split 0
	contains trace '^timer_settime.*it_interval=.tv_sec=0, tv_nsec=40000000.'
	lacks trace perf_event_open
}

test_fast_rate_measured() {
	build sampling.c -p
	need_perf_events
	run_quietly PROFHZ=5000 ./prog split 200
	report
	measured "$(field samples)" 700 1300 samples
	took heavy 0.12 0.17
}

# The median of five, since the machine may stall in so short a run.
test_8_ms_at_the_fastest_rate_measured() {
	build sampling.c -p
	need_perf_events
	for _ in 1 2 3 4 5; do
		run_quietly PROFHZ=20000 ./prog split 8
		report
		calc "100 * $(sum self_seconds '"name":"heavy"') / \
		    $(sum self_seconds '"name":"(heavy|light)"')" >>shares
	done
	measured "$(sort -n shares | sed -n 3p)" 67 83 "heavy's share"
}

test_fast_rate_accounts_for_system_time_measured() {
	build sampling.c -p
	need_perf_events
	chmod 777 .
	confined PROFHZ=5000 privileges ./prog mixture
	report
	adds_up "$(cat out)"
	took heavy 0.15 0.25
}

test_system_time_stays_with_its_code() {
	build sampling.c -p
	for rate in 250 10000; do
		run_quietly PROFHZ=$rate ./prog kernel_then_user
		report --graph prog
		sampled "$(arc seconds kernel_then_user in_kernel)" 0.11 0.17 \
		    "seconds in the kernel at $rate Hz"
		took heavy 0.03 0.08
	done
}

# These four keep step with the tick at real-time priority.  Two such loops can
# hide every tick from a third program.
test_time_hidden_from_the_tick_is_not_moved_measured() {
	need_perf_events
	build sampling.c -p
	# Three runs, since the rival may miss a tick, and so may the program.
	for _ in 1 2 3; do
		run_quietly PROFHZ=1000 ./prog hidden_then_seen
		report --graph prog
		arc seconds seen in_kernel >>placed
	done
	measured "$(sort -n placed | head -n 1)" 0 0.035 'the least, of 0.02 s'
	measured "$(sort -n placed | tail -n 1)" 0.005 0.08 'the most, of 0.02 s'
}

test_loop_in_step_with_the_tick_is_sampled_fairly_measured() {
	need_perf_events
	build sampling.c -p
	run_quietly ./prog in_step
	report
	for third in first second third; do
		measured "$(calc "$(sum self_seconds "\"name\":\"$third\"") / \
		    $(sum self_seconds '"name":"(first|second|third)"')")" \
		    0.1 0.6 "share of $third"
	done
	measured "$(grep -c 'in step with' advice)" 0 0 warnings
}

test_loop_in_step_with_the_tick_is_noticed_measured() {
	need_linux_back_end 'does not know the tick'
	need_native 'there is no seccomp'
	build sampling.c -p
	confined perf_events ./prog in_step punctual
	report
	measured "$(grep -c 'in step with.*--timed' advice)" 1 1 warnings
	confined perf_events ./prog split 200
	report
	measured "$(grep -c 'in step with' advice)" 0 0 warnings
}

placed_or_noticed() {
	grep -q 'in step with' advice || measured "$(self heavy)" "$@" seconds
}

# Where the tick is quicker than the loop, the loop is sampled after all.
test_loop_between_the_ticks_is_placed_or_noticed_measured() {
	need_linux_back_end 'does not know the tick'
	need_native 'there is no seccomp'
	build sampling.c -p
	confined perf_events ./prog between_ticks punctual
	report
	placed_or_noticed 0 0.16
}

# heavy has 0.075 s of 0.225.  Whether the rest is seen depends on the scheduler.
test_time_that_dodges_the_tick_is_placed_or_noticed_measured() {
	need_linux_back_end 'does not know the tick'
	need_native 'there is no seccomp'
	build sampling.c -p
	confined perf_events ./prog dodge_the_tick
	report
	placed_or_noticed 0.02 0.18
}

test_short_run_without_perf_events_is_sent_to_timed() {
	need_linux_back_end 'has no perf events'
	need_native 'there is no seccomp'
	build sampling.c -p
	confined perf_events ./prog split 4
	report
	contains advice '--timed'
	lacks advice 'set PROFHZ'
}

test_restless_thread_goes_without_a_perf_event() {
	need_perf_events
	build sampling.c -p
	run_quietly ./prog restless
	equal "$(xargs <out)" '1 0 1' 'events before, during and after'
}

test_waiting_for_a_cpu_is_told_from_sleep_measured() {
	need_linux_back_end 'cannot know it'
	[ -r /proc/self/schedstat ] || skip 'this kernel has no schedstat'
	build sampling.c -p
	run_quietly ./prog share_a_cpu
	report
	measured "$(grep -c 'for a CPU' advice)" 1 1 remarks
}

# Walking this stack takes longer than the time between samples.
test_very_deep_stack_does_not_starve_the_program() {
	need_native 'frames may be too large for the stack'
	build sampling.c -p
	run_quietly ./prog very_deep
	report
	called descend 100001
	measured "$(field cpu_seconds)" 0 5 'CPU seconds'
}

test_deep_stack_keeps_its_outer_frames() {
	build sampling.c -p
	run_quietly ./prog deep 2030 60
	report
	lacks advice 'stacks that were cut'
	# Each walk is followed by a rest of nine times its length, and under an
	# emulator a walk may take 10 ms.
	ms=60
	[ -z "$RUN" ] || ms=400
	least=$(calc "0.4 * $ms / 1000") most=$(calc "1.35 * $ms / 1000")
	for depth in 2045 3100 5000; do
		run_quietly ./prog deep $depth $ms
		report --graph prog
		sampled "$(arc seconds deep descend)" "$least" "$most" \
		    "seconds below a depth of $depth"
		measured "$(self heavy)" "$least" "$most" 'seconds in heavy'
	done
	contains advice 'stacks that were cut'
}

# If every frame above it were guessed too, their gaps would double the depth.
test_tables_take_over_after_a_frame_without_any() {
	if defines __s390x__ || defines __arm__; then
		skip "this CPU has no chain of frames"
	fi
	echo 'void bare(void (*work)(void)) { work(); }' >bare.c
	cat >main.c <<-'EOF'
	#include "scenario.h"
	void bare(void (*)(void));
	static void heavy(void) { spin(200); }
	static void descend(int n) {
		volatile char room[SIZE];
		if ((room[0] = n > 0)) descend(n - 1); else bare(heavy);
	}
	int main(void) { descend(1500); return 0; }
	EOF
	plain_cc -c -fno-asynchronous-unwind-tables -fno-unwind-tables bare.c
	for size in 1 'n + 1'; do
		moncc -p -I"$HERE" -DSIZE="$size" -o prog main.c bare.o -pthread
		run_quietly ./prog
		report --graph prog
		lacks advice 'stacks that were cut'
		sampled "$(arc seconds main descend)" 0.08 0.3 "with room[$size]"
	done
}

test_fast_rate_falls_back_to_the_timer() {
	build sampling.c -p
	if [ -n "$RUN" ]; then
		run PROFHZ=20000 ./prog split 400
	else
		confined PROFHZ=20000 perf_events ./prog split 400
	fi
	report
	sampled "$(field samples)" 30 500 samples
	took heavy 0.22 0.36
	contains advice 'PROFHZ'
}

test_bad_rate_is_reported_and_the_run_goes_on() {
	build sampling.c -p
	for rate in 0 -5 fast 100x 20001 99999999999999999999; do
		run PROFHZ=$rate ./prog split 40
		said '^libmon: .*PROFHZ'
		report
		called heavy 1
		sampled "$(field samples)" 1 2000 "samples at $rate"
	done
}
