# shellcheck shell=sh disable=SC2086 source=regress/windows/wine.sh
# Each way to build a program and to start its recording.
. "$HERE/wine.sh"

counted_whole() {
	called before 1
	called inside 3
	called after 1000
	profiles ${1-mon.out}
}

timed_whole() {
	counted_whole
	took before 0.05 0.16
	took inside 0.2 0.4
}

test_p() {
	for flags in '-O0' '-O2 --every-call' '-lmon'; do
		build monitor.c -p $flags
		play whole
		timed_whole
		equal "$(field complete)" true
	done
}

test_without_the_driver() {
	for flag in -p -pg; do
		for library in libmon.a libmon.dll.a; do
			plain_cc $flag -o prog.exe "$HERE/monitor.c" -static \
			    -pthread "$BUILD/lib/$library"
			play whole
			timed_whole
			[ ! -e gmon.out ] || fail "$flag left gmon.out"
			rm mon.out
		done
	done
}

test_pg_alone_is_left_to_gprof() {
	echo 'int main(void) { return 0; }' >empty.c
	moncc -pg -o prog.exe empty.c
	run_quietly ./prog.exe
	profiles gmon.out
}

test_clang() {
	need clang
	libgcc=$($CC -print-libgcc-file-name)
	CC="clang --target=x86_64-w64-mingw32 -L${libgcc%/*}"
	build monitor.c -p -w
	play whole
	timed_whole
}

test_timed() {
	for flags in -O0 '-O2 -lmon'; do
		build monitor.c --timed $flags
		play whole
		counted_whole
		took inside 0.25 30
	done
}

test_range() {
	for flags in -p '-p -lmon'; do
		build monitor.c $flags
		play ranged
		called inside 3
		called before 0
		called after 0
		took inside 0.2 0.4
		sampled "$(field outside_seconds)" 0.05 0.25 'seconds outside'
	done
}

test_times_without_hooks() {
	build monitor.c
	play up_to_etext
	called inside 0
	took inside 0.2 0.4
}

test_reversed_range_is_refused() {
	build monitor.c -p
	run ./prog.exe reversed
	said '^monitor: the range is reversed'
}

test_moncontrol() {
	build monitor.c -p
	play paused
	called before 0
	called inside 1
	took before 0 0
	took inside 0.13 0.26
}

test_mark() {
	build monitor.c -p -DMARK
	play marked
	called M.loop 7
}

test_restarts_while_threads_count() {
	for mode in -p --timed; do
		build monitor.c $mode
		play restarted
		called inside 40
		profiles mon.out
	done
}

test_thread_from_before_the_start() {
	build monitor.c
	play joined_late
	took older 0.1 0.4
}

test_own_use_of_the_names() {
	cat >own.c <<-'EOF'
	int monitor = 5;
	int moncontrol(int n) { return n + monitor; }
	int main(void) { return moncontrol(1) != 6; }
	EOF
	for flags in -p '-p -lmon'; do
		moncc $flags -o prog.exe own.c
		play
		called moncontrol 1
	done
}

test_profdir() {
	build monitor.c -p
	mkdir 'a b' 'Ωмега'
	for directory in 'a b' "Z:$PWD/Ωмега"; do
		run_quietly PROFDIR="$directory" ./prog.exe whole
		report prog.exe "${directory#Z:}"/[0-9]*.prog
		counted_whole ''
	done
	run_quietly PROFDIR= ./prog.exe marked
	profiles
	run PROFDIR=missing ./prog.exe marked
	said '^libmon: cannot write .*/missing/[0-9]+\.prog: No such file'
}

test_profhz() {
	build monitor.c -p
	run_quietly PROFHZ=20 ./prog.exe whole
	report prog.exe
	took inside 0.15 0.45
	# The rate is by the wall clock, and a busy machine lowers a high one.
	measured "$(field samples)" 2 "$(awk -v wall="$(field wall_seconds)" \
	    'BEGIN { print 20 * wall + 2 }')" 'samples at 20 Hz'
	run_quietly PROFHZ=1000 ./prog.exe whole
	report prog.exe
	timed_whole
	measured "$(field samples)" 24 2000 'samples at 1000 Hz'
}

test_thirty_thousand_functions() {
	awk 'BEGIN {
		print ".globl main\nmain: sub $40, %rsp"
		for (i = 0; i < 60000; i++)
			print "call f" i % 30000
		print "add $40, %rsp\nxor %eax, %eax\nret"
		for (i = 0; i < 30000; i++)
			print "f" i ": call __fentry__\nret"
	}' >many.s
	moncc -p -o prog.exe many.s
	play
	equal "$(grep '"name":"f[0-9]*"' rows | grep -c '"calls":2[,}]')" 30000
	profiles mon.out
}
