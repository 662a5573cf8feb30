# shellcheck shell=sh disable=SC2086 source=regress/windows/wine.sh
# The program runs as it would without the runtime, and no end loses its data.
. "$HERE/wine.sh"

guest() {
	build guest.c "$HERE/registers.S" "$@"
}

# ends SCENARIO [ARGUMENT]: with status 42, after the usual work.
ends() {
	rm -f mon.out
	exits 42 $RUN ./prog.exe "$@"
	report prog.exe
	called work 1
	took work 0.1 0.3
}

test_registers_and_errors_survive_a_first_call() {
	for library in libmon.a libmon.dll.a; do
		plain_cc -finstrument-functions -c -o timed.o "$HERE/guest.c"
		moncc -p -c -o counted.o "$HERE/guest.c"
		plain_cc -c -o plain.o "$HERE/guest.c"
		for object in counted timed plain; do
			plain_cc -o prog.exe $object.o "$HERE/registers.S" \
			    -static -pthread "$BUILD/lib/$library"
			play registers
			called hooked 6
			[ $object != plain ] || continue
			play errors
			called see_errors 1
		done
	done
}

# The program's own exceptions are found by a binary search of this table.
test_unwinding_table_stays_in_order() {
	guest -p
	tool objdump -p prog.exe | sed -n '/^The Function Table/,/^$/p' |
	    awk '$1 ~ /^[0-9a-f]+:$/ { print $2; print $3 }' >bounds
	sort -c bounds
	contains bounds "$(tool nm prog.exe | sed -n 's/ T __fentry__$//p')"
}

test_exit_counts_handlers_and_destructors() {
	for flags in -p '-p -lmon'; do
		guest $flags
		ends exits destruct
		called leaf 1002
		profiles mon.out
	done
}

test_killed_or_crashed_run_keeps_its_data() {
	guest -p
	for scenario in killed crashes; do
		ends $scenario
		called leaf 1000
		equal "$(field complete)" false
		profiles mon.out.live
	done
	ends exits
	profiles mon.out
}

test_last_thread_gives_the_status() {
	for flags in -p '-p -lmon'; do
		guest $flags
		ends ends_by_threads
		called leaf 1000
	done
}

test_terminated_threads() {
	guest -p -lmon
	exits 42 $RUN ./prog.exe terminates_threads
	report prog.exe
	called terminates_threads 1
}

# This takes seconds, and many minutes if a thread can hog the lock.
test_no_thread_is_kept_from_the_lock() {
	guest -p
	exits 0 $RUN ./prog.exe takes_turns
	report prog.exe
	called takes_turns 1
}

# When ExitProcess kills busy threads, wine 8 crashes in about one run of a
# thousand, with or without the runtime.
test_exit_process_among_busy_threads_measured() {
	guest -p -lmon
	whole=0
	for _ in $(seq 27); do
		status=0
		PROFHZ=20000 $RUN ./prog.exe exits_abruptly || status=$?
		if [ $status -eq 42 ]; then
			whole=$((whole + 1))
			report prog.exe
			called exits_abruptly 1
			profiles mon.out
		fi
		rm -f mon.out*
	done
	measured $whole 25 27 'runs of 27 that ended whole'
}

# wine prints an error if a process ends while it is still setting up a thread.
test_exit_right_after_the_start() {
	cc -shared -fPIC -o slow.so "$TOP/regress/cross/slow_wine.c"
	RUN="env LD_PRELOAD=$PWD/slow.so $RUN"
	echo 'int main(void) { return 0; }' >returns.c
	printf '#include <windows.h>\nint main(void) { ExitProcess(0); }\n' >exits.c
	for arguments in returns.c 'returns.c -lmon' 'exits.c -lmon'; do
		moncc -p -o prog.exe $arguments
		rm -f delayed
		play
		called main 1
		[ -e delayed ] || fail "no thread was delayed"
	done
}

test_two_runs_at_once() {
	guest -p
	$RUN ./prog.exe lingers >lingering 2>&1 &
	trap ': >go' EXIT
	until [ -e ready ]; do
		kill -0 $!
		sleep 0.1
	done
	exits 0 $RUN "$BUILD/bin/prof.exe" prog
	contains out ' 1000 .* leaf'
	contains err 'did not finish'
	ends exits
	profiles mon.out mon.out.live
	: >go
	wait $!
	report prog.exe
	called lingers 1
	report prog.exe mon.out.*
	called exits 1
}
