# shellcheck shell=sh source=regress/libmon/helpers.sh disable=SC2086
# fork, exec, and runs that end badly or not at all.
. "$HERE/helpers.sh"

is_the_childs() {
	report prog "$1"
	called leaf 7
	called in_parent 0
	took in_child 0.14 0.26
	measured "$(field total_seconds)" 0.18 0.27 "the child's total"
}

test_child_starts_from_zero() {
	build processes.c -p
	for how in exit _exit; do
		rm -f mon.out*
		run_quietly ./prog one_child $how
		profiles mon.out "mon.out.$(cat out)"
		is_the_childs "mon.out.$(cat out)"
		equal "$(field complete)" true complete
		report
		called leaf 1001
		called in_child 0
		measured "$(field total_seconds)" 0.09 0.17 "the parent's total"
	done
}

test_child_under_profdir() {
	build processes.c -p
	mkdir all
	run_quietly PROFDIR=all ./prog one_child exit
	is_the_childs "all/$(cat out).prog"
	report prog all/*
	called leaf 1008
}

test_killed_child() {
	build processes.c -p
	run_quietly ./prog one_child 9
	profiles mon.out "mon.out.$(cat out).live"
	is_the_childs "mon.out.$(cat out).live"
}

test_children_are_mentioned_and_add_up() {
	build processes.c -p
	run_quietly ./prog one_child exit
	report
	contains advice 'mon\.out\.'
	report --sum=sum prog mon.out*
	called leaf 1008
	took 'in_(parent|child)' 0.22 0.36
	mv rows separate
	report prog sum
	cmp rows separate
}

test_commands_leave_no_litter() {
	build processes.c -p
	run_quietly ./prog commands
	# A child that lasts for 10 ms of CPU time does leave a profile.
	for lasting in mon.out.*[0-9]; do
		if [ ! -f "$lasting" ] || [ -n "$RUN" ]; then continue; fi
		report prog "$lasting"
		between "$(field cpu_seconds)" 0.01 1e9 "the age of $lasting"
		rm "$lasting"
	done
	# qemu makes a fork of vfork, and the child's _exit is then a stop.
	[ -n "$RUN" ] || profiles mon.out
	report
	called leaf 2000
	took in_parent 0.14 0.26
}

test_large_process_can_fork() {
	build processes.c -p
	run_quietly PROFHZ=20000 ./prog large_forks
	report
	called leaf 5
}

# kept_the_unfinished_run HOW: after _exit or exec, nothing is missing.
kept_the_unfinished_run() {
	profiles mon.out.live
	report
	equal "$(field complete)" false complete
	case $1 in
	_exit | exec) lacks advice 'not finish' ;;
	*) contains advice 'not finish' ;;
	esac
	called leaf 1000
	took in_parent 0.06 0.14
	rm mon.out.live
}

test_every_ending_keeps_profile_and_status() {
	build processes.c -p
	for ending in 9:137 15:143 2:130 abort:134 fault:139 _exit:3; do
		echo "ending $ending"
		exits "${ending#*:}" $RUN ./prog ending "${ending%:*}"
		kept_the_unfinished_run "${ending%:*}"
	done
	exits 3 $RUN ./prog ending exit
	profiles mon.out
}

test_exec_leaves_the_new_program_undisturbed() {
	build processes.c -p
	once plain plain_cc -o plain "$HERE/processes.c"
	for rate in 250 2000; do
		run_quietly PROFHZ=$rate ./prog ending exec $RUN ./plain successor
		kept_the_unfinished_run exec
	done
}

test_exec_of_a_profiled_program_keeps_both() {
	build processes.c -p
	exits 3 $RUN ./prog ending exec $RUN ./prog ending exit
	profiles mon.out mon.out.live
	report prog mon.out mon.out.live
	called leaf 2000
}

test_newer_of_profile_and_live_file_is_used() {
	build processes.c -p
	run_quietly ./prog commands
	exits 137 $RUN ./prog ending 9
	report
	called leaf 1000
	run_quietly ./prog commands
	report
	called leaf 2000
	equal "$(field complete)" true complete
}

test_server_that_is_still_running() {
	build processes.c -p
	mkfifo requests replies
	$RUN ./prog server <requests >replies &
	exec 3>requests
	read -r _ <replies
	report
	equal "$(field complete)" false complete
	called leaf 1000
	took in_parent 0.06 0.14

	# A second run must not take its live file.
	exits 3 $RUN ./prog ending exit 3>&-
	report prog mon.out.live
	called server 1
	exec 3>&-
	wait $!
	report
	called leaf 2000
	report prog mon.out.*
	called leaf 1000
}
