# shellcheck shell=sh
# The arithmetic of a window, on made-up profiles.
. "$TOP/regress/prof/made.sh"

# reading FILE SECONDS [PID]: of one process, so long after its start.
reading() {
	{
		echo "fact pid ${3:-100}"
		echo "fact started 1000000000000"
		echo "fact job 1000000000000"
		echo "fact span_ns ${2}000000000"
		cat
	} | profile "$1"
}

test_counts_times_and_facts() {
	usual_program
	reading early 10 <<-EOF
	fact cpu_ns 5000000000
	fact unsampled_ns 1000000000
	fact lost_samples 7
	fact lost_calls 3
	arc 0 0 0 1 0x10008 1
	arc 0 1 0x10020 1 0x10108 2
	pc 0 0 1 0x10010 250 1000000
	pc 0 0 1 0x10110 750 3000000
	EOF
	reading late 25 <<-EOF
	fact cpu_ns 9500000000
	fact unsampled_ns 1500000000
	fact lost_samples 9
	fact lost_calls 3
	arc 0 1 0x10120 1 0x10308 40
	arc 0 1 0x10020 1 0x10108 5
	arc 0 0 0 1 0x10008 1
	pc 0 0 1 0x10310 750 3000000
	pc 0 0 1 0x10110 1000 4000000
	pc 0 0 1 0x10010 250 1000000
	EOF
	has_rows --since=early prog late <<-EOF
	heavy 3 1
	light 40 3
	EOF
	equal "$(total wall_seconds) $(total total_seconds)" '15 4.5'
	equal "$(total unsampled_seconds)" 0.5
	contains err 'samples that were lost.*: 2$'
	lacks err 'calls that were lost'
	refuses 'late: it has calls or time that early lacks' \
	    prof --since=late prog early
}

# The samples weighed 4 s and 4 s, and then 4 s, 7 s and 1 s.
test_scaling_is_undone_first() {
	usual_program
	reading early 10 <<-EOF
	fact cpu_ns 4000000000
	fact excess_ns 4000000000
	pc 0 0 1 0x10010 1000 2000000
	pc 0 0 1 0x10110 1000 2000000
	EOF
	reading late 20 <<-EOF
	fact cpu_ns 6000000000
	fact excess_ns 6000000000
	pc 0 0 1 0x10010 1000 2000000
	pc 0 0 1 0x10110 1750 3500000
	pc 0 0 1 0x10310 250 500000
	EOF
	reading later 30 <<-EOF
	fact cpu_ns 12000000000
	pc 0 0 1 0x10010 1000 4000000
	pc 0 0 1 0x10110 1750 7000000
	pc 0 0 1 0x10310 250 1000000
	EOF
	exits 0 prof --format=json --since=early prog late
	has_table functions name self_seconds <<-EOF
	heavy 1.5
	light 0.5
	EOF
	exits 0 prof --sum=summed prog early
	for moment in early summed; do
		exits 0 prof --format=json --since=$moment prog later
		has_table functions name self_seconds <<-EOF
		heavy 3
		light 1
		EOF
	done
}

# Thread 101 has moved to the shared row, and another has taken its id.
test_counts_follow_an_ended_thread() {
	usual_program
	reading early 10 <<-EOF
	thread 101 1 old
	thread 102 1 gone
	arc 0 1 0x10020 1 0x10108 1000
	arc 1 1 0x10020 1 0x10108 50
	arc 2 1 0x10020 1 0x10108 7
	EOF
	reading late 20 <<-EOF
	thread 0 2 shared
	thread 101 1 new
	arc 0 1 0x10020 1 0x10108 1003
	arc 1 1 0x10020 1 0x10108 77
	arc 2 1 0x10120 1 0x10308 5
	EOF
	has_rows --since=early prog late <<-EOF
	heavy 23 0
	light 5 0
	EOF
	exits 0 prof --threads --since=early prog late
	contains out ' 3 .* heavy$'
	contains out ' 20 .* heavy$'
}

# A call that began before the window has time in it; a drifting clock has none.
test_timed_calls_in_progress() {
	usual_program
	reading early 10 <<-EOF
	fact flags 3
	entry 0 0 1 0x10000 1 1000000
	entry 1 0 1 0x10100 1 9000000
	EOF
	reading late 20 <<-EOF
	fact flags 3
	entry 0 0 1 0x10000 1 9000000
	entry 1 0 1 0x10100 1 9000090
	entry 1 0 1 0x10300 4 2000000
	EOF
	exits 0 prof --format=json --since=early prog late
	has_table functions name self_seconds <<-EOF
	light 2
	main 8
	EOF
}

# A sum has only the totals of its processes' facts.
test_the_facts_of_a_saved_job() {
	usual_program
	for pid in 100 101; do
		reading early.$pid 10 $pid <<-EOF
		fact cpu_ns $((pid - 98))000000000
		fact unsampled_ns $((pid - 99))000000000
		fact lost_samples $((pid - 95))
		pc 0 0 1 0x10110 250 1000000
		EOF
		reading late.$pid 20 $pid <<-EOF
		fact cpu_ns $((pid - 96))000000000
		fact unsampled_ns 2000000000
		fact lost_samples 6
		pc 0 0 1 0x10110 500 $((pid - 98))000000
		EOF
	done
	exits 0 prof --save=moment prog early.100 early.101
	exits 0 prof --format=json --since=moment prog late.101 late.100
	equal "$(total total_seconds) $(total unsampled_seconds)" '4 1'
	contains err 'samples that were lost.*: 1$'
}
