# shellcheck shell=sh source=regress/prof/made.sh
# --top, --min, --hide and --image, on made-up profiles.
. "$HERE/made.sh"

# Of 20 s, hidden has 9 under heavy and 1 under light, light 6, and heavy 4.
tree() {
	usual_program
	profile mon.out <<-EOF
	arc 0 0 0 1 0x10008 1
	arc 0 1 0x10020 1 0x10108 1
	arc 0 1 0x10030 1 0x10308 2
	arc 0 1 0x10120 1 0x10208 1
	arc 0 1 0x10320 1 0x10208 99
	return 0 0 1 0x10020 0 0
	return 1 0 1 0x10120 0 0
	pc 2 0 1 0x10210 900 9000000
	pc 1 0 1 0x10110 400 4000000
	return 0 0 1 0x10030 0 0
	return 5 0 1 0x10320 0 0
	pc 6 0 1 0x10210 100 1000000
	pc 5 0 1 0x10310 600 6000000
	${1-}
	EOF
}

# stacks ARGUMENT ...: the folded stacks, in any order, are on standard input.
stacks() {
	exits 0 prof --format=folded "$@" prog </dev/null
	sort out | sed 's/000000$//' >got
	same got
}

test_top_and_min_cut_the_table() {
	tree
	equal "$(names --top=2 prog)" "hidden light"
	contains out '^  30\.0    6\.00   16\.00 '
	quiet
	equal "$(names --top=1 -n prog)" heavy
	equal "$(names --min=20 prog)" "hidden light heavy"
	equal "$(names --min=20.1% prog)" "hidden light"
	equal "$(names --min=25 --top=1 --only='*h[te]*' prog)" light
	equal "$(names --top=99999999999999999999 --min=0 prog)" \
	    "hidden light heavy main"
	quiet
	exits 0 prof --top=1 --format=json prog
	equal "$(total omitted_seconds) $(total omitted_functions)" "10 3"
	equal "$(total outside_seconds) $(total total_seconds)" "10 20"
	for bad in top=0 top=-1 top=2x min=101 min=-1 min=nan min=%; do
		exits 2 prof "--$bad" prog
		contains err "^prof: --${bad%=*} needs"
	done
}

test_each_thread_is_cut_by_its_own_shares() {
	tree 'thread 101 1 other
	    pc 0 1 1 0x10110 10 100000
	    pc 0 1 1 0x10310 1 10000'
	exits 0 prof --threads --min=40 --format=csv -h prog
	equal "$(cut -d , -f 1,7 out | xargs)" "hidden,100 heavy,101"
	quiet
}

test_the_graph_is_cut_by_total_time() {
	tree
	exits 0 prof --graph --top=2 prog
	equal "$(awk '/^\[/ { print $(NF - 1) }' out | xargs)" "main heavy"
	contains out ' 1/100 +hidden$'
	exits 0 prof --graph --min=40 --format=json prog
	has_table arcs caller callee seconds <<-EOF
	<spontaneous> main 20
	heavy hidden 9
	main heavy 13
	EOF
	quiet
	exits 0 prof --graph --min=40 prog
	lacks out light
	for format in dot callgrind; do
		exits 0 prof --format=$format --min=40 prog
		contains out heavy
		lacks out light
	done
}

test_stacks_keep_their_totals() {
	tree
	stacks --top=1 <<-EOF
	main;heavy 4
	main;heavy;hidden 9
	main;light 6
	main;light;hidden 1
	EOF
	stacks --min=60 <<-EOF
	main;<other> 7
	main;heavy 4
	main;heavy;<other> 9
	EOF
	quiet
}

test_hidden_time_goes_to_each_caller() {
	tree
	has_rows --hide=hidden prog <<-EOF
	heavy 1 13
	light 2 7
	main 1 0
	EOF
	quiet
	stacks --hide='h*' <<-EOF
	main 13
	main;light 7
	EOF
	exits 0 prof --hide=heavy --graph --format=json prog
	has_table arcs caller callee calls seconds <<-EOF
	<spontaneous> main 0 20
	<unknown> main 1 0
	light hidden 99 1
	main hidden 1 9
	main light 2 7
	EOF
	has_rows --hide='*' prog <<-EOF
	<hidden> 0 20
	EOF
	exits 0 prof --hide=never prog
	contains err 'no function in the profile matches --hide=never'
}

# The stack misses light, as when its callee has no frame pointer.
test_hidden_leaf_finds_the_caller_that_its_stack_missed() {
	usual_program
	profile mon.out <<-EOF
	arc 0 1 0x10030 1 0x10308 1
	arc 0 1 0x10320 1 0x10508 1
	return 0 0 1 0x10030 0 0
	gap 1 0 0 0 0 0
	pc 2 0 1 0x10510 100 1000000
	EOF
	has_rows --hide=never prog <<-EOF
	light 1 1
	EOF
}

test_hidden_time_is_in_the_range_of_its_caller() {
	tree 'fact flags 5
	    range 1 0x10100 0x10200'
	has_rows --hide=hidden prog <<-EOF
	heavy 1 13
	EOF
	equal "$(total outside_seconds)" 7
}

