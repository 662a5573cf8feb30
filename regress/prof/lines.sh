# shellcheck shell=sh source=regress/prof/pictures.sh
# --lines and --annotate, on a program whose line table is made up too.
. "$HERE/pictures.sh"

# main begins at line 1 of prog.c, heavy at 101, and light at line 1 of util.h.
program_with_lines() {
	awk 'BEGIN { for (i = 1; i <= 140; i++) print "\tstatement" i ";" }' >prog.c
	head -n 4 prog.c >util.h
	pictured_program heavy
	profile mon.out <<-EOF
	arc 0 1 0x10020 1 0x10108 2
	arc 0 1 0x10040 1 0x10108 3
	arc 0 1 0x10130 1 0x10308 70
	return 0 0 1 0x10020 0 0
	pc 1 0 1 0x10110 100 1000000
	pc 1 0 1 0x1011f 100 1000000
	return 0 0 1 0x10040 0 0
	pc 4 0 1 0x10110 300 3000000
	return 4 0 1 0x10130 0 0
	pc 6 0 1 0x10320 400 4000000
	hook 6 0 0 0 100 1000000
	EOF
}

test_table() {
	program_with_lines
	exits 0 prof --lines prog
	quiet
	same out <<-EOF
	 %Time Seconds Cumsecs  Line
	  50.0    5.00    5.00  heavy at prog.c:102
	  40.0    4.00    9.00  light at util.h:3
	  10.0    1.00   10.00  mcount
	EOF
	exits 0 prof --lines --format=json prog
	has_table lines file line function self_seconds <<-EOF
	- 0 mcount 1
	$PWD/prog.c 102 heavy 5
	$PWD/util.h 3 light 4
	EOF
	exits 0 prof --lines --format=csv --only=light prog
	same out <<-EOF
	file,line,function,self_seconds,samples,image
	"$PWD/util.h",3,"light",4.000000000,400,"prog"
	EOF
}

# A return address is the first byte of the next line.
test_call_sites() {
	program_with_lines
	exits 0 prof --graph --lines --format=json prog
	has_table arcs caller line callee calls seconds <<-EOF
	<spontaneous> - main 0 10
	heavy 103 light 70 4
	heavy 103 mcount 0 1
	main 2 heavy 2 2
	main 4 heavy 3 8
	EOF
	exits 0 prof --graph --lines prog
	contains out ' 3/5 +main at prog\.c:4 \['
	contains out ' 3/5 +heavy from prog\.c:4 \['
}

test_annotate() {
	program_with_lines
	exits 0 prof --annotate --graph prog
	quiet
	expand out | sed "s|$PWD/||; s/ *\$//" |
	    grep -Ev 'statement([5-9]|1[0-3]|9[2-9]|100|10[4-9]|1[1-3][0-9]);' >got
	same got <<-EOF
	prog.c: 5.000 s, 50.0%
	 %Time Seconds   #Calls   Line
	                             1          statement1;
	                             2          statement2;
	  20.0    2.00        2     ->  heavy
	                             3          statement3;
	                             4          statement4;
	  80.0    8.00        3     ->  heavy
	                            14          statement14;
	                           ...
	                            91          statement91;
	                      5    101          statement101;
	  50.0    5.00             102          statement102;
	                           103          statement103;
	  40.0    4.00       70     ->  light
	                           140          statement140;

	util.h: 4.000 s, 40.0%
	 %Time Seconds   #Calls   Line
	                     70      1          statement1;
	                             2          statement2;
	  40.0    4.00               3          statement3;
	                             4          statement4;
	EOF
	exits 0 prof --annotate -z prog
	equal "$(grep -c statement out)" 144 'lines under -z'
}

test_source_with_other_line_ends() {
	program_with_lines
	exits 0 prof --annotate prog
	mv out clean
	printf '\357\273\277%s' "$(awk '{ printf "%s\r\n", $0 }' util.h)" >new
	mv new util.h
	exits 0 prof --annotate prog
	same out <clean
	tr -d '\n' <util.h >new
	mv new util.h
	exits 0 prof --annotate prog
	same out <clean
}

test_source_moved_or_edited() {
	program_with_lines
	mkdir elsewhere
	mv util.h elsewhere
	exits 0 prof --annotate prog
	contains err 'util\.h: no such file; .*--search-path'
	contains out statement102
	touch -t 200001010000 prog
	exits 0 prof --annotate --search-path=elsewhere prog
	contains out '^elsewhere/util\.h: 4\.000 s'
	contains err ': newer than prog.*likewise 1 more'
}

test_without_debug_information() {
	usual_run
	for option in --annotate --lines; do
		exits 0 prof $option prog
		contains err '^prof: prog: no line information.*heavy; add -g'
	done
	contains out ' 6\.00  heavy$'
	echo 'arc 0 0 0 1 0x10108 1' | profile mon.out
	exits 0 prof --lines prog
	contains err 'add -g'
}

test_separate_debug_file() {
	need objcopy
	program_with_lines
	objcopy --only-keep-debug prog prog.debug
	objcopy --strip-all --add-gnu-debuglink=prog.debug prog
	exits 0 prof --lines prog
	contains out 'heavy at prog\.c:102'
}

# The stand-in notes its input and passes it on.
test_program_named_like_an_option() {
	program_with_lines
	for name in -a @b 'c d;e'; do
		cp prog "./$name"
		exits 0 prof --lines -- "$name"
		contains out 'heavy at prog\.c:102'
	done
}

test_listing_has_no_lines() {
	program_with_lines
	nm prog >prog.nm
	exits 0 prof --lines --symbols=prog.nm
	contains err 'prog\.nm: a listing has no lines'
}

test_lines_reach_the_exports() {
	need callgrind_annotate go
	program_with_lines
	prof --format=callgrind prog >exported
	callgrind_annotate --auto=yes exported >got
	contains got '^5,000,000,000 .*statement102;'
	prof --format=pprof prog >exported
	HOME=$PWD go tool pprof -list=heavy exported >got
	contains got ' 5s +5s +102:.statement102;'
	contains got ' \. +5s +103:.statement103;'
}

test_missing_source_is_named_if_a_filter_chose_it() {
	program_with_lines
	profile mon.out <<-EOF
	arc 0 1 0x10020 1 0x10108 2
	pc 0 0 1 0x10110 100 1000000
	pc 0 0 1 0x10320 400 4000000
	EOF
	rm util.h
	exits 0 prof --annotate prog
	quiet
	for filter in --only=light --top=1; do
		exits 0 prof --annotate $filter prog
		contains err 'util\.h: no such file'
	done
}
