# shellcheck shell=sh source=regress/prof/made.sh
# --fail-over.
. "$HERE/made.sh"

# counts FILE HEAVY HIDDEN LIGHT NEVER: so many calls of the usual functions.
counts() {
	[ -f prog ] || usual_program
	printf 'arc 0 0 0 1 %s %s\n' 0x10008 1 0x10108 "$2" 0x10208 "$3" \
	    0x10308 "$4" 0x10508 "$5" | profile "$1"
}

# gate STATUS PERCENT OPTION ...
gate() {
	gate_status=$1 gate_percent=$2
	shift 2
	exits "$gate_status" prof --diff=base --fail-over="$gate_percent" "$@" prog
	[ -s out ] || fail "no report"
}

test_growth_beyond_the_percentage_fails() {
	counts base 10000 10000 1000000 0
	gate 0 0 -m base
	counts mon.out 10500 10501 900000 0
	gate 3 5
	contains err 'grew by 5\.0%, from 10000 to 10501: hidden$'
	lacks err 'heavy|light|total'
	gate 0 5.01%
	lacks err fail-over
	gate 3 4 --format=json
	contains err 'to 10500: heavy$'
}

test_the_floor_is_a_hundred_calls() {
	counts base 1 1000 100000 0
	counts mon.out 2 1099 90000 99
	gate 0 5
	contains err 'passes: .* by fewer than 100 calls'
	counts mon.out 2 1100 90000 100
	gate 3 5
	contains err ': hidden$'
	contains err 'from 0 to 100: never$'
	lacks err heavy
}

test_small_growths_can_fail_the_total() {
	counts base 10 10 10 0
	counts mon.out 50 50 50 0
	gate 3 5
	contains err 'from 31 to 151: <total>$'
	contains err ': heavy$'
}

test_filters_choose_what_is_judged() {
	counts base 1000 1000 1000 0
	counts mon.out 1000 1000 9000 0
	gate 3 5
	gate 0 5 --only='h*'
	gate 0 5 --hide=light
	gate 3 5 --image=prog
	gate 3 5 --top=1 -n
	lacks out light
	contains err ': light$'
	gate 3 5 --min=50
}

test_a_gate_that_could_not_fail_is_refused() {
	counts base 1000 1000 1000 0
	cp base mon.out
	for filter in --only=nosuch --only=never --hide=nosuch --image=nosuch; do
		refuses "^prof: $filter matches nothing" \
		    prof --diff=base --fail-over=5 --only='h*' $filter prog
	done
	refuses 'filters together' \
	    prof --diff=base --fail-over=5 --only=heavy --hide=heavy prog
	echo 'pc 0 0 1 0x10110 1000 4000000' | profile mon.out
	refuses '^prof: mon\.out: no call was counted' \
	    prof --diff=base --fail-over=5 prog
	refuses '^prof: mon\.out: no call was counted' \
	    prof --diff=mon.out --fail-over=5 prog base
	printf 'arc 0 0 0 1 0x10008 1\nfact lost_calls 5\n' | profile mon.out
	refuses 'cannot judge it: calls that were lost' prof --diff=base --fail-over=5 prog
}

test_usage() {
	exits 2 prof --fail-over=5 prog
	for percent in -1 five 5x nan inf %; do
		exits 2 prof --diff=base --fail-over=$percent prog
	done
}

# rebuild ID LINE ...: a program of two functions, each called 1000 times.
rebuild() {
	rebuild_id=$1
	shift
	printf '%s\n' "$@" | image prog "$rebuild_id"
	raw_profile mon.out <<-EOF
	shape 8 0 1 0x10000 0x10200
	image $PWD/prog $rebuild_id 1
	thread 100 1 prog
	arc 0 0 0 1 0x10008 1000
	arc 0 0 0 1 0x10108 1000
	EOF
}

test_a_rebuild_that_adds_no_calls_passes() {
	rebuild 11111111 'file a.c' 'static step 256' 'static walk.isra.0 256'
	exits 0 prof --save=base prog
	rebuild 22222222 'file a.c' 'static walk.constprop.1 256' 'global step 256'
	gate 0 0
	rebuild 33333333 'file a.c' 'static walk.part.0 256' 'static step 256'
	gate 3 0
	contains err 'from 0 to 1000: walk\.part\.0$'
}

# Each line is what one side may lack, and the cause that is given.
test_only_whole_data_passes() {
	counts whole 1000 1000 1000 0
	while IFS='|' read -r lines cause; do
		echo "arc 0 0 0 1 0x10108 1000;$lines" | tr ';' '\n' | profile lacking
		refuses "^prof: lacking: --fail-over cannot judge it: $cause" \
		    prof --diff=whole --fail-over=5 prog lacking
		refuses "^prof: lacking: .*$cause" \
		    prof --diff=lacking --fail-over=5 prog whole
		exits 0 prof --save=saved prog lacking
		refuses "$cause" prof --diff=whole --fail-over=5 prog saved
		rm saved
	done <<-EOF
	fact flags 0|the run did not finish
	fact flags 17|the profile is partial
	fact vfork_calls 1|calls that children of vfork made
	fact left_out 1|processes that were left out
	fact calling_children 3;fact children_held 1|forked processes .*: 2;
	image $PWD/deep.so 22222222 16|the calls in deep.so are not counted
	EOF
}

test_what_lacks_only_times_passes() {
	counts base 1000 1000 1000 0
	printf '%s\n' 'arc 0 0 0 1 0x10108 1000' 'fact flags 1024' \
	    'fact lost_samples 1' 'fact cut_stacks 1' 'fact deep_stacks 1' \
	    'fact untimed_threads 1' 'fact calling_children 2' \
	    'fact children_held 2' | profile mon.out
	gate 0 5
}

test_a_process_of_the_job_that_was_not_read() {
	counts base 1000 1000 1000 0
	# member FILE PID CALLS
	member() {
		printf 'fact pid %s\nfact job 7\narc 0 0 0 1 0x10108 %s\n' "$2" "$3" |
		    profile "$1"
	}
	member mon.out 10 1000
	member mon.out.11 11 0
	gate 0 5
	member mon.out.12 12 4000
	refuses 'not read; give --job' prof --diff=base --fail-over=5 prog
	gate 3 5 --job
	exits 0 prof --save=part prog
	gate 3 5 --job -m part
	rm mon.out*
	refuses 'left out .*: 1$' prof --diff=base --fail-over=5 part
}

test_code_that_has_lost_its_counts() {
	usual_program
	echo 'global inside 256' | image lib.so 22222222
	printf '%s\n' "image $PWD/lib.so 22222222 0" 'arc 0 0 0 1 0x10108 9' >both
	{ cat both; echo 'arc 0 0 0 2 0x10008 1000'; } | profile base
	{ cat both; echo 'pc 0 0 2 0x10010 1 1000'; } | profile mon.out
	refuses 'no call was counted in .*/lib\.so, which ran' \
	    prof --diff=base --fail-over=5 prog
	profile mon.out <both
	gate 0 5
	{ cat both; echo 'range 1 0x10100 0x10200'; echo 'fact flags 5'; } |
	    profile mon.out
	refuses 'of a range, and the base is not' prof --diff=base --fail-over=5 prog
}
