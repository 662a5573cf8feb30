# shellcheck shell=sh source=regress/libmon/helpers.sh
# The runtime keeps off the program's stacks, and never leaves its lock held.
. "$HERE/helpers.sh"

FLAGS='-O1 -Wl,-z,now'

# uses_little FLAG ...: against the plain build, wherever it is measured.
uses_little() {
	need_linux_back_end "works on the program's stack"
	limit=512
	# Every frame has a save area: 160 bytes on s390x, and 32 on POWER.
	if defines __s390x__; then
		[ "$1" = -p ] && limit=768 || limit=1536
	elif defines __powerpc64__ && [ "$1" = --timed ]; then
		limit=640
	fi
	# shellcheck disable=SC2086 # two flags
	build_plain stacks.c $FLAGS && build stacks.c $FLAGS "$@"
	run_quietly ./plain depth
	mv out unprofiled
	run_quietly ./prog depth
	paste unprofiled out >both
	equal "$(grep -c '' both)" 8 measurements
	while read -r place before _ after; do
		echo "$place: $((after - before))"
		between $((after - before)) -64 $limit "bytes used in $place"
	done <both
	report
	called leaf 768
	took be_sampled 0.004 100
}

test_counting_uses_512_bytes() { uses_little -p; }
test_hook_uses_512_bytes() { uses_little -p --hook-only; }
test_timing_uses_512_bytes() { uses_little --timed; }

test_program_sees_its_own_alternate_stack() {
	need_linux_back_end "samples on the program's alternate stack"
	build_plain stacks.c -O1 -D_FORTIFY_SOURCE=2
	run_quietly ./plain own_alternate
	build stacks.c -p -O1 -D_FORTIFY_SOURCE=2
	run_quietly ./prog own_alternate
	report
	took after_jumps 0.03 0.09
}

test_overflow_leaves_the_lock_free() {
	need_linux_back_end "works on the program's stack"
	for mode in -p --timed; do
		# shellcheck disable=SC2086 # two flags
		build stacks.c $FLAGS $mode
		run_quietly ./prog overflow
		between "$(grep -c overflowed out)" 1 24 "overflows with $mode"
	done
}

test_cancellation_leaves_the_lock_free() {
	# shellcheck disable=SC2086 # two flags
	build stacks.c $FLAGS -p
	run_quietly ./prog cancel
	report
	called stay_in_runtime 300
}

test_a_walk_leaves_the_lock_free() {
	need_linux_back_end 'tests memory with another call'
	need_native 'there is no seccomp'
	defines __GLIBC__ || skip "this libc comes without the kernel's headers"
	build walking.c -p
	run_quietly ./prog
	report
	took main 0.001 1
}

test_a_backtrace_gets_through_the_hooks_from_any_instruction_slow() {
	! defines __arm__ || skip "ARM's unwinding tables hold only at calls"
	if defines __riscv || defines __powerpc64__; then
		skip "the hook is in C here, and the compiler's tables have gaps"
	fi
	build_plain backtraces.c 2>/dev/null ||
	    skip "the compiler's unwinder does not link with this C library"
	for mode in -p '-p --hook-only' '-p -O0'; do
		# shellcheck disable=SC2086 # several flags
		build backtraces.c -O2 $mode
		run_quietly ./prog
		equal "$(cat out)" '500 of 500' "whole backtraces with $mode"
	done
}
