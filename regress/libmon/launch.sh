# shellcheck shell=sh source=regress/libmon/helpers.sh disable=SC2086
# A program that is started finds its signals as it would without libmon.
. "$HERE/helpers.sh"

EXECS='execl execle execlp execv execve execvp execvpe fexecve vfork'
SPAWNS='posix_spawn posix_spawnp system popen'

# as_unprofiled STATE WAY ...: prog starts plain as plain itself does.
as_unprofiled() {
	need_native 'a program for the target cannot be started'
	state=$1
	shift
	build_plain launch.c
	run_quietly ./plain start $state ./plain "$@"
	mv out expected
	run_quietly ./prog start $state ./plain "$@"
	diff expected out
	equal "$(grep -c '' out)" $# 'programs that ran'
	equal "$(find . -name '*.live')" '' 'live files'
	report
}

test_ignored_signal_stays_ignored() {
	build launch.c -p
	as_unprofiled ignore $EXECS $SPAWNS
	contains out '^1 1 0 0$'
	took afterwards 0.02 0.06
}

test_blocked_signal_stays_blocked() {
	need_linux_back_end 'never pretends to block a signal'
	build launch.c -p
	as_unprofiled block $EXECS $SPAWNS
	contains out '^0 0 1 0$'
	took afterwards 0.02 0.06
}

test_static_program_slow() {
	need_linux_back_end 'never pretends to block a signal'
	build launch.c -p -static
	for state in plain ignore block; do
		as_unprofiled $state $EXECS
	done
}

# A static program has the runtime's search in place of libc's.
test_static_program_searches_as_libc_does_slow() {
	need_native 'a program for the target cannot be started'
	build launch.c -p -static
	build_plain launch.c -static
	mkdir loop bin
	ln -s found loop/found
	printf '#!/bin/sh\necho ran\n' >bin/found
	echo 'echo interpreted' >bin/bare
	chmod +x bin/found bin/bare
	for name in found bare absent '' "$(printf %05000d 0)" \
	    "bin/$(printf %05000d 0)"; do
		for path in bin loop:bin; do
			run_quietly PATH=$path ./plain look_for "$name"
			mv out expected
			run_quietly PATH=$path ./prog look_for "$name"
			diff expected out
		done
	done
}

test_program_that_begins_with_all_blocked_is_sampled() {
	need_linux_back_end 'never pretends to block a signal'
	need_native 'a program for the target cannot be started'
	build_plain launch.c
	build launch.c -p
	run_quietly BUSY=1 ./plain start block ./prog execv
	equal "$(cat out)" '0 0 1 0' 'its own view'
	report
	took show 0.005 0.06
}
