# shellcheck shell=sh
# Every format that a release has written must open for ever, so the files here
# are never made again.  They are from x86-64.  Those of version 1 are of
# regress/fuzz/seed.c, but for saved.mon.
. "$TOP/regress/prof/made.sh"

# opens FILE SECONDS SECONDS-UNDER-WORK
opens() {
	exits 0 prof --graph --format=json --symbols="$HERE/${1%.*}.nm" "$HERE/$1"
	equal "$(total total_seconds)" "$2" "seconds in $1"
	table arcs caller callee calls seconds | grep ' work ' | sort >got
	same got <<-EOF
	main work 1 $3
	work work 3 0
	EOF
}

test_version_1() {
	opens version1/sampled.mon 0.018707704 0.012710927
	opens version1/timed.mon 0.105313928 0.105298609
}

test_version_1_of_the_live_file() {
	opens version1/sampled.live 0.018763683 0.01631957
	opens version1/timed.live 0.116642323 0.116147619
}

# From prof --save --run: main calls work three times, and that inlines inner.
test_version_1_with_saved_names() {
	has_rows "$HERE/version1/saved.mon" <<-EOF
	main 1 0
	work 3 0.056878756
	EOF
	exits 0 prof --inline --lines --format=folded "$HERE/version1/saved.mon"
	same out <<-EOF
	main at seed.c:6;work at seed.c:5;inner (inlined) at seed.c:3 56879
	EOF
}

# A thread called work 500 times and ended; in version 2 its arcs are packed.
# Then main called work, directly and through a pointer, and was killed.
opens_killed() {
	exits 0 prof --graph --format=json --symbols="$HERE/$1.nm" "$HERE/$1.live"
	equal "$(total total_seconds)" "$2" "seconds in $1"
	table arcs caller callee calls | grep ' work ' >got
	same got <<-EOF
	main work 120
	thread work 500
	work work 300
	EOF
}

test_version_2_of_the_live_file() {
	opens_killed version2/sampled 0.010913748
	opens_killed version2/timed 0.060693013
}

test_version_3_of_the_live_file() {
	opens_killed version3/sampled 0.001581601
}
