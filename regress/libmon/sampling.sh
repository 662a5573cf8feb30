# shellcheck shell=sh source=regress/libmon/helpers.sh
# All of the CPU time is accounted for, at any rate of sampling.
. "$HERE/helpers.sh"

need_perf_events() {
	need_linux_back_end 'has no perf events'
	run ./prog perf_events
}

test_sum_is_the_cpu_time() {
	build sampling.c -p
	run_quietly ./prog mixture
	report
	adds_up "$(cat out)"
	took heavy 0.15 0.25
	between "$(field unsampled_seconds)" 0 0.08 unsampled
}

test_hook_has_a_row_of_its_own() {
	build sampling.c -p
	run_quietly ./prog in_hook
	report
	took mcount 0.02 0.3
}

test_wall_time_is_stated_when_much_larger() {
	build sampling.c -p
	run_quietly ./prog waiting
	report
	between "$(field total_seconds)" 0.015 0.1 total
	contains advice 'wall|elapsed'
}

test_time_goes_to_the_caller_that_spent_it() {
	need_linux_back_end 'samples no stacks'
	build sampling.c -p
	run_quietly ./prog two_callers
	report --graph prog
	between "$(arc seconds costly heavy)" 0.2 0.32 'seconds from costly'
	between "$(arc seconds cheap heavy)" 0.005 0.08 'seconds from cheap'
}

test_short_run_has_counts_and_names_the_cures() {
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
	between "$(field unsampled_seconds)" 0.09 0.15 unsampled
	cat err advice >both
	contains both timer
}

test_interval_timer_where_there_is_no_other() {
	[ "$SYSTEM" = posix ] || skip 'only the plain back end falls back so'
	build sampling.c -p "$HERE/no_timers.c"
	run_quietly ./prog split 400
	report
	took heavy 0.22 0.36
	took light 0.05 0.15
}

test_default_and_slower_rates() {
	build sampling.c -p
	run_quietly ./prog split 400
	report
	between "$(field samples)" 30 130 samples
	run_quietly PROFHZ=25 ./prog split 400
	report
	between "$(field samples)" 6 14 'samples at 25 Hz'
	took '(heavy|light)' 0.3 0.45
}

test_fast_rate() {
	build sampling.c -p
	need_perf_events
	run_quietly PROFHZ=5000 ./prog split 200
	report
	between "$(field samples)" 700 1300 samples
	took heavy 0.12 0.17
}

# The median of five, since the machine may stall in so short a run.
test_8_ms_at_the_fastest_rate() {
	build sampling.c -p
	need_perf_events
	for _ in 1 2 3 4 5; do
		run_quietly PROFHZ=20000 ./prog split 8
		report
		calc "100 * $(sum self_seconds '"name":"heavy"') / \
		    $(sum self_seconds '"name":"(heavy|light)"')" >>shares
	done
	between "$(sort -n shares | sed -n 3p)" 67 83 "heavy's share"
}

test_fast_rate_accounts_for_system_time() {
	build sampling.c -p
	need_perf_events
	chmod 777 .
	confined PROFHZ=5000 privileges ./prog mixture
	report
	adds_up "$(cat out)"
	took heavy 0.15 0.25
}

test_fast_rate_falls_back_to_the_timer() {
	build sampling.c -p
	if [ -n "$RUN" ]; then
		run PROFHZ=20000 ./prog split 400
	else
		confined PROFHZ=20000 perf_events ./prog split 400
	fi
	report
	between "$(field samples)" 30 500 samples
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
		between "$(field samples)" 1 2000 "samples at $rate"
	done
}
