# shellcheck shell=sh source=regress/libmon/helpers.sh
# --pid, --for and --since, on the server in served.c.
. "$TOP/regress/libmon/helpers.sh"

server() {
	need_native 'the process is the emulator'
	case $PROF in *' '*) skip 'an emulator hides the state of prof' ;; esac
	[ -d /proc/self/task ] || skip '--pid needs Linux'
	build served.c "${@:--p}"
}

# start [COMMAND ...]: runs the server in the directory "home", and sets pid.
start() {
	[ $# -gt 0 ] || set -- "$PWD/prog"
	mkdir -p home
	rm -f orders answers
	mkfifo orders answers
	(cd home && exec "$@") <orders >answers &
	started=$!
	exec 3>orders 4<answers
	read -r pid <&4
}

# order WORD [NUMBER]: returns once the server has done it.
order() {
	echo "$1 ${2:-0}" >&3
	read -r _ <&4
}

stop() {
	echo 'exit 0' >&3
	exec 3>&- 4<&-
	wait "$started"
}

# prof catches SIGINT from the moment that the window is open.
is_watching() {
	! grep -q '^State:.Z' "/proc/$watcher/status" ||
	    fail 'prof has ended:' "$(cat advice)"
	grep -q '^Name:.prof' "/proc/$watcher/status" &&
	    grep -q '^SigCgt:.*[2367abef]$' "/proc/$watcher/status"
}

# open_window ARGUMENT ...: a window that lasts until it is closed.
open_window() {
	$PROF --format=json --for=1000 "$@" >json 2>advice 3>&- 4<&- &
	watcher=$!
	await is_watching
}

# window_ends [STATUS]: leaves the report as report() does.
window_ends() {
	status=0
	wait "$watcher" || status=$?
	equal $status "${1:-0}" "status ($(cat advice))"
	tr -d '\n\t' <json | sed 's/": */":/g' | tr '{' '\n' >rows
}

close_window() {
	kill -INT "$watcher"
	window_ends "$@"
}

# is_window REQUESTS: it is whole, and has nothing of the start.
is_window() {
	called handle "$1"
	lacks rows '"name":"start_up"'
	equal "$(field complete)" true
	lacks advice 'did not finish|left out|left no profile'
}

# as_nobody COMMAND ...
as_nobody() {
	setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

# Lets another user run a copy of prof, and the server, here.
admit_nobody() {
	need_root 'become another user'
	need setpriv
	mkdir home
	cp "$BUILD/bin/prof" .
	chmod 777 . home
	as_nobody "$PWD/prof" --version >/dev/null ||
	    skip "other users cannot reach $PWD"
}

test_bad_usage() {
	while read -r words; do
		# shellcheck disable=SC2086 # several words
		exits 2 prof $words
		equal "$(grep -c '' err)" 1 "lines for $words"
	done <<-EOF
	--pid=0
	--pid=1,2
	--pid=99999999999
	--pid=1 prog
	--pid=1 --run true
	--for=0
	--for=-1
	--for=nan
	--for=1m
	--for=1 --run true
	--for=1 --since=m
	--since=m --run true
	--wall --pid=1
	--wall --pid=1 --since=m
	--wall --for=1 mon.out.live
	EOF
}

test_a_process_is_found_anywhere() {
	server
	mkdir elsewhere
	for directory in . "$PWD/elsewhere"; do
		start env PROFDIR="$directory" "$PWD/prog"
		order serve 7
		order cd
		report --pid="$pid"
		called handle 7
		called start_up 1
		equal "$(field complete)" false
		lacks advice 'did not finish'
		stop
	done
}

test_a_renamed_or_deleted_live_file() {
	server
	start
	order serve 7
	mv home/mon.out.live 'new
name'
	report --pid="$pid"
	called handle 7
	need_root 'be sure to read a deleted file'
	rm new*name
	open_window --pid="$pid"
	order serve 5
	stop
	window_ends
	is_window 5
}

test_a_deleted_live_file_is_read_from_memory() {
	server
	admit_nobody
	[ "$(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null || echo 0)" = 0 ] ||
	    skip "Yama keeps a process's memory from its user"
	start setpriv --reuid=65534 --regid=65534 --clear-groups "$PWD/prog"
	rm home/mon.out.live
	order serve 7
	PROF="setpriv --reuid=65534 --regid=65534 --clear-groups ./prof"
	report --pid="$pid"
	called handle 7
	open_window --pid="$pid"
	order serve 5
	stop
	window_ends
	is_window 5
}

test_a_process_without_its_first_thread() {
	server
	start
	order handover
	await grep -q '^State:.Z' "/proc/$pid/status"
	open_window --pid="$pid"
	order serve 5
	close_window
	is_window 5
	stop
}

# The program and its live file are where only the container can see them.
test_a_process_in_a_container() {
	server
	need unshare
	unshare -mpf true || skip 'namespaces are not allowed here'
	# shellcheck disable=SC2016 # for the inner shell
	start unshare -mpf sh -c 'mount -t tmpfs none . && cd "$PWD" &&
	    cp ../prog own && exec ./own'
	order worker 3
	open_window --job --pid="$started"
	order serve 5
	order tell 10
	order fork 100
	close_window
	is_window 115
	stop
}

test_a_process_under_run() {
	server
	start "$BUILD/bin/prof" --output=whole --run "$PWD/prog"
	order serve 7
	refuses 'a descendant is; give --job' prof --pid="$started"
	open_window --job --pid="$started"
	order serve 5
	order forkexec 10
	close_window
	is_window 25
	open_window --pid="$pid"
	order serve 3
	stop
	window_ends
	is_window 3
}

test_a_program_that_was_not_built_for_it() {
	server
	build_plain served.c -DPLAIN
	start "$BUILD/bin/prof" --output=whole --run "$PWD/plain"
	order early 30
	open_window --pid="$pid"
	order late 30
	close_window
	contains rows late_work
	lacks rows early_work
	lacks advice 'no call was counted|moncc'
	stop
}

test_a_replaced_program_keeps_its_names() {
	server
	start
	open_window --pid="$pid" --save=kept
	order serve 5
	rm prog
	moncc -p -pthread -Dhandle=other -Dserve=more -o prog "$HERE/served.c"
	stop
	window_ends
	is_window 5
	lacks rows '"name":"other"|/proc/'
	report kept
	is_window 5
}

test_what_cannot_be_read() {
	server
	start
	stop
	refuses "pid $pid: no such process" prof --pid="$pid"
	start sh -c 'echo $$; read -r line'
	refuses 'not profiled; build it with moncc -p' prof --pid="$pid" --for=1000
	stop
	start sh -c "'$PWD/prog'; :"
	refuses 'a descendant is; give --job' prof --pid="$started"
	stop
	start env PROFDIR= "$PWD/prog"
	refuses 'an empty PROFDIR' prof --pid="$pid"
	stop
	strip prog
	start env PROFDIR=absent "$PWD/prog" 2>complaint
	refuses 'no live file.* PROFDIR set to' prof --pid="$pid"
	stop
}

test_another_user_is_refused() {
	server
	admit_nobody
	start
	refuses "pid $pid: Permission denied; run prof as" \
	    as_nobody ./prof --pid="$pid"
	stop
}

test_a_window_has_only_its_own_calls_and_samples() {
	server
	start
	order serve 7
	order early 60
	open_window --pid="$pid"
	order serve 1000
	order late 60
	close_window
	is_window 1000
	lacks rows early_work
	contains rows late_work
	measured "$(field total_seconds)" 0.04 0.08 'CPU time'
	stop
}

test_an_idle_window_has_its_length() {
	server
	start
	order early 30
	report --pid="$pid" --for=0.25
	is_window 0
	lacks rows '"name":"(main|early_work)"'
	between "$(field wall_seconds)" 0.25 1e9 'wall time'
	measured "$(field wall_seconds)" 0.25 0.3 'wall time'
	stop
}

test_a_window_ends_with_its_process() {
	server
	start
	order serve 7
	open_window --pid="$pid"
	order serve 5
	kill -KILL "$pid"
	window_ends
	is_window 5
	contains advice 'the window is only .* the run ended then'
}

test_a_window_passes_an_exec() {
	server
	start
	order serve 7
	open_window --pid="$pid"
	order serve 5
	order badexec
	order serve 10
	order exec
	order serve 100
	close_window
	called handle 115
	called start_up 1
	stop
}

# has_late_waits [COMMAND ...]
has_late_waits() {
	[ -e "$BUILD/prof/prof/waits/watcher.o" ] || skip '--wall is for Linux'
	case $(uname -m) in
	x86_64 | i?86) ;;
	*) skip 'only x86 has every return address on the stack' ;;
	esac
	start "$@"
	order earlynap 50
	order park 2
	open_window --wall --job --save=saved --pid="$started"
	order worker 5
	order latenap 300
	order tell 0
	close_window
	is_window 5
	called late_nap 1
	exits 0 prof --wall --processes --threads --format=folded \
	    --output=stacks saved
	contains stacks 'main;.*late_nap;.*<blocked> '
	contains stacks 'main;.*start_worker;.*read.*<blocked> '
	lacks stacks 'early_nap|parked'
	exits 0 prof --wall saved
	sed -n '/Never woke/,$p' out >idle
	contains idle '^ +2 '
	contains idle parked
	stop
}

