# shellcheck shell=sh source=regress/libmon/helpers.sh
# The hook keeps what is live, on a first call and on later ones.
. "$HERE/helpers.sh"

# survive KIND ...: when start-up begins the recording, and when the call does.
survive() {
	hooks=-p
	if defines __x86_64__; then
		hooks='-p -mfentry'
	fi
	for hook in $hooks; do
		moncc -O2 -p "$hook" -w -c "$HERE/registers.c"
		moncc -p -pthread -o early registers.o
		plain_cc -pthread -o late registers.o "$BUILD/lib/libmon.a"
		for program in early late; do
			for kind; do
				echo "$kind with $hook, started $program"
				run_quietly ./$program "$kind"
				report $program
				case $kind in
				sites) called take_varargs 6144 ;;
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
