# shellcheck shell=sh source=regress/prof/made.sh
# prof --wall --run, on the waits of waiter.c.
. "$HERE/made.sh"

need_own_prof() {
	if [ "$PROF" != "$BUILD/bin/prof" ] || [ -n "$RUN" ]; then
		skip "--wall needs a prof and a runtime for this machine"
	fi
}

need_watcher() {
	need_own_prof
	[ -e "$BUILD/prof/prof/waits/watcher.o" ] || skip "--wall is for Linux"
	case $(uname -m) in
	x86_64 | i?86) ;;
	*) skip "only x86 has every return address on the stack" ;;
	esac
}

# waiter FILE COMPILER FLAG ...
waiter() {
	waiter_file=$1
	shift
	# shellcheck disable=SC2068 # the compiler may have arguments
	$@ -g -pthread -o "$waiter_file" "$HERE/waiter.c"
}

# The folded stacks in out have each wait, with all its callers.
has_whole_waits() {
	sed 's/ \[[^];]*\]//g' out >stacks
	for stack in 'in_read;[_a-z]*read' 'in_alloca;[_a-z]*read' \
	    'in_lock;[_a-z]*mutex_[a-z]*lock' 'in_epoll;[_a-z]*epoll_'; do
		contains stacks "(^|;)main;handle;$stack.*;<blocked> "
	done
	lacks stacks stay_idle
}

test_stacks_are_whole_with_and_without_frame_pointers() {
	need_watcher
	for flags in -O0 -O2 '-O2 -fno-omit-frame-pointer'; do
		waiter prog "$CC" "$flags"
		exits 0 prof --wall --format=folded --run ./prog
		has_whole_waits
	done
}

test_a_counted_program_has_its_calls_and_the_line_that_waited() {
	need_watcher
	waiter prog "$BUILD/bin/moncc" -p
	exits 0 prof --wall --save=saved --only=handle --run ./prog
	contains out ' 4 .* handle$'
	line=$(sed -n '/the line of the read/=' "$HERE/waiter.c")
	contains out " in_read at waiter\.c:$line\$"
	rm prog
	exits 0 prof --wall --top=100 saved
	sed -n '/^Threads.*Never woke/,$p' out >idle
	contains idle '^ +1 .* [_a-z]*pause'
	contains idle ' doze .*at waiter\.c'
	contains idle ' stay_idle at waiter\.c'
	exits 0 prof --wall --format=folded saved
	has_whole_waits
	exits 0 prof --inline --format=folded saved
	lacks out doze
}

test_generated_code_in_a_wait_has_its_name() {
	need_watcher
	[ "$(uname -m)" = x86_64 ] || skip "the code is for x86-64"
	waiter prog "$CC" -O2 -fno-omit-frame-pointer
	umask 022
	exits 0 env GENERATE=1 "$PROF" --wall --format=folded --run ./prog
	rm "$(grep '^/tmp/perf-' err)"
	contains out 'main;handle;in_generated_code;made_here \[generated\];in_read;.*<blocked> '
}

test_a_child_that_execs_is_watched() {
	need_watcher
	waiter first "$CC" -O0
	waiter second "$CC" -O2
	exits 0 prof --wall --processes --format=folded --run ./first ./second
	has_whole_waits
	contains stacks '^Process [0-9]+ \(first\);main;[_a-z]*wait.*;<blocked> '
	lacks stacks '\(first\).*handle'
}

test_other_systems_refuse_in_one_line() {
	need_own_prof
	[ ! -e "$BUILD/prof/prof/waits/watcher.o" ] || skip "this is the Linux build"
	refuses '--wall works only on Linux' prof --wall --run touch ran
	[ ! -e ran ] || fail "the command ran"
}