test_a_window_has_only_its_own_waits() {
	server -p -fno-inline
	has_late_waits
}

test_waits_in_a_container() {
	server -p -fno-inline
	need unshare
	unshare -pf true || skip 'namespaces are not allowed here'
	has_late_waits unshare -pf "$PWD/prog"
	contains stacks ';Thread 1 .*late_nap'
}

test_a_timed_window() {
	server --timed
	start
	order serve 7
	order early 30
	report --pid="$pid" --save=moment
	order serve 2
	open_window --pid="$pid"
	order serve 5
	order late 30
	close_window
	is_window 5
	lacks rows early_work
	called late_work 1
	report --pid="$pid" --since=moment
	is_window 7
	lacks rows early_work
	report --pid="$pid" --for=0.2
	between "$(self take_orders)" 0.19 1e9 'the wait for an order'
	stop
}

# It is known only if no earlier call was as long.
test_the_longest_call_in_a_window() {
	server --timed
	start
	order earlynap 300
	order latenap 1
	report --pid="$pid" --save=moment
	early=$(self early_nap) late=$(self late_nap)
	order earlynap 0
	order earlynap 1
	order latenap "$(calc "$late * 1100 + 30" | sed 's/\..*//')"
	report --pid="$pid" --since=moment
	called early_nap 2
	[ "$(calc "($(self early_nap) < $early)")" = 0.000000 ] ||
	    lacks rows '"name":"early_nap".*longest_seconds'
	between "$(sum longest_seconds '"name":"late_nap"')" 0.029 \
	    "$(calc "$(self late_nap) * 1.01")" "late_nap's longest call"
	stop
}

