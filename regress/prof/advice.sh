# shellcheck shell=sh
# What prof says beside a report.
. "$TOP/regress/prof/made.sh"

# advises EXTENDED-REGEX LINE ...: a good second of profile, with these lines.
advises() {
	expected_advice=$1
	shift
	printf '%s\n' 'arc 0 0 0 1 0x10008 1' 'pc 0 0 1 0x10010 250 1000000' \
	    'fact cpu_ns 1000000000' "$@" | profile mon.out
	exits 0 prof prog
	contains out ' main$'
	equal "$(grep -c '' err)" 1 "lines of advice ($(cat err))"
	contains err "$expected_advice"
}

test_no_samples() {
	usual_program
	printf '%s\n' 'arc 0 0 0 1 0x10008 1' 'fact unsampled_ns 600000' |
	    profile mon.out
	exits 0 prof prog
	contains out '^   0\.0    0\.00    0\.00       1      0\.      main$'
	contains err 'times are empty.* 0\.6 ms.*PROFHZ.*moncc --timed'
}

test_few_samples() {
	usual_program
	printf '%s\n' 'arc 0 0 0 1 0x10008 1' 'pc 0 0 1 0x10010 2 8000' |
	    profile mon.out
	exits 0 prof prog
	contains err 'rough: only 2 samples.*PROFHZ.*moncc --timed'
}

test_no_calls() {
	usual_program
	echo pc 0 0 1 0x10010 250 1000000 | profile mon.out
	exits 0 prof prog
	contains err 'no call was counted.*-p when compiling'
	printf 'fact flags 5\nrange 1 0x10000 0x10001\n' | profile mon.out
	exits 0 prof prog
	contains err 'no call was counted in the range.*optimisation.*--every-call'
	equal "$(grep -c '' out)" 1 "lines in an empty report"
}

test_every_loss_is_stated() {
	usual_program
	advises 'calls that were lost.*: 11$' 'fact lost_calls 11'
	advises 'samples that were lost.*: 12$' 'fact lost_samples 12'
	advises 'without their callers.*: 13$' 'fact cut_stacks 13'
	advises 'refused a timer.*: 14$' 'fact untimed_threads 14'
	advises 'over 2,048 frames.*: 15$' 'fact deep_stacks 15'
	advises 'children of vfork.*: 16$' 'fact vfork_calls 16'
	advises 'not of the range asked for' 'fact refused_starts 1'
	advises 'partial' 'fact flags 17'
	advises 'did not finish' 'fact flags 0'
	advises '1\.000 s \(50\.0%\) of CPU time is unsampled' \
	    'fact unsampled_ns 1000000000'
	advises '0\.010 s .* cannot see system time' 'fact flags 9' \
	    'fact unsampled_ns 10000000'
}

test_the_rate_achieved() {
	usual_program
	advises 'asked for 10000 .* achieved was 250: .* 2 threads' \
	    'fact asked_hz 10000' 'fact slow_threads 2'
	advises 'asked for 1000 .* achieved was 250$' 'fact asked_hz 1000'
}

test_wall_time() {
	usual_program
	advises 'wall time was 30\.00 s, against 1\.00 s' \
	    'fact wall_ns 30000000000'
}

test_a_busy_machine_is_not_a_wait() {
	usual_program
	profile mon.out <<-EOF
	arc 0 0 0 1 0x10008 1
	pc 0 0 1 0x10010 250 1000000
	fact cpu_ns 1000000000
	fact wall_ns 4000000000
	fact waiting_ns 2900000000
	EOF
	exits 0 prof prog
	quiet
	advises 'prof --wall --run shows|moncc --timed shows' 'fact wall_ns 30000000000' \
	    'fact waiting_ns 2900000000'
}

test_in_step_with_the_clock() {
	usual_program
	advises 'in step with.*set PROFHZ=1000' 'fact in_step_ns 900000000'
	advises 'in step with.*allow perf events.*--timed' 'fact flags 65' \
	    'fact in_step_ns 900000000'
	printf '%s\n' 'arc 0 0 0 1 0x10008 1' 'pc 0 0 1 0x10010 250 1000000' \
	    'fact cpu_ns 1000000000' 'fact in_step_ns 1000000' | profile mon.out
	exits 0 prof prog
	quiet
	for blocked in 1000000 20000000; do
		printf '%s\n' 'pc 0 0 1 0x10010 250 1000000' "waits $blocked 0" \
		    'fact cpu_ns 1000000000' 'fact in_step_ns 900000000' |
		    profile mon.out
		exits 0 prof --wall prog
		equal "$(grep -c 'in step' err)" $((blocked == 1000000)) warnings
	done
}

test_without_perf_events_the_cure_is_not_profhz() {
	usual_program
	printf '%s\n' 'arc 0 0 0 1 0x10008 1' 'pc 0 0 1 0x10010 2 8000' \
	    'fact flags 65' | profile mon.out
	exits 0 prof prog
	contains err 'rough.*moncc --timed'
	lacks err PROFHZ
}

test_nobody_who_used_p_is_told_to() {
	usual_program
	for flags in 513 517 257; do
		printf '%s\n' "fact flags $flags" 'range 1 0x10000 0x10600' \
		    'pc 0 0 1 0x10010 250 1000000' | profile mon.out
		exits 0 prof prog
		lacks err ' -p'
	done
}

test_an_unmodified_program_is_not_to_be_rebuilt() {
	usual_program
	printf '%s\n' 'fact flags 257' 'pc 0 0 1 0x10010 2 8000' \
	    'fact cpu_ns 8000000' 'fact wall_ns 1000000000' | profile mon.out
	exits 0 prof prog
	contains err 'rough.*PROFHZ'
	contains err 'wall time was'
	lacks err moncc
}

test_time_outside_the_range() {
	usual_program
	set -- 'fact flags 5' 'range 1 0x10000 0x10100'
	advises '0\.100 s \(9\.1%\) was spent outside.* of the 1\.000 s inside it$' "$@" \
	    'pc 0 0 1 0x10110 25 100000'
	advises '3\.000 s .* the 3\.000 s in prog, .*PROFRANGE=all' "$@" \
	    'pc 0 0 1 0x10110 750 3000000'
	printf '%s\n' "$@" 'arc 0 0 0 1 0x10008 1' 'pc 0 0 1 0x10010 250 1000000' \
	    'pc 0 0 1 0x10110 1 400' | profile mon.out
	exits 0 prof prog
	quiet
}
