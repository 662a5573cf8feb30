# shellcheck shell=sh source=regress/libmon/helpers.sh
# A range means what its author meant, on the machine that it was written for.
. "$HERE/helpers.sh"

# counts RANGE LEAF WORK BEYOND [FLAG ...]
counts() {
	echo "monitor($1)"
	range=$1 expected="$2 $3 $4"
	shift 4
	moncc -w -p -DRANGE="$range" -o prog "$HERE/legacy/ints.c" "$@"
	run_quietly ./prog
	report
	equal "$(for name in leaf work beyond; do
		sum calls "\"name\":\"$name\""
	done | xargs)" "$expected" calls
}

ints_and_constants() {
	counts '2, sbrk(0)' 20 1 1 "$@"
	counts '2, (int)beyond' 20 1 0 "$@"
	counts '(int)work, (int)etext' 0 1 1 "$@"
	counts '(char *)(int)work, (char *)(int)beyond' 0 1 0 "$@"
	counts 'work, sbrk(0)' 0 1 1 "$@"
	counts '2, 0x7fffffff' 20 1 1 "$@"
	counts '2, 60000' 20 1 1 "$@"
	# qemu loads a PIE at a multiple of 4 GiB, so there this names a place.
	[ -n "$RUN" ] || counts '0x2000, etext' 20 1 1 "$@"
}

test_ints_and_constants_in_a_pie() {
	need_toolchain -fPIE -pie
	ints_and_constants -fPIE -pie
}

test_ints_and_constants_at_a_fixed_address_slow() {
	need_toolchain -fno-pie -no-pie
	ints_and_constants -fno-pie -no-pie
}

test_a_constant_is_an_offset_from_the_first_code() {
	moncc -w -p -DRANGE='2, 1000' -o prog "$HERE/legacy/ints.c"
	run_quietly ./prog
	historical mon.out
	equal $(($(classic highpc) - $(classic lowpc))) 1000 'bytes in the range'
}

# in_library RANGE: leaves the report on a program that only calls the library.
in_library() {
	moncc -w -p -shared -fPIC -DRANGE="$1" -o libinterpreter.so \
	    "$HERE/legacy/interpreter.c"
	echo 'void interpret(void); int main(void) { interpret(); return 0; }' \
	    >main.c
	moncc -p -o prog main.c ./libinterpreter.so
	run_quietly ./prog
	report
}

test_whole_program_from_a_library_has_the_libraries() {
	for range in '2, sbrk(0)' '0, etext' '2, 2000000'; do
		in_library "$range"
		called leaf 20 libinterpreter
	done
	in_library 'work, interpret'
	called work 1 libinterpreter
	called leaf 0
}

test_profrange_overrides_any_range() {
	for range in 'work, beyond' 'beyond, work'; do
		moncc -w -p -DRANGE="$range" -o prog "$HERE/legacy/ints.c"
		for word in all ALL; do
			run_quietly PROFRANGE=$word ./prog
			report
			called leaf 20
			called beyond 1
			lacks advice refused
		done
	done
}

test_other_values_of_profrange() {
	counts 'work, beyond' 0 1 0
	run_quietly PROFRANGE= ./prog
	run PROFRANGE=everything ./prog
	said 'PROFRANGE=everything is not "all"'
	report
	called leaf 0
}

test_a_refused_start_is_in_the_report() {
	moncc -w -p -DRANGE='beyond, work' -o prog "$HERE/legacy/ints.c"
	run ./prog
	report
	called leaf 21
	contains advice 'refused.*not of the range asked for'
}

test_an_idle_range_draws_no_advice_about_p() {
	counts 'burn, beyond' 0 0 0
	contains advice 'no call was counted in the range'
	lacks advice ' -p'
}

# System V's prof works with a truncated scale; see shape.c.  It must find the
# last bucket within one bucket of the end, for the default shape and for a
# buffer that is far too small.
test_system_v_scale_is_exact_at_any_size_slow() {
	for size in 70000 1500000 9000000; do
		printf '%s\n' .text ".skip $size" \
		    '.section .note.GNU-stack,"",%progbits' >pad.s
		moncc -w -p -DRANGE='2, etext' -o prog "$HERE/legacy/ints.c" pad.s
		run_quietly ./prog
		has_exact_scale
		echo 'int main(void) { return 0; }' >main.c
		moncc -p -o prog main.c pad.s
		run_quietly ./prog
		has_exact_scale
	done
}

has_exact_scale() {
	historical mon.out
	range=$(($(classic highpc) - $(classic lowpc))) buckets=$(classic buckets)
	scale=$((65536 * buckets / range)) bias=65536 half=$((range / 2))
	while [ $half -gt 32767 ]; do
		scale=$((scale / 2)) bias=$((bias / 2)) half=$((half / 2))
	done
	between $((buckets - range * scale / bias)) 0 1 \
	    "buckets of $buckets past the end of $range bytes"
	between $scale 1 32768 scale
}