test_calls_of_libraries_in_a_window() {
	[ -f "$BUILD/lib/mon/import_pads.a" ] || skip "this build has no pads"
	server
	start
	order earlynap 1
	open_window --pid="$pid"
	order latenap 1
	order earlynap 1
	order spawn 1
	close_window
	called usleep 2 libc
	called waitpid 1 libc
	called pipe 0
	stop
}

test_windows_are_saved_compared_and_judged() {
	server
	start
	for requests in 1000 1000 2000; do
		[ ! -e base ] || set -- --diff=base --fail-over=5
		open_window --pid="$pid" --save=last "$@"
		order serve $requests
		close_window $((requests == 2000 ? 3 : 0))
		[ -e base ] || mv last base
	done
	contains advice handle
	mv base last home
	report home/last
	is_window 2000
	exits 3 prof --diff=home/base --fail-over=5 home/last
	refuses 'home/last: a window' prof --pid="$pid" --since=home/last
	stop
}

test_a_window_on_a_named_file() {
	server
	start
	order serve 7
	order worker 9
	open_window prog home/mon.out.live
	order serve 5
	order tell 10
	close_window
	is_window 5
	contains advice 'give --job'
	open_window --job prog home/mon.out
	order serve 5
	order tell 10
	order fork 100
	order tell 0
	stop
	window_ends
	is_window 115
	refuses 'no process is recording there' prof --for=1 prog home/mon.out
}

test_descendants_begin_end_and_exec() {
	server
	for setting in NOTHING= PROFDIR=.; do
		rm -rf home
		start env "$setting" "$PWD/prog"
		order fork 3
		order spawn 3
		order worker 3
		order worker 3
		open_window --job --pid="$pid"
		order serve 1
		order tell 10
		order tell 0
		order worker 100
		order fork 1000
		order spawn 10000
		order forkexec 100000
		close_window
		is_window 211111
		report --pid="$pid"
		called handle 1
		contains advice 'descendants.* give --job'
		stop
	done
}

# Nothing in a PROFDIR says who started a program.
test_programs_of_unknown_descent_are_mentioned() {
	server
	start env PROFDIR=. "$PWD/prog"
	order fork 3
	order spawn 10
	report --job --pid="$pid"
	called handle 3
	contains advice 'may or may not descend .* left out: 1;'
	stop
}

