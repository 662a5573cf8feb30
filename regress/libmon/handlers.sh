# shellcheck shell=sh source=regress/libmon/helpers.sh
# A handler runs as it does alone, and its time is sampled or explained.
. "$HERE/helpers.sh"

# as_unprofiled SCENARIO [ARGUMENT]: the plain build proves the checks.
as_unprofiled() {
	need_linux_back_end 'leaves handlers and masks alone'
	build_plain handlers.c
	run_quietly ./plain "$@"
	build handlers.c -p
	run_quietly ./prog "$@"
	report
}

test_handler_without_a_stack_keeps_its_room() {
	as_unprofiled room
	took use_much_stack 0.01 0.2
}

test_handler_with_a_full_mask_is_sampled() {
	need_native "a handler's mask may be ignored"
	as_unprofiled full_mask alone
	took reload 0.04 0.08
	took afterwards 0.005 0.03
}

test_time_that_a_handlers_mask_hides_has_its_cause() {
	need_native 'the ticks are those of the emulator'
	as_unprofiled full_mask shared
	took reload 0 0
	contains advice 'unsampled and in no row; for .* s SIGURG.* was blocked'
}

test_thread_that_begins_with_all_blocked_is_sampled() {
	need_native 'a signal can be lost in the queue that the emulator keeps'
	as_unprofiled born_blocked
	took afterwards 0.005 0.03
}

test_truncated_live_file_does_not_end_the_program() {
	need_linux_back_end 'does not handle SIGBUS'
	need_native 'the fault kills the emulator itself'
	for mode in -p --timed; do
		build handlers.c $mode
		for how in 0 '0 handled' 4096 12288; do
			rm -f mon.out*
			# shellcheck disable=SC2086 # one word or two
			run ./prog truncated $how
			contains err '^libmon: cannot write mon.out: .* was truncated'
			[ ! -e mon.out ] || fail 'a profile was made of the rest'
		done
	done
}

test_programs_own_bus_error_is_its_own() {
	build handlers.c -p
	# shellcheck disable=SC2086 # RUN may hold several words
	exits 135 $RUN ./prog own_fault
	equal "$(cat out)" handled output
}
