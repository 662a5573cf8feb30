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

# child FILE STARTED
child() {
	printf '%s\n' 'fact pid 2' 'fact parent 1' "fact started $2" | profile "$1"
}

test_children_of_this_run_that_were_not_read() {
	usual_program
	child mon.out.5 999
	child mon.out.6 1001
	echo junk >mon.out.9
	advises 'a child process left mon\.out\.6,' 'fact pid 1' \
	    'fact started 1000' 'fact children 2'
	child 7.prog 1002
	exits 0 prof prog
	contains err 'left 2 profiles .* 7\.prog'
	exits 0 prof prog mon.out ./7.prog mon.out.6
	quiet
}
