# shellcheck shell=sh source=regress/libmon/helpers.sh disable=SC2086
# No profile of a job is lost, or mixed with another's.
. "$HERE/helpers.sh"

prepare() {
	build jobs.c "${1:--p}" -lrt
}

# each_has CALLS FILE ...: the calls of leaf in each, from the least.
each_has() {
	expected=$1
	shift
	for file; do
		report prog "$file"
		sum calls '"name":"leaf"'
	done >each
	equal "$(sort -n each | xargs)" "$expected" "calls in $*"
}

# A forked child that is slow to reach exec leaves a profile, with no calls.
remove_idle_children() {
	for idle in mon.out.*; do
		report prog "$idle"
		[ "$(sum calls '"name":')" != 0 ] || rm "$idle"
	done
}

crash() {
	# shellcheck disable=SC3045
	! (ulimit -c 0 && "$@" crash) 2>/dev/null || fail "$*: did not crash"
}

# in_background COMMAND ...: it has started, and waits until finish is called.
in_background() {
	if [ ! -p requests ]; then
		mkfifo requests replies
		exec 3<>requests 4<>replies
	fi
	"$@" <requests >replies 3>&- 4>&- &
	read -r _ <&4
}

finish() {
	exec 3>&-
	wait
}

need_containers() {
	need_linux_back_end 'knows a process only by its pid'
	need_native 'a new process has threads, and cannot be unshared'
	unshare -rpfu true 2>/dev/null || skip 'cannot make a pid namespace'
}

test_programs_that_it_starts() {
	prepare
	run_quietly ./prog start_three $RUN ./prog count 10
	remove_idle_children
	each_has '1 10 10 10' mon.out*
	each_has 1 mon.out
}

test_run_that_is_alone_replaces_the_last() {
	prepare
	run_quietly ./prog count 1
	crash $RUN ./prog count 2
	(run_quietly ./prog count 3 && exec $RUN ./prog count 4)
	profiles mon.out
	each_has 4 mon.out
}

test_new_job_replaces_the_last_ones_mon_out() {
	prepare
	run_quietly ./prog count 999
	run_quietly ./prog start_three $RUN ./prog count 10
	remove_idle_children
	each_has '1 10 10 10' mon.out*
}

test_ranks_that_stop_at_once() {
	prepare
	run_quietly ./prog count 999
	for rank in 1 2 3 4 5 6; do
		in_background $RUN ./prog wait_then_count $rank
	done
	finish
	each_has '1 2 3 4 5 6' mon.out*
	[ -f mon.out ] || fail 'no rank wrote mon.out'
}

test_rank_that_crashes_before_another_starts() {
	prepare
	in_background $RUN ./prog wait_then_count 1
	crash $RUN ./prog count 2
	crash $RUN ./prog count 3
	run_quietly ./prog count 4 3>&-
	finish
	each_has '1 2 3 4' mon.out*
}

test_program_that_starts_after_its_parent_has_stopped() {
	prepare
	$RUN ./prog leave_child $RUN ./prog count 10 | cat
	each_has '1 2 10' mon.out*
	[ -n "$RUN" ] || [ "$SYSTEM" = posix ] || { report --job prog && called leaf 13; }
}

test_programs_that_a_daemon_starts() {
	prepare
	$RUN ./prog daemon_starts $RUN ./prog count 10 | cat
	each_has '1 10 10 1000' mon.out*
}

