# shellcheck shell=sh source=regress/libmon/helpers.sh
# A timed run keeps each function's longest call.
. "$HERE/helpers.sh"

play() {
	build longest.c --timed
	run_quietly ./prog "$@"
}

# longest FUNCTION LOW [HIGH]: by default, at most what the program saw.  The
# two clocks may differ by a little.
longest() {
	between "$(sum longest_seconds "\"name\":\"$1\"")" "$(calc "$2 * 0.98")" \
	    "$(calc "${3:-$(sort -n out | tail -n 1)} * 1.02")" "longest call of $1"
}

test_one_stall_among_many_calls() {
	play among_many
	report
	called serve 6000
	longest serve 0.1
	longest stall 0.1
	longest among_many 0.2 1e9
}

test_a_sampled_run_has_none() {
	build longest.c -p
	run_quietly ./prog recursion
	report
	called stall 4
	lacks rows longest_seconds
}

test_threads() {
	play threads 4
	report
	longest serve 0.1
	report --threads prog
	sed -i '1,/"threads":/d' rows
	equal "$(grep -c '"name":"serve".*longest_seconds' rows)" 4 rows
	longest serve 0.13 "$(awk '{ sum += $1 } END { print sum }' out)"
}

test_threads_that_are_merged_slow() {
	play threads 300
	report
	called serve 600
	longest serve 0.1
}

test_a_call_ends_where_it_jumps() {
	play jumps
	report
	longest serve 0.1
}

test_a_call_that_never_returns() {
	play never_returns exit
	report
	longest serve 0.1 1e9
	# shellcheck disable=SC2086 # RUN may hold several words
	exits 137 $RUN ./prog never_returns kill
	report
	longest serve 0.1 1e9
}

test_recursion_has_its_outermost_call() {
	play recursion
	report
	longest recurse 0.09
}

test_a_child_has_only_its_own() {
	play child
	report prog mon.out.*
	longest serve 0.03
	report prog mon.out mon.out.*
	longest serve 0.2 1e9
}

test_a_new_recording_has_only_its_own() {
	play restart
	report
	called serve 1
	longest serve 0.03
}

test_a_pause_is_left_out() {
	play paused
	report
	longest serve 0.03
}
