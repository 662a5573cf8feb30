# shellcheck shell=sh source=regress/prof/pictures.sh disable=SC2016 # $ is jq's
# The data in the HTML report.  slow/page.sh tries the page in a browser.
. "$HERE/pictures.sh"

make_page() {
	need jq
	exits 0 prof --format=html "$@" prog
	tr -d '\r' <out | sed -n '/ id="data">$/,/^<\/script>/p' |
	    sed '1d; $d' >data
}

# query FILTER: $name has the names, and "rows" turns columns into objects.
query() {
	jq -r '.functions.name as $name | .positions.line as $line |
	    def rows: . as $table | range(first(.[]) | length) as $row |
		$table | map_values(.[$row]);'"$1" data >got
}

test_tables_by_thread() {
	pictured
	make_page
	query '.run.threads[] | .title, (.rows | rows |
	    "\($name[.fn]) \(.self / 1e9) \(.calls)")'
	same got <<-EOF
	Thread 100 (prog)
	heavy 4 3
	light 3 3000000000
	mcount 1 0
	main 0 1
	Thread 101 (pool)
	light 1 7
	worker 1 1
	EOF
}

test_stacks_and_calls_of_a_thread() {
	pictured
	make_page
	query '.run | .threads[1] as $pool |
	    ([.frames | rows][$pool.firstFrame:$pool.endFrame] | sort_by(.fn, .position)[] |
		"\(.depth) \($name[.fn]):\($line[.position]) \(.self / 1e9)"),
	    (.arcs | rows | select(.thread == $pool.thread) |
		"\($name[.caller]):\($line[.position]) > \($name[.callee]) \(.calls)")'
	sort got >sorted
	same sorted <<-EOF
	0 worker:118 0
	0 worker:121 1
	1 light:2 1
	<unknown>:0 > worker 1
	worker:118 > light 7
	EOF
}

# Ten lines around each busy one, and short stretches between them.
test_source_is_excerpted() {
	pictured
	make_page
	query '.files[] | .name as $file | .excerpts[] |
	    "\($file) \(.first) \(.lines[0]) \(.lines[-1])"'
	tr -d '\t' <got | sort >sorted
	same sorted <<-EOF
	prog.c 1 statement1; statement12;
	prog.c 91 statement91; statement131;
	util.h 1 statement1; statement4;
	EOF
}

test_long_lines_are_cut_between_characters() {
	awk 'BEGIN { printf "x"; while (n++ < 2000) printf "\303\251" }' >util.h
	pictured
	make_page
	query '.files[] | select(.name == "util.h") | .excerpts[0].lines[0] |
	    "\(length) \(.[-5:])"'
	equal "$(cat got)" "$(printf '504 \303\251 ...')"
}

test_every_warning_is_in_the_page() {
	pictured
	rm prog.c util.h
	make_page
	contains err 'unsampled'
	contains err 'no such file; give its directory'
	contains err 'other source files that could not be read: 1'
	query '"prof: " + .warnings[]'
	tr -d '\r' <err | same got
}

test_names_and_source_stay_text() {
	pictured_oddly
	make_page
	lacks data '<'
	query '$name[] | select(contains("script"))'
	equal "$(cat got)" "$ODD_NAME\\xe9\\x01"
	query '.files[].excerpts[].lines[] | select(contains("script"))'
	equal "$(cat got)" "$(printf '\t</script><img src=x> "\\" caf\303\251 %s' \
	    '\xe9\x00\x1b')"
}

test_it_is_one_file() {
	pictured
	make_page
	lacks out '://|(src|href)=|url\(|^(import|export) '
	contains out "Content-Security-Policy.*default-src 'none'"
}

# Each line is a symbol in the program, and 0 for its own code or 1 for a library's.
test_library_code_in_the_program() {
	hash=17h0123456789abcdefE
	sort >expected <<-EOF
	_ZSt4sortIN3app5scoreEEvT_ 1
	_ZNKSt6vectorIiSaIiEE4sizeEv 1
	_ZNSs6appendEPKc 1
	_ZN9__gnu_cxx5__ops4lessEv 1
	_ZN3app4keepESt6vectorIiSaIiEE 0
	_ZN4core3mixEv 0
	std_deviation 0
	_ZN4core3ptr13drop_in_place$hash 1
	_ZN6corely4main$hash 0
	_ZN42_\$LT\$usize\$u20\$as\$u20\$core..fmt..Debug\$GT\$3fmt$hash 1
	_ZN43_\$LT\$app..W\$u20\$as\$u20\$core..fmt..Debug\$GT\$3fmt$hash 0
	_RNCNvNtCsjrHSEGnQ3l9_3std2rt10lang_start0B5_ 1
	_RNvXCs1C4x_3appNtB2_1WNtNtCsgEm_4core3fmt5Debug3fmt 0
	EOF
	awk '{ print "global", $1, 16 }' expected | image prog 11111111
	awk '{ print "pc 0 0 1", 65536 + 16 * NR - 8, 100, 1000000 }' expected |
	    profile mon.out
	make_page --names=raw
	query '.functions | rows | "\(.name) \(.kind)\(.image)"'
	sort got | same expected
}

