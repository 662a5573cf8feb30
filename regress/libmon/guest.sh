# shellcheck shell=sh source=regress/libmon/helpers.sh
# The program may do as it likes, and does not notice the runtime.
. "$HERE/helpers.sh"

saw_all_the_work() {
	report prog "$@"
	called leaf 1000
	took work 0.14 0.26
}

test_no_descriptor_is_held_and_all_may_be_closed() {
	plain_cc -pthread -o plain "$HERE/guest.c"
	run_quietly ./plain descriptors
	unprofiled=$(cat out)
	build guest.c -p
	for rate in 250 5000; do
		run_quietly PROFHZ=$rate ./prog descriptors
		equal "$(cat out)" "$unprofiled" descriptors
		[ ! -s own ] || fail "the program's own file was written to"
		saw_all_the_work
	done
}

test_chroot() {
	need_root chroot
	build guest.c -p
	mkdir jail
	run ./prog change_root jail
	saw_all_the_work jail/mon.out
}

test_privileges_dropped() {
	need_root 'drop privileges'
	build guest.c -p
	run ./prog drop_privileges
	said '^libmon: .*mon\.out'
	profiles mon.out.live
	saw_all_the_work
}

test_every_signal_reset() {
	need_linux_back_end 'does not wrap signal()'
	build guest.c -p
	run_quietly ./prog reset_signals
	saw_all_the_work
	run_quietly ./prog reset_signals to_ignore
	saw_all_the_work
}

test_every_signal_reset_keeps_counts_and_total() {
	build guest.c -p
	run_quietly ./prog reset_signals
	report
	called leaf 1000
	between "$(field total_seconds)" 0.19 0.3 total
}

test_own_sigprof_and_itimer() {
	build guest.c -p
	run_quietly ./prog own_sigprof
	between "$(cat out)" 10 30 "the program's own ticks"
	saw_all_the_work
}

test_own_sigurg() {
	need_linux_back_end 'does not wrap sigaction()'
	for flags in -O0 -static; do
		build guest.c -p $flags
		run_quietly ./prog own_sigurg
		saw_all_the_work
	done
}

test_no_eintr_beside_a_thread_that_blocks_signals() {
	need_linux_back_end 'has one timer, whose signal any thread may get'
	build guest.c -p
	run_quietly ./prog poll_beside_a_spinner
	saw_all_the_work
}

test_no_eintr_in_the_sampled_thread() {
	need_native 'signals come late'
	build guest.c -p
	run_quietly ./prog work_and_wait_in_turn
	run_quietly PROFHZ=20000 ./prog work_and_wait_in_turn
}

test_time_with_sigurg_blocked_is_unsampled() {
	build guest.c -p
	run_quietly ./prog block_sigurg
	report
	called leaf 1000
	took work 0.06 0.14
	between "$(field unsampled_seconds)" 0.08 0.15 unsampled
}