test_second_write_supersedes_the_first() {
	prepare
	run_quietly ./prog write_twice $RUN ./prog count 10
	each_has '3 10' mon.out*
	mkdir all
	run_quietly PROFDIR=all ./prog write_twice $RUN ./prog count 10
	each_has '3 10' all/*
}

test_containers_that_share_a_profdir() {
	need_containers
	prepare
	mkdir all
	export PROFDIR=all
	in_background unshare -rpf ./prog wait_then_count 1
	in_background unshare -rpf ./prog wait_then_count 2
	crash unshare -rpf ./prog count 3
	unshare -rpf ./prog count 4 3>&-
	finish
	equal "$(cd all && echo *)" '1.prog 1.prog.2 1.prog.3 1.prog.3.live'
	each_has '1 2 3 4' all/*
}

test_containers_that_share_a_directory() {
	need_containers
	prepare
	in_background unshare -rpf ./prog wait_then_count 1
	in_background unshare -rpf ./prog wait_then_count 2
	unshare -rpf ./prog count 3 3>&-
	finish
	each_has '1 2 3' mon.out*
}

test_crash_replaces_an_earlier_one_with_its_pid() {
	need_containers
	prepare
	crash unshare -rpf ./prog count 1
	# The kernel gives a process's birth in the same hundredths.
	read -r born _ </proc/uptime
	await grep -qv "^$born " /proc/uptime
	crash unshare -rpf ./prog count 2
	profiles mon.out.live
	each_has 2 mon.out.live
}

# Its lock would not be seen over NFS without a lock manager.
test_live_file_of_another_host_is_left_alone() {
	need_containers
	need hostname
	prepare
	# shellcheck disable=SC2016
	crash unshare -ru sh -ec 'hostname elsewhere.invalid; "$@"' sh ./prog count 1
	run_quietly ./prog count 2
	profiles mon.out mon.out.live
	each_has '1 2' mon.out*
}

test_child_that_runs_no_fork_handler() {
	need_native 'no page is wiped on fork'
	need_linux_back_end 'has no page that is wiped on fork'
	for mode in -p --timed; do
		prepare $mode
		run_quietly ./prog raw_child
		each_has 1000 mon.out
		each_has 50000 "mon.out.$(cat out)"
	done
}

test_child_of_vfork() {
	need_native 'vfork is a fork'
	need_linux_back_end 'does not wrap vfork'
	for mode in -p --timed; do
		prepare $mode
		run_quietly ./prog vfork_child
		profiles mon.out
		each_has 2000 mon.out
		measured "$(calc "$(field cpu_seconds) / $(cat out)")" 0.8 1.2 \
		    'share of the CPU time'
	done
}

test_worker_that_gives_up_root() {
	need_root 'change its user'
	prepare
	chmod 755 .
	run_quietly ./prog drop_root
	report --job prog
	called leaf 5
	equal "$(field complete)" true complete
	mkdir -m 755 all
	run_quietly PROFDIR=all ./prog drop_root
	report prog all/*
	called leaf 5
}

test_live_file_grows_after_root_is_given_up() {
	need_root 'change its user'
	need_linux_back_end 'needs the path to map more of a file'
	need_native 'mremap makes no second mapping'
	prepare --timed
	chmod 700 .
	run_quietly ./prog grow_as_nobody
	report --job prog
	called leaf 65536
	lacks advice partial
}

test_children_that_can_make_no_file_are_counted() {
	need_root 'change its user'
	prepare
	chmod 755 .
	run ./prog fork_as_nobody
	report --job prog
	contains advice 'made calls, but left no profile here: 2; set PROFDIR'
	mkdir -m 1777 all
	run_quietly PROFDIR=all ./prog fork_as_nobody
	report prog all/*
	called leaf 10
	lacks advice 'no profile here'
}

test_short_child_loses_no_call() {
	for mode in -p --timed; do
		prepare $mode
		for case in kill:3:.live exec:3: retry:4:.live; do
			rm -f mon.out*
			run_quietly ./prog short_child 3 "${case%%:*}"
			set -- mon.out.*
			equal "$# ${1##*[0-9]}" "1 ${case##*:}" "files after $case"
			each_has "$(echo $case | cut -d : -f 2)" "$1"
		done
	done
}

test_title_does_not_name_the_files() {
	prepare
	mkdir all
	run_quietly PROFDIR=all ./prog retitle 3 exec
	each_has '0 3' all/*.prog
}

test_threads_that_libc_makes_in_a_child() {
	for mode in -p --timed; do
		prepare $mode
		rm -f mon.out*
		run_quietly ./prog hidden_threads
		report prog mon.out*
		called leaf 4000000
	done
}

test_idle_children_of_a_large_program_take_little_disk() {
	dd if=/dev/null of=hole bs=1024 seek=1024 2>/dev/null
	[ "$(du -k hole | cut -f 1)" -lt 512 ] || skip 'this disk has no holes'
	build jobs.c -p -DLARGE -lrt
	run_quietly ./prog idle_children
	between "$(cat mon.out.* | wc -c)" 5000000 6000000 'bytes in ten files'
	between "$(du -ck mon.out.* | awk 'END { print $1 }')" 0 500 'KB on disk'
	report prog mon.out*
	called idle_children 1
}