test_filters_are_stated() {
	pictured
	make_page --only='l*' --only=main --hide=heavy --min=0.5
	query '.filters | tojson'
	equal "$(cat got)" \
	    '{"only":["l*","main"],"image":[],"hide":["heavy"],"top":0,"min":0.5}'
}

test_estimated_stacks() {
	usual_program
	profile mon.out <<-EOF
	arc 0 1 0x10020 1 0x10308 1
	arc 0 1 0x10120 1 0x10308 3
	pc 0 0 1 0x10310 400 4000000
	EOF
	make_page
	query '.run | .isEstimate, .knowsCallers,
	    (.frames | rows | "\(.depth) \($name[.fn]) \(.self / 1e9)")'
	sort got >sorted
	same sorted <<-EOF
	0 heavy 0
	0 main 0
	1 light 1
	1 light 3
	true
	true
	EOF
}

# The base is another build, in which heavy had another name.
test_a_comparison_pairs_functions() {
	mkdir old
	(cd old && pictured_program former && pictured_run mon.out 1 6)
	pictured
	make_page --diff=old/mon.out --base-program=old/prog
	query '($name | map(select(. == "light")) | length),
	    (.base.whole.rows | rows | "\($name[.fn]) \(.self / 1e9)"),
	    (.base.frames.position | unique[])'
	same got <<-EOF
	1
	light 7
	former 1
	worker 1
	mcount 1
	main 0
	0
	EOF
	make_page --diff=old/mon.out --base-program=old/prog --only=light
	query '.functions | "\($name[.added[]]) \($name[.gone[]])"'
	equal "$(cat got)" 'heavy former' 'new and gone, though they have no rows'
	make_page --diff=old/mon.out --base-program=old/prog --top=1
	query '.run, .base | .whole.rows | rows | $name[.fn]'
	equal "$(cat got)" heavy 'the largest change'
}

test_waits() {
	waiting_program
	waiting_run mon.out 4 2 </dev/null
	make_page --wall
	query '.run | (.whole, .threads[] | "\(.title):\(.allNs / 1e9)" +
		(.waits | " \(.blocked / 1e9) \(.queued / 1e9)")),
	    (.whole.rows | rows | select(.self > 0) |
		"\($name[.fn]) \(.self / 1e9) \(.waited / 1e9)"),
	    (.idle | .threads, (.places[] | .threads, .ns / 1e9, .stack[]))'
	same got <<-EOF
	:16 12 1
	Thread 100 (prog):10 6 1
	Thread 101 (pool):6 6 0
	read 7 6
	pause 6 6
	heavy 3 1
	3
	3
	30
	worker at prog.c:120
	pause [libc.so]
	EOF
	make_page
	lacks data 'wait|blocked|queued|pause'
}

# A sample stands for CPU time, however long the waits beside it are.
test_the_period_leaves_out_waits() {
	waiting_program
	waiting_run mon.out 4 2 </dev/null
	echo 'pc 0 0 1 0x10010 300 9000000' | waiting_run base.mon 4 2
	make_page --wall --diff=base.mon
	query '"\(.run.period / 1e6) \(.base.period / 1e6)"'
	equal "$(cat got)" '10 20'
}

test_processes() {
	pictured_job 6
	make_page --job
	query '.run | .processOf as $owner | .threads as $threads | .processes[] |
	    .process as $process | "\(.title) \(.allNs / 1e9) \(.endFrame - .firstFrame)",
	    ($threads[] | select($owner[.thread] == $process and
		.process == $process) | .title)'
	same got <<-EOF
	Process 11 (prog) 7 4
	Thread 11 (prog)
	Thread 21 (pool)
	Process 12 (prog) 2 2
	Thread 12 (prog)
	Process 10 (prog) 1 1
	Thread 10 (prog)
	EOF
}
