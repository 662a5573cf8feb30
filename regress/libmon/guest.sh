# shellcheck shell=sh source=regress/libmon/helpers.sh
# The program may do as it likes, and does not notice the runtime.
. "$HERE/helpers.sh"

saw_all_the_work() {
	report prog "$@"
	called leaf 1000
	took work 0.14 0.26
}

test_no_descriptor_is_held_and_all_may_be_closed() {
	build_plain guest.c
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

test_no_low_descriptor_is_taken_beside_other_threads() {
	need_linux_back_end 'opens files in the thread that needs them'
	need_native 'the runtime starts no thread'
	build guest.c -p
	run_quietly PROFHZ=10000 ./prog reopen_input
	report
	called start_and_end 300
}

test_profile_is_written_with_no_descriptor_left() {
	need_linux_back_end 'opens files in the thread that needs them'
	need_native 'the emulator needs descriptors too'
	build guest.c -p
	run_quietly ./prog use_every_descriptor
	profiles mon.out
	report
	called leaf 1
}

test_valgrind_is_silent_slow() {
	need valgrind
	need_native 'valgrind cannot run'
	need_linux_back_end 'does not speak to valgrind'
	defines __GLIBC__ || skip "valgrind does not know this libc"
	build_plain guest.c
	valgrind -q ./plain brief 2>err || skip 'valgrind cannot run this target'
	# valgrind 3.19 gives up on the DWARF 5 of a runtime built by clang.
	build guest.c -p -Wl,--strip-debug
	run valgrind --error-exitcode=9 ./prog brief
	lacks err '[Ww]arning|WARNING|unknown'
	report
	called start_and_end 1
	sampled "$(field samples)" 3 1000 samples

	# Samples that arrive as a thread waits, and then a frame of odd size.
	cat >frames.c <<-'EOF'
	#include <pthread.h>
	#include <stdio.h>
	static volatile long sum;
	static void leaf(void) { sum++; }
	static void *work(void *no) { for (int i = 0; i < 20000; i++) leaf(); return no; }
	static int first(int n) { char b[n]; snprintf(b, n, "%d", n); return *b; }
	int main(void) {
		for (int i = 0; i < 60; i++) {
			pthread_t thread;
			pthread_create(&thread, 0, work, 0);
			for (int n = 100; n < 600; n++)
				first(n);
			pthread_join(thread, 0);
		}
	}
	EOF
	moncc -p -pthread -o prog frames.c -Wl,--strip-debug
	run valgrind --error-exitcode=9 ./prog

	# Samples that arrive while the main thread's stack is growing.
	cat >growing.c <<-'EOF'
	static volatile long sum;
	static void descend(int depth) {
		volatile char frame[2048];
		for (long i = 0; i < 30000; i++) sum += i;
		if ((frame[0] = depth) > 0) descend(depth - 1);
	}
	int main(void) { descend(120); }
	EOF
	moncc -p -o prog growing.c -Wl,--strip-debug
	run valgrind --error-exitcode=9 ./prog
	report
	called descend 121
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
	build guest.c -p
	run_quietly ./prog reset_signals
	saw_all_the_work
	measured "$(field total_seconds)" 0.19 0.3 total
	run_quietly ./prog reset_signals to_ignore
	saw_all_the_work
}

test_own_sigprof_and_itimer() {
	build guest.c -p
	run_quietly ./prog own_sigprof
	sampled "$(cat out)" 5 30 "the program's own ticks"
	if [ "$SYSTEM" = posix ]; then
		# Those ticks are its samples, and a busy machine misses some.
		report
		called leaf 1000
		took work 0.04 0.26
	else
		saw_all_the_work
	fi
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
	need_linux_back_end 'samples with SIGPROF'
	build guest.c -p
	run_quietly ./prog block_sigurg
	report
	called leaf 1000
	took work 0.06 0.14
	took work_unseen 0 0
	measured "$(field unsampled_seconds)" 0.08 0.15 unsampled
}

test_memory_can_be_locked_under_the_usual_limit() {
	need_linux_back_end 'maps more at first'
	need_native "the emulator's memory would count"
	! $CC -print-file-name=libpthread.so | grep -q / ||
	    skip "an old glibc's libpthread, libdl and librt take 2 MB each"
	cat >locked.c <<-'EOF'
	#include <stdio.h>
	#include <sys/mman.h>
	#include <sys/resource.h>
	#include <unistd.h>
	int main(int argc, char **argv) {
		struct rlimit limit = {8 << 20, 8 << 20};
		long pages = 0;
		if (setrlimit(RLIMIT_MEMLOCK, &limit) != 0) return 77;
		if (fscanf(fopen("/proc/self/statm", "r"), "%ld", &pages) != 1) return 1;
		if (argc == 1) return printf("%ld", 4608 * 1024 - pages * getpagesize()) < 0;
		if (sscanf(argv[1], "%ld", &pages) != 1) return 1;
		if (pages > 0) mmap(0, pages, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		return mlockall(MCL_CURRENT | MCL_FUTURE);
	}
	EOF
	plain_cc -o plain locked.c
	moncc -p -o prog locked.c
	run ./plain
	[ "$(cat out)" -gt 0 ] || skip 'the C library alone takes 4.5 MB'
	filling=$(cat out)
	confined privileges ./prog "$filling"
	confined "$(preload)" privileges ./prog "$filling"
}

test_checkers_of_races_see_only_the_programs_slow() {
	need valgrind
	need_native 'valgrind cannot run'
	need_linux_back_end 'does not speak to valgrind'
	defines __GLIBC__ || skip "valgrind does not know this libc"
	cat >races.c <<-'EOF'
	#include <mon.h>
	#include <pthread.h>
	#pragma weak moncontrol
	static int shared;
	static int leaf(int n) { return n + 1; }
	static void *work(void *races) {
		for (int i = 0; i < 20000; i++) leaf(i);
		if (races) shared++;
		return 0;
	}
	int main(int argc, char **argv) {
		pthread_t threads[3];
		for (int round = 0; round < 2; round++) {
			for (int i = 0; i < 3; i++) pthread_create(threads + i, 0, work, argv[1]);
			if (moncontrol) moncontrol(0), moncontrol(1);
			for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
		}
	}
	EOF
	plain_cc -pthread -o plain races.c
	for tool in helgrind drd; do
		valgrind -q --tool=$tool --error-exitcode=9 ./plain 2>err ||
		    skip "$tool cannot run this target"
		for mode in --timed -p; do
			moncc $mode -pthread -o prog races.c -Wl,--strip-debug
			run_quietly valgrind -q --tool=$tool ./prog
		done
		exits 9 valgrind -q --tool=$tool --error-exitcode=9 ./prog race
	done
}
