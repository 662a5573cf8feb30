# shellcheck shell=sh source=regress/libmon/helpers.sh
# Calls are counted exactly, however many and wherever they come from.
. "$HERE/helpers.sh"

test_direct_recursion() {
	build counts.c -p -I"$TOP/libmon"
	run_quietly ./prog recursion
	report
	called fibonacci 150049
}

test_more_than_32_bits_of_calls() {
	for mode in -p --timed; do
		build counts.c $mode -I"$TOP/libmon"
		run_quietly ./prog billions
		report
		called leaf 4294968296
		historical mon.out
		case $(classic word) in
		4) between "$(classic leaf)" 2147483647 4294967295 saturated ;;
		*) equal "$(classic leaf)" 4294968296 'classic count' ;;
		esac
	done
}

test_700_seconds_at_one_address() {
	build counts.c -p -I"$TOP/libmon"
	run_quietly ./prog minutes
	report --sum=mon.out prog mon.out.live
	report prog mon.out
	between "$(self burn)" 700 1e9 seconds
	measured "$(self burn)" 700.1 700.3 seconds
	historical mon.out
	between "$(classic burn 3)" 65535 69999 'saturated ticks'
	measured "$(classic burn 3)" 65535 65560 'saturated ticks'
}

test_thousand_adjacent_call_sites() {
	awk 'BEGIN {
		print "void leaf(void) {}\nint main(void) {"
		print "for (int i = 0; i < 3; i++) {"
		for (i = 0; i < 1000; i++)
			print "leaf();"
		print "}}"
	}' >sites.c
	moncc -p -o prog sites.c
	run_quietly ./prog
	report
	called leaf 3000
}

test_ten_thousand_small_functions_slow() {
	awk 'BEGIN {
		for (i = 0; i < 10000; i++)
			print "void f" i "(void) {}"
		print "int main(void) { for (int i = 0; i < 3; i++) {"
		for (i = 0; i < 10000; i++)
			print "f" i "();"
		print "}}"
	}' >functions.c
	moncc -p -o prog functions.c
	run_quietly ./prog
	report
	equal "$(grep '"name":"f[0-9]*"' rows | grep -c '"calls":3[,}]')" 10000
	historical mon.out
	equal "$(grep -c '^f[0-9]* 3 ' classic)" 10000 'functions with a slot'
}

test_clone_is_counted_under_its_own_name() {
	! defines __clang__ || skip 'clang makes no clones'
	plain_cc -pg -O2 -o prog "$HERE/clones.c" "$BUILD/lib/libmon.a" \
	    -ldl -lpthread
	run_quietly ./prog
	report
	called 'scale.constprop.0' 190000
	called once 1
}

test_profiled_malloc_and_early_constructor() {
	plain_cc -fno-builtin -pthread -o plain "$HERE/allocator.c"
	run_quietly ./plain
	read -r early all <out
	# musl's pthread_atfork allocates once, before the recording starts.
	own=0
	defines __GLIBC__ || own=1
	# Before glibc 2.34, the first dlsym may allocate its error record.
	later=$(printf '#include <limits.h>\n#if %s\n1\n#else\n0\n#endif\n' \
	    '__GLIBC__ == 2 && __GLIBC_MINOR__ < 34' | $CC -E -P - | tail -n 1)
	for mode in -p --timed; do
		build allocator.c $mode -fno-builtin
		run_quietly ./prog
		read -r early_now all_now <out
		between "$early_now" $((early + own)) $((early + own + later)) \
		    "early mallocs with $mode"
		between "$all_now" $((all + own)) $((all + own + later)) \
		    "mallocs with $mode"
		report
		called earliest 1
		called allocate 2
		between "$(sum calls '"name":"malloc"')" "$all" \
		    $((all + later)) 'calls of malloc'
	done
}

test_another_build_is_refused() {
	for id in sha1 none; do
		build link.c -p -Wl,--build-id=$id
		run_quietly ./prog
		build link.c -p -O1 -Wl,--build-id=$id
		refuses 'mon\.out' prof prog
	done
}

test_file_cut_anywhere_is_refused() {
	build link.c -p
	run_quietly ./prog
	historical mon.out
	slots_end=$(((3 + 2 * $(classic nslots)) * $(classic word)))
	for size in $((3 * $(classic word))) $slots_end \
	    $((slots_end + 2 * $(classic buckets) - 2)); do
		dd if=mon.out of=short bs="$size" count=1 2>/dev/null
		refuses short prof prog short
	done
}

# Each thread calls the first 100 functions, and as many more as its number.
test_ended_threads_keep_their_own_counts() {
	awk 'BEGIN {
		print "#include <mon.h>\n#include <pthread.h>\n#include <signal.h>"
		for (i = 0; i < 400; i++)
			print "void f" i "(void) {}"
		print "void *run(void *n) { for (int i = 0; i < 2; i++) {"
		for (i = 0; i < 400; i++)
			print "if ((long)n + 100 > " i ") f" i "();"
		print "} return n; }"
		print "int main(int argc, char **argv) { pthread_t t;"
		print "if (argc > 2) { pthread_create(&t, 0, run, 0);"
		print "pthread_join(t, 0); monstartup(-1, 0); }"
		print "for (long n = 0; n < 300; n++) {"
		print "pthread_create(&t, 0, run, (void *)n); pthread_join(t, 0); }"
		print "return argc == 2 ? raise(SIGKILL) : 0; }"
	}' >threads.c
	moncc -p -o prog threads.c -pthread
	for ending in '0 ./prog' '137 ./prog kill' '0 ./prog restart first'; do
		# shellcheck disable=SC2086
		exits "${ending%% *}" $RUN ${ending#* }
		report
		called f0 600
		called f398 2
		called 'f[0-9]*' 149700
	done
	historical mon.out
	equal "$(classic f100)" 598 'classic count'
	run_quietly ./prog
	prof --threads --format=csv prog >table 2>advice
	equal "$(grep -c '"f0",.*[^0-9.]2,\|"f0",2,' table)" 255 'threads with a row'
	equal "$(grep -c '"f300"' table)" 55 'tables that have f300'
}
