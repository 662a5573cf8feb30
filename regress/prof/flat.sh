# shellcheck shell=sh
# The flat report: its columns, System V's letters, --only, --threads and JSON.
. "$TOP/regress/prof/made.sh"

test_columns() {
	usual_run
	exits 0 prof prog
	quiet
	same out <<-EOF
	 %Time Seconds Cumsecs  #Calls   msec/call  Name
	  60.0    6.00    6.00       3   2000.      heavy
	  25.0    2.50    8.50      40     62.5     hidden
	  10.0    1.00    9.50  100000      0.0100  light
	   5.0    0.50   10.00                      mcount
	   0.0    0.00   10.00       1      0.      main
	EOF
}

test_orders() {
	usual_run
	equal "$(names -t prog)" "heavy hidden light mcount main"
	equal "$(names -c prog)" "light hidden heavy main mcount"
	equal "$(names -a prog)" "mcount main heavy hidden light"
	equal "$(names -zn prog)" "heavy hidden light main mcount never"
	quiet
	equal "$(names -n -c prog)" "light hidden heavy main mcount"
	contains err "Warning: c overrides previous specification"
}

test_addresses_heading_and_summary() {
	usual_run
	exits 0 prof -x prog
	contains out '^ Address  %Time Seconds'
	contains out '^   10100   60\.0 .* heavy$'
	exits 0 prof -ohs prog
	equal "$(head -n 1 out)" \
	    "  200400   60.0    6.00    6.00       3   2000.      heavy"
	contains err '^    4/600 call counts used$'
	contains err '^    5/[0-9]+ symbols qualified, 1 had zero time and zero'
	contains err '^0x4000 scale factor$'
}

test_folded_statics_give_time_but_not_calls() {
	usual_run
	has_rows -l prog <<-EOF
	heavy 3 8.5
	light 100000 1
	main 1 0
	mcount 0 0.5
	EOF
	equal "$(names -l -g prog)" "heavy hidden light mcount main"
}

test_operands() {
	usual_run
	prof prog >expected
	prof >got
	same got <expected
	mv mon.out saved
	cp prog a.out
	for arguments in '-m saved' '-tmsaved prog' 'prog saved' \
	    'prog -m saved' '-- prog saved' 'prog --format text saved'; do
		# shellcheck disable=SC2086 # several words
		prof $arguments >got
		same got <expected
	done
}

test_bad_usage() {
	for arguments in -q -v -m --nonsense --form=json --format=xml --hz=0 \
	    --hz=nan --hz=6o --layout=vax --dialect=aix --threads=2 --sum \
	    --only=; do
		exits 2 prof $arguments
		equal "$(grep -c '' err)" 1 "lines for $arguments"
		[ ! -s out ] || fail "$arguments printed a report"
	done
	PROFDIALECT=aix exits 2 prof
	contains err PROFDIALECT
}

test_help_and_version() {
	exits 0 prof --help
	contains out '^usage: prof'
	exits 0 prof -V
	contains out '^prof \(libmon\) [0-9]'
	usual_run
	exits 0 prof -V prog
	contains err '^prof \(libmon\) [0-9]'
	contains out heavy
}

test_columns_widen() {
	usual_program
	profile mon.out <<-EOF
	arc 0 0 0 1 0x10008 1
	arc 0 0 0 1 0x10108 4294968296
	pc 0 0 1 0x10010 1000 700000000000
	pc 0 0 1 0x10110 1000 300000000000
	EOF
	exits 0 prof prog
	same out <<-EOF
	 %Time    Seconds    Cumsecs     #Calls      msec/call  Name
	  70.0  700000.00  700000.00          1 700000000.      main
	  30.0  300000.00 1000000.00 4294968296         0.0698  heavy
	EOF
}

test_largest_numbers_saturate() {
	usual_program
	profile mon.out <<-EOF
	arc 0 0 0 1 0x10008 0xffffffffffffffff
	arc 0 0 1 1 0x10008 5
	pc 0 0 1 0x10010 1000 18000000000000000
	pc 0 0 1 0x10011 1000 18000000000000000
	EOF
	exits 0 prof prog mon.out mon.out
	contains out '^ 100\.0 .* 18446744073709551615 +0\.0000010  main$'
}

test_only() {
	usual_run
	equal "$(names --only='h*' prog)" "heavy hidden"
	contains out '^  25\.0 .* hidden$'
	equal "$(names --only='[!h]?[f-h]*t' --only=ma\\in prog)" "light main"
	equal "$(names --only='*e*n' prog)" hidden
	equal "$(rows --only=light prog)" "light 100000 1"
	equal "$(total outside_seconds) $(total total_seconds)" "9 10"
	equal "$(names --only=heav prog)" ""
	contains err 'no function .* matches --only'
}

