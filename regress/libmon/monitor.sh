# shellcheck shell=sh source=regress/libmon/helpers.sh
# monitor, monstartup and moncontrol.
. "$HERE/helpers.sh"

test_range_restricts_counts_and_time() {
	build monitor.c -p
	run_quietly ./prog restricted
	report
	called first 1
	called beyond 0
	took heavy 0.22 0.35
	took light 0.06 0.14
	took beyond 0 0
	sampled "$(field outside_seconds)" 0.15 0.3 'time outside'
	adds_up 0.6
}

test_historical_reader_agrees() {
	build monitor.c -p
	run_quietly ./prog restricted
	historical mon.out
	equal "$(classic lowpc)" "$(address first)" lowpc
	equal "$(classic highpc)" "$(address beyond)" highpc
	equal "$(classic nslots)" 600 nslots
	equal "$(classic first) $(classic heavy) $(classic beyond)" '1 1 0' calls
	sampled "$(classic heavy 3)" 22 35 'ticks in heavy'
	sampled "$(classic light 3)" 6 14 'ticks in light'
}

test_times_alone_without_p() {
	build monitor.c
	run_quietly ./prog restricted
	report
	called heavy 0
	took heavy 0.22 0.35
}

test_stop_without_a_start_writes_nothing() {
	build monitor.c
	run_quietly ./prog stop
	profiles
}

# The histogram takes what the header and the slots leave of bufsiz words.
every_size_works() {
	for size in -7 0 1 2 11 12 13 24 25 40 100 437 900 100000; do
		for slots in 0 3 100; do
			echo "bufsiz $size, nfunc $slots"
			run_quietly ./prog sized $size $slots
			historical mon.out
			equal "$(classic first)" 5 calls
			left=$((size - (3 + 2 * slots) * $(classic word) / 2))
			most=$((($(classic highpc) - $(classic lowpc) + 1) / 2))
			equal "$(classic buckets)" \
			    $((left < 1 ? 1 : left > most ? most : left)) buckets
		done
	done
}

test_buffer_of_any_size_in_bytes() {
	build monitor.c -p
	every_size_works
}

test_buffer_of_any_size_in_words_slow() {
	build monitor.c -p -DMON_WORDS
	every_size_works
}

test_absurd_arguments() {
	build monitor.c -p
	run_quietly ./prog sized 1000 -1
	report
	called first 5
	run_quietly ./prog no_buffer
	report
	called first 1
	run_quietly ./prog one_byte
	historical mon.out
	equal "$(classic buckets)" 1 buckets
	report
}

test_buffer_gets_the_header_and_then_the_image() {
	build monitor.c -p
	run_quietly ./prog image
}

test_bad_range_leaves_the_recording_running() {
	build monitor.c -p
	for kind in reversed empty data monstartup; do
		run ./prog bad_range $kind
		case $kind in
		data) said '^monitor: .*no code' ;;
		monstartup) said '^monstartup: .*reorder' ;;
		*) said '^monitor: .*reorder' ;;
		esac
		report
		called first 2
	done
}

test_restart_with_the_same_buffer_adds() {
	build monitor.c -p
	run_quietly ./prog restart same
	profiles mon.out
	report
	called first 43
	took light 0.06 0.14
}

test_any_other_restart_replaces() {
	build monitor.c -p
	for how in cleared other_buffer other_range; do
		run_quietly ./prog restart $how
		profiles mon.out
		report
		called first 40
		took light 0 0
		measured "$(field total_seconds)" 0 0.05 "seconds after $how"
	done
}

test_exit_writes_again_without_the_buffer() {
	build monitor.c -p
	run_quietly ./prog freed_buffer
	for profile in saved mon.out; do
		report prog $profile
		called first 1
	done
}

test_pause_stops_counts_and_time() {
	build monitor.c -p
	run_quietly ./prog paused
	report
	called first 2
	called heavy 0
	took heavy 0 0
	took light 0.06 0.14
	measured "$(field total_seconds)" 0.09 0.2 total
}

test_errno_is_kept() {
	build monitor.c -p
	run_quietly ./prog keeps_errno
	rm mon.out
	mkdir mon.out
	run ./prog keeps_errno
	contains err '^libmon: .*mon.out'
}
