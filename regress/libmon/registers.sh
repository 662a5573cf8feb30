# shellcheck shell=sh source=regress/libmon/helpers.sh
# The hook keeps what is live, on a first call and on later ones.
. "$HERE/helpers.sh"

# survive KIND ...: when start-up begins the recording, and when the call does;
# on x86-64 through each of the two hooks, and through the counters in line.
survive() {
	ways=hook
	if defines __x86_64__; then
		ways='hook fentry in_line'
	fi
	for way in $ways; do
		object=moncc.o compiler=moncc only=--hook-only
		case $way in
		hook) object=plain.o compiler=plain_cc ;;
		in_line) only= ;;
		esac
		compile $compiler $object -O2 -pg -w -c "$HERE/registers.c"
		# shellcheck disable=SC2086 # it may be empty
		once early moncc -p $only -pthread -o early $object
		once late plain_cc -pthread -o late $object "$BUILD/lib/libmon.a" \
		    -ldl
		for program in early late; do
			for kind; do
				echo "$kind by $way, started $program"
				run_quietly ./$program "$kind"
				report $program
				case $kind in
				sites) called take_varargs 1536 ;;
				*) called "take_${kind}[.0-9]*" 6 ;;
				esac
			done
		done
	done
}

test_arguments_and_errno() {
	survive integers floats varargs vectors result errno sites
}

test_static_chain() { survive chain; }
test_avx() { survive avx; }
test_avx512() { survive avx512; }

# A caller may keep a value in any register, whatever the ABI says.
test_every_general_register() {
	defines __x86_64__ || skip "this case is written for x86-64"
	for flags in -O2 '-O2 --hook-only' '-O0 -g'; do
		# shellcheck disable=SC2086
		moncc -p $flags -o prog "$HERE/all_registers.c"
		run_quietly ./prog
		report
		called idle 9
	done
	moncc -p -O2 -fPIC -shared -Dmain=entry -o entry.so "$HERE/all_registers.c"
	echo 'int entry(void); int main(void) { return entry(); }' >host.c
	moncc -p -o prog host.c "$PWD/entry.so"
	run_quietly ./prog
}

# gcc then uses each register that the callee's own code leaves alone.
test_values_kept_by_ipa_ra() {
	! defines __clang__ || skip "clang has no -fipa-ra"
	awk 'BEGIN {
		print "#pragma GCC optimize(\"O2\", \"ipa-ra\")\nint printf(const char *, ...);"
		print "volatile long whole = 1; volatile double real = 1;"
		print "static __attribute__((noinline)) void touch(void) { whole++; }"
		print "int main(void) {"
		for (i = 0; i < 28; i++)
			printf "long n%d = whole * %d; double x%d = real * %d;\n", i, i, i, i
		print "while (whole < 9) { touch();"
		for (i = 0; i < 28; i++)
			printf "n%d += n%d; x%d += x%d;\n", i, (i + 1) % 28, i, (i + 1) % 28
		print "}"
		for (i = 0; i < 28; i++)
			printf "printf(\"%%ld %%g\\n\", n%d, x%d);\n", i, i
		print "return 0; }"
	}' >live.c
	plain_cc -O2 -o plain live.c
	run_quietly ./plain
	mv out expected
	moncc -O2 -p -o prog live.c
	run_quietly ./prog
	cmp out expected
}