test_a_stranger_in_the_directory_is_no_descendant() {
	server
	start
	open_window --job --pid="$pid"
	order serve 5
	(cd home && ../prog 100)
	close_window
	is_window 5
	stop
}

test_since_a_saved_moment() {
	server
	start
	order serve 7
	order early 30
	report --pid="$pid" --save=saved
	report --sum=summed prog home/mon.out.live
	cp home/mon.out.live copied
	order serve 5
	for moment in saved summed copied; do
		report --since=$moment --pid="$pid"
		is_window 5
		report --since=$moment prog home/mon.out.live
		is_window 5
	done
	order serve 1
	stop
	for moment in saved summed copied; do
		report --since=$moment prog home/mon.out
		is_window 6
		lacks rows early_work
	done
}

test_since_a_saved_job() {
	server
	start
	order fork 3
	order worker 3
	order worker 3
	order early 30
	report --job --pid="$pid" --save=saved
	report --job --save=named prog home/mon.out.live
	report --pid="$pid" --save=alone
	order serve 1
	order tell 10
	order tell 0
	order fork 100
	order worker 1000
	for moment in saved named; do
		report --job --since=$moment --pid="$pid"
		is_window 1111
		lacks rows early_work
		report --since=$moment --pid="$pid"
		is_window 1
	done
	refuses 'alone: it lacks prog .* --job' \
	    prof --job --since=alone --pid="$pid"
	order tell 0
	order tell 0
	stop
	report --job --since=saved prog home/mon.out
	is_window 1111
}

test_since_and_save_move_the_moment() {
	server
	start
	order serve 7
	report --pid="$pid" --since=moment --save=moment
	called handle 7
	contains advice 'moment did not exist'
	for requests in 5 0 11; do
		order serve $requests
		report --pid="$pid" --since=moment --save=moment
		is_window $requests
	done
	stop
	rm prog
	report moment
	called handle 23
}

test_a_wrong_moment_is_refused_and_kept() {
	server
	start
	cp home/mon.out.live early
	order serve 7
	report --pid="$pid" --save=moment
	cp moment copy
	order serve 1
	refuses 'moment: it has calls or time that early lacks' \
	    prof --since=moment --save=moment prog early
	refuses 'absent: no such file' prof --pid="$pid" --since=absent
	refuses 'own input' prof --pid="$pid" --since=moment --output=moment
	refuses 'No such file' \
	    prof --pid="$pid" --since=moment --save=moment --output=absent/report
	refuses 'a live file in use' prof --pid="$pid" \
	    --since=home/mon.out.live --save=home/mon.out.live
	refuses 'would replace a file' \
	    prof --since=moment --save=home/mon.out.live prog home/mon.out.live
	stop
	start
	refuses 'moment: saved from another run' \
	    prof --pid="$pid" --since=moment --save=moment
	stop
	refuses 'moment: saved from another run' \
	    prof --since=moment prog home/mon.out
	report --sum=both prog home/mon.out moment
	refuses 'both: not the profile of one process' \
	    prof --since=moment prog both
	cmp moment copy
}

test_a_restart_is_refused() {
	server
	for writes_first in 0 1; do
		start
		report --pid="$pid" --save=moment
		open_window --pid="$pid"
		order serve 5
		order restart $writes_first
		close_window 1
		equal "$(grep -c '' advice)" 1 'lines'
		contains advice 'restarted within the window'
		refuses 'moment: .* has restarted' prof --pid="$pid" --since=moment
		stop
	done
}

# Each of 600 threads makes 1,000 calls before the window, and one in it.
test_threads_that_end_in_a_window() {
	for flag in -p --timed; do
		server $flag
		start
		order park 600
		order churn 1
		open_window --pid="$pid" --threads
		order release
		close_window
		sed -i '/"threads":/q' rows
		is_window 600
		called before 0
		stop
	done
}

# Every reading must have each earlier call once, while its thread is ending.
test_readings_while_threads_end() {
	for flag in -p --timed; do
		server $flag
		start
		order churn 1
		total=0
		for round in 1 2 3; do
			order park 600
			total=$((round * 600000))
			echo 'release 200' >&3
			for _ in 1 2 3 4 5 6; do
				report --pid="$pid"
				called before $total
			done
			read -r _ <&4
		done
		stop
	done
}
