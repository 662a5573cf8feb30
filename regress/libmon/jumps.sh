# shellcheck shell=sh source=regress/libmon/helpers.sh
# --timed is right about waits and callers, or says that it may not be.
. "$HERE/helpers.sh"

# waited FUNCTION OTHER: it has the 0.3 s, and so the other has not.
waited() {
	report
	slept "$1" 0.29
	took "$2" 0 0.2
	lacks advice 'wrong'
}

test_wait_before_a_longjmp() {
	build jumps.c --timed -O2
	run_quietly ./prog around 300 0 return
	waited fail around
}

test_wait_after_a_longjmp() {
	for flag in -O0 -O2 -static; do
		build jumps.c --timed $flag
		for next in call return; do
			run_quietly ./prog around 0 300 $next
			waited around fail
		done
	done
}

test_samples_after_a_longjmp_do_not_revive_the_function_that_jumped() {
	build jumps.c --timed -O2
	run_quietly ./prog work_after_a_jump
	waited work_after_a_jump fail
}

test_waits_around_a_catch() {
	use_cxx
	build catches.cc --timed -O2
	run_quietly ./prog 300 0
	waited fail main
	run_quietly ./prog 0 300
	waited main fail
}

test_waits_around_a_catch_with_clang() {
	use_clang
	test_waits_around_a_catch
}

test_a_wait_whose_owner_is_unknown_draws_a_warning() {
	build jumps.c --timed
	run_quietly ./prog around 0 100 exit
	report
	contains advice 'may be in the wrong function'

	# Without moncc's wrappers, as when the jump is in a library.
	plain_cc -finstrument-functions -o prog "$HERE/jumps.c" \
	    "$BUILD/lib/libmon.a" -pthread -ldl -lrt
	run_quietly ./prog work_after_a_jump
	report
	contains advice '(0\.[2-9]|[1-9]\.)[0-9]* s may be in the wrong function'
	# A sample in the waiting function may remove the doubt.
	run_quietly ./prog around 0 100 return
	report
	grep -q 'may be in the wrong function' advice || slept around 0.09
}

test_coroutines_draw_a_warning() {
	build jumps.c --timed
	run_quietly ./prog coroutines
	report
	called leaf 21
	contains advice 'switched stacks.*callers and times may be wrong'

	plain_cc -finstrument-functions -o prog "$HERE/jumps.c" \
	    "$BUILD/lib/libmon.a" -pthread -ldl -lrt
	run_quietly ./prog coroutines
	report
	contains advice 'switched stacks'
}

report_shows() {
	report
	("$@") 2>/dev/null
}

# look_at SCENARIO CHECK ...: reports on it until the check passes, and kills it.
look_at() {
	build jumps.c --timed
	mkfifo said
	$RUN ./prog "$1" >said &
	pid=$!
	trap 'kill $pid' EXIT
	read -r _ <said
	shift
	await report_shows "$@"
	trap - EXIT
	kill $pid
	wait $pid || :
}

test_a_wait_in_progress_is_in_the_live_report() {
	look_at hang slept stuck 0.29
	while_alive=$(self stuck)
	report
	between "$(self stuck)" 0 "$(calc "$while_alive - 0.001")" 'once killed'
	took stuck 0 0.25
}

test_a_wait_in_progress_after_a_jump_is_mentioned() {
	look_at hang_after_a_jump \
	    contains advice ' s is in no row: it has passed since a longjmp'
	called fail 1
	took fail 0 0.25
}

test_contexts_stop_growing_at_their_limit_slow() {
	need_native 'a quarter of a million new contexts take too long'
	build random_calls.c --timed -O1
	run_quietly ./prog 3000000
	report --graph prog
	equal "$(sum calls '"name":"f[0-9]+"')" 3000000 calls
	equal "$(sum calls '"caller":"(f[0-9]+|main)"')" 3000000 'calls with callers'
	contains advice 'without their callers'
	between "$(wc -c <mon.out | tr -d ' ')" 1000000 9000000 bytes
}