test_without_stacks_only_a_sole_caller_inherits() {
	usual_program
	profile mon.out <<-EOF
	arc 0 1 0x10020 1 0x10108 1
	arc 0 1 0x10120 1 0x10308 1
	arc 0 1 0x10020 1 0x10208 1
	arc 0 1 0x10120 1 0x10208 1
	arc 0 1 0x10220 1 0x10508 7
	pc 0 0 1 0x10210 100 1000000
	pc 0 0 1 0x10310 200 2000000
	EOF
	has_rows --hide=light --hide=heavy --hide=hidden --graph prog <<-EOF
	<hidden> 0 1
	main 0 2
	never 7 0
	EOF
	has_table arcs caller callee calls <<-EOF
	<hidden> never 7
	<spontaneous> <hidden> 0
	<spontaneous> main 0
	EOF
}

test_images() {
	echo 'global squeeze 256' | image libz.so.1 22222222
	tree "image $PWD/libz.so.1 22222222 0
	    pc 2 0 2 0x10010 500 5000000
	    hook 2 0 0 0 100 1000000"
	for pattern in 'libz*' "$PWD/libz.so.1"; do
		has_rows --image="$pattern" prog <<-EOF
		squeeze 0 5
		EOF
	done
	quiet
	equal "$(names --image=prog prog)" "hidden light heavy main"
	equal "$(names --image=libmon --image=prog --only='m*' prog)" \
	    "mcount main"
	stacks --image='libz*' <<-EOF
	main;heavy;squeeze [libz.so.1] 5
	EOF
	exits 0 prof --image=libz prog
	contains err 'no program or library matches --image=libz;'
}

test_gmon_is_filtered() {
	tree
	exits 0 prof --format=gmon --top=2 --output=gmon.out prog
	has_rows prog gmon.out <<-EOF
	hidden 100 10
	light 2 6
	EOF
}

test_a_timed_run_loses_hidden_calls_but_not_their_time() {
	usual_program
	profile mon.out <<-EOF
	fact flags 3
	entry 0 0 1 0x10000 1 1000000
	entry 1 0 1 0x10100 4 2000000
	site 1 0x10020
	entry 2 0 1 0x10300 8 4000000
	site 1 0x10120
	EOF
	has_rows --hide=heavy --graph prog <<-EOF
	light 8 4
	main 1 3
	EOF
	has_table arcs caller callee calls seconds <<-EOF
	<spontaneous> main 1 7
	main light 8 4
	EOF
}

test_each_pattern_that_matches_nothing_is_explained() {
	tree
	exits 0 prof --only=light --only=typo prog
	contains err 'no function .* matches --only=typo; .* add --inline'
	lacks err 'only=light|what --only matches'
	exits 0 prof --only=typo --inline prog
	contains err 'matches --only=typo$'
	exits 0 prof --only=light --hide=light prog
	contains err 'another filter leaves it out'
	lacks err 'no function'
	exits 0 prof --only=never -z prog
	lacks err 'no function'
}

test_a_pattern_takes_in_clones() {
	set -- f f.isra.0 f.part.1.constprop.0 f.cold f.other fg.cold \
	    _Z1fi.isra.0 main.part
	printf 'static %s 16\n' "$@" | image prog 11111111
	echo 'pc 0 0 1 0x10000 100 1000000' | profile mon.out
	equal "$(names -za --only=f prog)" \
	    "f f.isra.0 f.part.1.constprop.0 f.cold _Z1fi.isra.0"
	equal "$(names -za --only='f(int)' --only=f.cold --only=main prog)" \
	    "f.cold _Z1fi.isra.0"
	equal "$(names -za --hide=f prog)" "f.other fg.cold main.part <hidden>"
}

# light is kept as a caller of hidden, so its other stack must be kept too.
test_callers_that_survive_a_cut_keep_their_totals() {
	tree 'return 0 0 1 0x10520 0 0
	    pc 9 0 1 0x10310 100 1000000
	    pc 0 0 1 0x10410 200 2000000'
	stacks --top=1 <<-EOF
	<other> 2
	main;heavy 4
	main;heavy;hidden 9
	main;light 6
	main;light;hidden 1
	never;light 1
	EOF
}

# The count and the time of each call must be on one arc.
test_what_a_hidden_main_called_is_spontaneous() {
	usual_program
	profile mon.out <<-EOF
	arc 0 1 0x10410 1 0x10008 1
	arc 0 1 0x10020 1 0x10108 3
	pc 0 0 1 0x10010 100 1000000
	return 0 0 1 0x10020 0 0
	pc 2 0 1 0x10110 400 4000000
	EOF
	exits 0 prof --hide=main --graph --format=json prog
	has_table arcs caller callee calls seconds <<-EOF
	<spontaneous> <hidden> 0 1
	<spontaneous> heavy 3 4
	EOF
}

test_an_image_may_be_named_with_or_without_brackets() {
	tree 'image [vdso] - 0
	    pc 0 0 2 0x900 100 1000000'
	for pattern in vdso '[vdso]'; do
		equal "$(names --image="$pattern" prog)" '[vdso]'
	done
	equal "$(names --image='[prog]' --top=1 prog)" hidden
}

test_a_pattern_may_name_a_function_of_the_base_alone() {
	tree 'pc 0 0 1 0x10510 100 1000000'
	mv mon.out base
	tree
	exits 0 prof --diff=base --only=never prog
	contains out ' -1\.00 .* never$'
	quiet
	exits 0 prof --diff=base --only=typo prog
	contains err 'no function in either profile matches --only=typo'
	exits 0 prof --diff=mon.out prog
	quiet
	exits 0 prof --only='hidden (prog.c)' prog
	contains err 'give the name alone'
}
