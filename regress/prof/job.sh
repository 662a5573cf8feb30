# shellcheck shell=sh source=regress/prof/made.sh
# The other files of a job, and the latest of several runs.
. "$HERE/made.sh"

# process FILE PID STARTED JOB CALLS [LINE ...]
process() {
	[ -f prog ] || usual_program
	process_file=$1
	printf 'fact pid %s\nfact started %s\nfact job %s\n' "$2" "$3" "$4" >lines
	echo "arc 0 0 0 1 0x10108 $5" >>lines
	shift 5
	printf '%s\n' "$@" | cat lines - | profile "$process_file"
}

heavy_calls() {
	rows "$@" | sed -n 's/^heavy \([0-9]*\) .*/\1/p'
}

# Runs the command that the last report gave.
follow_advice() {
	eval "heavy_calls $(sed -n 's/.*, run: prof //p' err)"
}

test_the_rest_of_the_job_is_mentioned_and_added() {
	process mon.out 10 1000 7 1
	process mon.out.5 5 500 6 1000
	echo junk >mon.out.9
	equal "$(heavy_calls prog)" 1
	lacks err job
	process mon.out.11 11 900 7 10
	equal "$(heavy_calls prog)" 1
	contains err 'another process of this job left mon\.out\.11,'
	equal "$(follow_advice)" 11
	lacks err job
	process mon.out.12.live 12 1100 7 100 'fact flags 0'
	cp mon.out.11 mon.out.11.live
	exits 0 prof prog
	contains err 'left 2 profiles that were not read'
	equal "$(follow_advice)" 111
	contains err 'mon\.out\.12\.live: the run did not finish'
	equal "$(heavy_calls --job prog mon.out.11 mon.out)" 111
	equal "$(heavy_calls prog mon.out.11.live mon.out mon.out.11)" 11
	exits 0 prof prog mon.out ./mon.out.11 mon.out.12
	lacks err job
}

test_the_command_survives_odd_names() {
	mkdir "it's \$here"
	process "it's \$here/10.prog" 10 1000 7 1
	process "it's \$here/11.prog" 11 1000 7 10
	exits 0 prof prog ./it*/10.prog
	equal "$(follow_advice)" 11
}

# A program's own output may be named like a file in a PROFDIR.
test_large_neighbours_are_not_read() {
	need_capped_prof
	process mon.out 10 1000 7 1
	process 11.prog 11 1000 7 10
	process 12.prog 12 2000 8 100
	echo 'A line of text, and then a hole.' >20261229.log
	for neighbour in 12.prog 20261229.log 0001.raw; do
		dd if=/dev/null of=$neighbour bs=1048576 seek=600 2>/dev/null
	done
	equal "$(capped heavy_calls --job prog)" 11
}

test_the_job_is_found_in_every_layout_and_size() {
	process mon.out 10 1000 7 1
	for shape in '8 0' '8 1' '4 0' '4 1'; do
		for slots in 0 1 2 3 255 256 1500; do
			process mon.out.11 11 1000 7 1 \
			    "shape $shape 1 0x10000 0x10600" \
			    "$(awk -v slots=$slots 'BEGIN { while (slots-- > 0)
				print "arc 0 0 0 1", 65536 + slots, 1 }')"
			exits 0 prof prog
			contains err 'this job left mon\.out\.11,'
		done
	done
}

test_processes_that_overlap_are_one_job() {
	process mon.out 10 1000 7 1 'fact wall_ns 100'
	process mon.out.11 11 1099 8 10
	process mon.out.12 12 1100 9 100
	equal "$(heavy_calls --job prog)" 11
}

test_children_of_the_first_release() {
	process mon.out 1 1000 0 1 'fact children 2'
	process mon.out.5 5 999 0 10 'fact parent 1'
	process mon.out.6 6 1001 0 100 'fact parent 1'
	process mon.out.7 7 1002 0 1000
	equal "$(heavy_calls --job prog)" 101
}

test_a_job_of_two_programs() {
	process mon.out 10 1000 7 1
	echo global helper 256 | image other 22222222
	raw_profile mon.out.11 <<-EOF
	shape 8 0 1 0x10000 0x10100
	image $PWD/other 22222222 1
	thread 11 1 other
	fact pid 11
	fact job 7
	arc 0 0 0 1 0x10008 5
	EOF
	exits 0 prof --job prog
	contains out ' 5 .* helper \[other\]$'
	contains out ' 1 .* heavy \[prog\]$'
}

test_the_latest_crash_is_shown() {
	process mon.out.live 1 1000 1 1 'fact flags 0'
	process mon.out.1.live 1 2000 2 2 'fact flags 0'
	process mon.out.1.2.live 1 3000 3 3 'fact flags 0'
	process mon.out.4.live 4 3001 3 4 'fact flags 0' 'fact parent 1'
	equal "$(heavy_calls prog)" 3
	contains err 'mon\.out\.1\.2\.live is used, as its run began after'
	equal "$(heavy_calls prog mon.out.live)" 1
	rm mon.out.live
	equal "$(heavy_calls prog)" 3
	process mon.out 5 4000 5 5
	equal "$(heavy_calls prog)" 5
}

test_a_child_that_runs_on_does_not_replace_its_parent() {
	process mon.out 1 1000 7 1
	process mon.out.2.live 2 2000 7 20 'fact flags 0'
	equal "$(heavy_calls prog)" 1
	contains err 'this job left mon\.out\.2\.live'
}

test_the_processes_of_a_job_share_their_wall_time() {
	process mon.out 10 1000000000 7 1 'fact wall_ns 3000000000'
	process mon.out.11 11 2000000000 7 1 'fact wall_ns 1000000000'
	process mon.out.12 12 3000000000 7 1 'fact wall_ns 2000000000'
	process later 20 4000000000 8 1 'fact wall_ns 500000000'
	exits 0 prof --format=json --job --sum=sum prog
	equal "$(total wall_seconds)" 4
	contains err 'wall time was 4\.00 s'
	exits 0 prof --format=json prog later sum
	equal "$(total wall_seconds)" 4.5
}

test_a_thing_is_said_once_for_a_job() {
	set -- 'pc 0 0 1 0x10110 100 1000000'
	process mon.out 10 1000 7 1 "$@"
	for pid in 11 12 13; do
		process mon.out.$pid.live $pid 1000 7 1 'fact flags 0' "$@"
	done
	exits 0 prof --job prog
	equal "$(grep -c '' err)" 1 "lines in: $(cat err)"
	contains err 'the run did not finish.* \(likewise 2 more\)$'
}
