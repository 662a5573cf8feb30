# shellcheck shell=sh disable=SC2086 source=regress/libmon/helpers.sh
# Stacks through code that has no unwinding tables, or unusual ones.
. "$HERE/helpers.sh"

NO_TABLES='-fno-asynchronous-unwind-tables -fno-unwind-tables'

# step_through SOURCE FLAG ...: leaves the verdicts of stepping.c in out.
step_through() {
	need_native 'the trap flag is not to be trusted'
	defines __linux__ || skip "only Linux's signal context is known here"
	cpu=x86_64
	defines __x86_64__ || cpu=i386
	defines "__${cpu}__" || skip "only x86 can step itself"
	[ -f stepping.a ] || once stepping.a build_stepper $cpu
	source=$1
	shift
	$CC "$@" -c -o stepped.o "$HERE/$source"
	$CC -Wl,--eh-frame-hdr -o stepping stepped.o stepping.a
	run_quietly ./stepping
}

build_stepper() {
	$CC -c -D_GNU_SOURCE -I"$TOP/libmon" -I"$TOP/libmon/arch/$1" \
	    -I"$TOP/libmon/os/linux" "$HERE/stepping.c" \
	    "$TOP/libmon/arch/x86/decode.c" "$TOP/libmon/unwind/cfi.c" \
	    "$TOP/libmon/unwind/follow.c" "$TOP/libmon/unwind/frames.c" \
	    "$TOP/libmon/unwind/unwind.c"
	ar rc stepping.a stepping.o decode.o cfi.o follow.o frames.o unwind.o
}

test_frame_pointers_from_every_instruction() {
	for level in -O0 -O2; do
		step_through stepped.c $level -fno-omit-frame-pointer $NO_TABLES
		contains out '^[1-9][0-9]* whole, .*, 0 wrong$'
		# Only never_return's prologue is marked; on i386, its body too.
		defines __i386__ || contains out ', [0-3] marked,'
	done
}

test_no_false_caller_without_frame_pointers() {
	for level in -O0 -O2; do
		step_through stepped.c $level -fomit-frame-pointer $NO_TABLES
		contains out '^[1-9][0-9]* whole, .*, 0 wrong$'
	done
}

test_assembly_from_every_instruction() {
	defines __x86_64__ || skip "the assembly is x86-64's"
	step_through stepped.S
	# Nothing tells of the two instructions after as_in_baseline's call.
	contains out '^[1-9][0-9]* whole, 2 marked, 0 wrong$'
}

# stacks_to FUNCTION: those in the file folded that end there, without times.
stacks_to() {
	sed 's/ \[generated\]//g; s/ [0-9]*$//' folded | grep -E "(^|;)$1\$"
}

test_a_leaf_has_its_true_callers_or_a_mark() {
	! defines __arm__ || skip "ARM has no chain of frames"
	! defines __s390x__ || skip "s390x has no chain of frames"
	plain_cc -O2 -fno-omit-frame-pointer $NO_TABLES -c "$HERE/chained.c"
	moncc -p -o prog chained.o
	run_quietly ./prog
	prof --format=folded prog >folded
	stacks_to inner | grep -q 'main;outer;inner$' || fail "$(cat folded)"
	case $(stacks_to leaf | sort -u) in
	'main;outer;inner;leaf') ;;
	*'<unknown>;leaf')
		defines __riscv || defines __powerpc64__ || fail "$(cat folded)"
		;;
	*) fail "$(cat folded)" ;;
	esac
}

has_generated_stacks() {
	for owner in parent child; do
		inner="main;${owner}_outer;${owner}_inner"
		equal "$(stacks_to ${owner}_inner)" "$inner"
		stacks_to compiled | grep -Fqx "$inner;compiled" ||
		    fail "$(cat folded)"
	done
}

test_generated_code_has_names_and_callers() {
	defines __x86_64__ || skip "the generated code is x86-64's"
	trap 'xargs rm -f <maps' EXIT
	build generated.c -p -O1
	./prog >maps
	prof --job --format=folded prog >folded
	has_generated_stacks

	[ "$PROF" = "$BUILD/bin/prof" ] || return 0
	build_plain generated.c -O1
	prof --save=saved --output=report --run ./plain >>maps
	xargs rm <maps
	prof --format=folded saved >folded
	has_generated_stacks
}

test_generated_code_may_vanish_as_it_is_read() {
	defines __x86_64__ || skip "the generated code is x86-64's"
	build vanishing.c -p -O1
	run_quietly PROFHZ=20000 ./prog
	prof --format=folded prog >folded
	contains folded '^main;<no-symbol>'
	confined PROFHZ=20000 perf_events ./prog
}
