# shellcheck shell=sh source=regress/libmon/helpers.sh
# The program gets its own SIGURG, by any call, and never a sample.
. "$HERE/helpers.sh"

# as_unprofiled SCENARIO [FLAG]: the plain build proves the scenario's checks.
as_unprofiled() {
	scenario=$1
	shift
	need_linux_back_end 'samples with another signal'
	build_plain signals.c
	run_quietly ./plain "$scenario"
	build signals.c -p "$@"
	run_quietly ./prog "$scenario"
	report
}

test_every_way_to_set_a_handler() {
	as_unprofiled handlers
	took work 0.06 0.2
}

test_every_way_in_a_static_program_slow() {
	as_unprofiled handlers -static
	took work 0.06 0.2
	run_quietly ./prog waits
	run_quietly ./prog signal_thread
}

test_every_way_to_block_and_wait() {
	need_native 'a signal can be lost in the queue that the emulator keeps'
	as_unprofiled waits
	took afterwards 0.02 0.06
	run_quietly PROFHZ=10000 ./prog waits
}

test_no_sample_displaces_the_programs_signal() {
	need_native 'the emulator queues signals itself'
	need_linux_back_end 'does not sample by SIGURG'
	build signals.c -p
	run_quietly PROFHZ=10000 ./prog many_waits
}

test_thread_that_waits_for_all_signals() {
	as_unprofiled signal_thread
	took afterwards 0.02 0.06
}

test_mask_of_a_child_of_vfork_is_its_own() {
	as_unprofiled child_of_vfork
	took afterwards 0.02 0.06
}

test_across_a_stop_and_a_start() {
	need_linux_back_end 'samples with another signal'
	build signals.c -p
	run_quietly ./prog child_of_a_stopped_process
	run_quietly ./prog blocked_before_the_start
}
