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
