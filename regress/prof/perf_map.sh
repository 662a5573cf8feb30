# shellcheck shell=sh source=regress/prof/made.sh
# Names for generated code, from /tmp/perf-PID.map.
. "$HERE/made.sh"

# No process has these ids, so no real map is touched.
PID=$((100000000 + $$)) OTHER_PID=$((200000000 + $$))
MAP=/tmp/perf-$PID.map OTHER_MAP=/tmp/perf-$OTHER_PID.map

# generated_run FILE PID: main calls code at 7000, which calls that at 7100,
# which calls light.  They take 1, 2 and 4 seconds.
generated_run() {
	trap 'rm -rf "$MAP" "$OTHER_MAP"' EXIT
	umask 022
	usual_program
	profile "$1" <<-EOF
	fact pid $2
	fact started $(date +%s)000000000
	fact span_ns 600000000000
	fact job 7
	fact cpu_ns 7000000000
	arc 0 0 0x7110 1 0x10308 5
	return 0 0 1 0x10020 0 0
	pc 1 0 0 0x7000 250 1000000
	return 1 0 0 0x7100 0 0
	pc 3 0 0 0x7100 500 2000000
	return 3 0 0 0x7110 0 0
	pc 5 0 1 0x10310 1000 4000000
	EOF
}

usual_map() {
	printf '%s\n' '7000 100 outer' '7100 10 JS:*inner a.js:1' >"$MAP"
}

has_usual_stacks() {
	exits 0 prof --format=folded "$@"
	sort out >got
	same got <<-EOF
	main;outer [generated] 1000000
	main;outer [generated];JS:*inner a.js:1 [generated] 2000000
	main;outer [generated];JS:*inner a.js:1 [generated];light 4000000
	EOF
}

is_not_used() {
	exits 0 prof --format=folded prog mon.out
	lacks out generated
	contains out '^main;<no-symbol> '
	equal "$(cat err)" "prof: $MAP: $1, so generated code has no names"
}

test_samples_and_callers_are_named() {
	generated_run mon.out $PID
	usual_map
	has_usual_stacks prog mon.out
	quiet
	exits 0 prof --graph prog mon.out
	contains out ' 5/5 .*JS:\*inner a.js:1'
}

test_no_map_is_no_fault() {
	generated_run mon.out $PID
	exits 0 prof prog mon.out
	contains out '<no-image>'
	quiet
}

test_the_last_line_for_an_address_wins() {
	generated_run mon.out $PID
	printf '%s\n' '7100 10 old' '0 ffffffffffffffff all' '6000 2000 outer' \
	    '7100 10 JS:*inner a.js:1' '7110 10 next' '7000 0 empty' >"$MAP"
	has_usual_stacks prog mon.out
}

test_however_the_text_is_saved() {
	generated_run mon.out $PID
	printf '\357\273\277%s\r\n\r\n# note\n%s' \
	    '0x0000000000007000 0x0000000000000100 outer ' \
	    ' 70Ff	11  JS:*inner a.js:1' >"$MAP"
	printf '\r70fF 1 outer' >>"$MAP"
	has_usual_stacks prog mon.out
	quiet
	printf '%s\n' 'START SIZE NAME' '7000 100 outer' >"$MAP"
	exits 0 prof prog mon.out
	contains out 'outer \[generated\]'
	quiet
}

test_a_bad_line_is_told_if_names_are_missing() {
	generated_run mon.out $PID
	for line in '7100 10' '7100 1x inner' '7100 -10 inner' \
	    '10000000000007100 10 inner'; do
		printf '%s\n' '7000 100 outer' "$line" >"$MAP"
		exits 0 prof prog mon.out
		contains out 'outer \[generated\]'
		lacks out inner
		contains err "^prof: $MAP: line 2 is not "
	done
	echo '7100 10 JS:*inner a.js:1' >>"$MAP"
	has_usual_stacks prog mon.out
	quiet
}

test_each_process_has_its_own_map() {
	generated_run mon.out $PID
	generated_run mon.out.1 $OTHER_PID
	usual_map
	printf '%s\n' '7000 100 other' '7100 10 outer' >"$OTHER_MAP"
	has_rows --job prog mon.out <<-EOF
	JS:*inner a.js:1 0 2
	light 10 8
	other 0 1
	outer 0 3
	EOF
}

test_saved_names_outlast_the_map() {
	generated_run mon.out $PID
	usual_map
	exits 0 prof --save=saved prog mon.out
	exits 0 prof --sum=sum prog mon.out
	echo '0 ffff later' >"$MAP"
	has_usual_stacks saved
	has_usual_stacks prog sum
}

test_a_map_of_another_time_is_not_used() {
	generated_run mon.out $PID
	usual_map
	touch -t 200001010000 "$MAP"
	is_not_used 'it was last written before the run'
	touch -t 203712310000 "$MAP"
	is_not_used 'it was written after the run'
}

test_only_a_regular_file_is_used() {
	generated_run mon.out $PID
	usual_map
	mv "$MAP" map
	ln -s "$PWD/map" "$MAP"
	is_not_used 'it is a symbolic link'
	rm "$MAP"
	mkfifo "$MAP"
	is_not_used 'it is not a regular file'
}

test_a_map_that_anyone_may_write_is_not_used() {
	generated_run mon.out $PID
	usual_map
	chmod o+w "$MAP"
	is_not_used 'any user may write it'
}

test_the_map_must_be_of_the_processs_user() {
	[ "$(id -u)" = 0 ] || skip "only root can give a file away"
	generated_run mon.out $PID
	usual_map
	chown 12345 "$MAP"
	is_not_used 'its owner is not the user who wrote the profile'
	chown 12345 mon.out
	has_usual_stacks prog mon.out
}

test_a_map_past_the_limit_is_not_read() {
	generated_run mon.out $PID
	dd if=/dev/null of="$MAP" bs=1048576 seek=257 2>/dev/null
	is_not_used "larger than prof's limit of 256 MiB"
}