test_json_totals() {
	usual_program
	profile mon.out <<-EOF
	fact flags 5
	fact unsampled_ns 250000000
	range 1 0x10100 0x10200
	arc 0 0 0 1 0x10108 7
	pc 0 0 1 0x10110 100 1000000
	return 0 0 1 0x10120 0 0
	pc 2 0 1 0x10210 200 2000000
	hook 2 0 0 0 50 500000
	hook 3 0 0 0 25 250000
	EOF
	has_rows prog <<-EOF
	heavy 7 1
	mcount 0 0.5
	EOF
	equal "$(total total_seconds)" 4
	equal "$(total outside_seconds)" 2.25
	equal "$(total unsampled_seconds)" 0.25
	equal "$(total samples) $(total complete)" "375 true"
	contains err '2\.250 s \(60\.0%\) was spent outside the profiled range'
	equal "$(names -z prog)" "heavy mcount"
}

test_names_stay_text() {
	need jq
	printf '%s\n' '10000 T a"b\c' '10100 T café' >listing
	printf '10200 T bad\377\001\033[2J\n10600 T etext\n' >>listing
	profile mon.out <<-EOF
	arc 0 0 0 1 0x10008 3
	arc 0 0 0 1 0x10108 2
	arc 0 0 0 1 0x10208 1
	EOF
	exits 0 prof --symbols=listing --format=json
	equal "$(jq -ac '[.functions[].name]' out)" \
	    '["a\"b\\c","caf\u00e9","bad\u00ff\u0001\u001b[2J"]'
	exits 0 prof --symbols=listing
	contains out 'bad\\xff\\x01\\x1b\[2J$'
}

test_threads() {
	usual_program
	profile mon.out <<-EOF
	thread 101 1 idle
	thread 0 900 worker
	arc 0 0 0 1 0x10008 1
	arc 2 0 0 1 0x10108 900
	arc 0 0 0 1 0x10108 2
	pc 0 0 1 0x10110 250 1000000
	pc 0 2 1 0x10110 250 1000000
	pc 0 2 1 0x10310 500 2000000
	EOF
	exits 0 prof --threads prog
	same out <<-EOF
	Thread 100 (prog): 1.000 s, 25.0%
	 %Time Seconds Cumsecs  #Calls   msec/call  Name
	 100.0    1.00    1.00       2    500.      heavy
	   0.0    0.00    1.00       1      0.      main

	900 threads (worker): 3.000 s, 75.0%
	 %Time Seconds Cumsecs  #Calls   msec/call  Name
	  66.7    2.00    2.00                      light
	  33.3    1.00    3.00     900      1.11    heavy
	EOF
	need jq
	exits 0 prof --threads --format=json prog
	equal "$(jq -c '[.threads[] | [.id, .count, .functions[].calls]]' out)" \
	    '[[100,1,2,1],[0,900,0,900]]'
}

test_timed_calls_come_from_entries_in_the_range() {
	usual_program
	profile mon.out <<-EOF
	fact flags 7
	range 1 0x10100 0x10400
	arc 0 0 0 1 0x10108 99
	arc 0 0 0 1 0x10308 4
	entry 0 0 1 0x10000 1 500
	entry 1 0 1 0x10100 2 6000
	entry 2 0 1 0x10200 5 1500
	entry 3 0 1 0x10100 1 0
	hook 0 0 0 0 0 500
	EOF
	exits 0 prof prog
	same out <<-EOF
	 %Time Seconds Cumsecs  #Calls   msec/call  Name
	  75.0 0.00600 0.00600       3      2.0000  heavy
	  18.8 0.00150 0.00750       5      0.3000  hidden
	   6.3 0.00050 0.00800                      __cyg_profile_func
	   0.0 0.00000 0.00800       4      0.0000  light
	EOF
	lacks err 'sample'
}

test_full_output_is_an_error() {
	[ -w /dev/full ] || skip "no /dev/full"
	usual_run
	status=0
	prof prog >/dev/full 2>err || status=$?
	equal $status 1
	contains err 'standard output'
}

test_a_short_call_does_not_read_as_zero() {
	usual_program
	profile mon.out <<-EOF
	arc 0 0 0 1 0x10108 2000000000
	arc 0 0 0 1 0x10308 10
	pc 0 0 1 0x10110 500 5000000
	pc 0 0 1 0x10310 100 1000000
	EOF
	exits 0 prof prog
	same out <<-EOF
	 %Time Seconds Cumsecs     #Calls      msec/call  Name
	  83.3    5.00    5.00 2000000000      0.0000025  heavy
	  16.7    1.00    6.00         10    100.0        light
	EOF
	exits 0 prof --dialect=sysv prog
	contains out ' 0\.0000  heavy$'
}

test_output_to_a_file() {
	usual_run
	prof prog >expected
	exits 0 prof --output=report prog
	[ ! -s out ] || fail "it printed the report too"
	same report <expected
	refuses '^prof: absent/report: ' prof --output=absent/report prog
	for input in prog mon.out; do
		refuses "^prof: \./$input: " prof --output=./$input prog
	done
	exits 0 prof prog
}
