# shellcheck shell=sh source=regress/prof/pictures.sh
# The flame graph as an SVG image.
. "$HERE/pictures.sh"

draw() {
	need xmllint
	exits 0 prof --format=svg "$@" prog
	xmllint --noout out
}

# part TOOLTIP-START PATH: a part of the first box whose tooltip begins so.
part() {
	xmllint --xpath "string(//*[*[1][name() = 'title' and
	    starts-with(., '$1')]]/$2)" out
}

tooltip() { part "$1" '*[1]'; }
box() { part "$1" "*[2]/@$2"; }
caption() { part "$1" '*[3]'; }

legend() {
	xmllint --xpath '//*[name() = "g" and name(*[1]) = "rect"]/*[2]/text()' out |
	    paste -s -d , -
}

test_boxes() {
	pictured
	draw
	equal "$(box main width) $(box heavy width) $(box mcount width)" \
	    '755.20 755.20 94.40' widths
	equal "$(box main x) $(box worker x)" '10.00 765.20' places
	equal "$(($(box main y) - $(box mcount y)))" 51 'three rows'
	equal "$(tooltip heavy)" 'heavy
8 s (80.0%), of which 4 s its own
3 calls in the whole run'
	lacks out 'href|<script'
}

test_unsampled_time_has_a_box() {
	pictured
	draw
	equal "$(box '<unsampled>' x) $(box '<unsampled>' width)" '954.00 236.00'
	equal "$(box '<unsampled>' y)" "$(box main y)" row
	contains out '>2.500 s \(20.0%\) of CPU time is unsampled'
	equal "$(legend)" program,profiler,unsampled legend

	draw --only=worker
	equal "$(box worker width)" 1180.00 'a part of the stacks'
	contains out '2.500 s more is unsampled'
	equal "$(legend)" program legend
}

# Boxes of 14 and of 6 letters.
test_names_keep_their_ends() {
	pictured_program sqlite3VdbeMemRelease.constprop.0
	profile mon.out <<-EOF
	pc 0 0 1 0x10010 850 850000
	pc 0 0 1 0x10110 95 95000
	pc 0 0 1 0x10210 45 45000
	pc 0 0 1 0x10310 10 10000
	EOF
	draw
	equal "$(caption sqlite3)" "$(printf '\342\200\246')dbeMemRelease"
	equal "$(caption worker)" worker
	equal "$(caption light)" '' 'a box too narrow for text'
}

test_names_stay_text() {
	pictured_oddly
	draw
	equal "$(caption '</script>')" "$ODD_NAME\\xe9\\x01"
}

test_empty_profile() {
	pictured_program
	profile mon.out </dev/null
	draw
	lacks out '(nan|inf)([^a-z]|$)'
	contains out '>the times are empty'
}

test_colours_of_change() {
	pictured_change
	draw --diff=base.mon --threads
	equal "$(box light fill) $(box worker fill)" '#a6b7ff #dddddd' 'faster, same'
	equal "$(tooltip light)" 'light
4 s (40.0%), of which 3 s its own
-3 s from 7 s in the base
3000000007 calls in the whole run'
	contains out '>1.000 s of the base was in stacks that no longer occur'
	contains out '>much slower, or new<'

	draw --diff=base.mon --top=1
	equal "$(caption heavy),$(caption light),$(caption mcount)" heavy,light,
}

# 100 samples a second: a second more is clear on 1 s, but not on 60 s.
test_noise_is_not_coloured() {
	pictured_program
	profile base.mon <<-EOF
	pc 0 0 1 0x10110 6000 60000000
	pc 0 0 1 0x10310 100 1000000
	EOF
	profile mon.out <<-EOF
	pc 0 0 1 0x10110 6100 61000000
	pc 0 0 1 0x10310 200 2000000
	EOF
	draw --diff=base.mon
	equal "$(box heavy fill) $(box light fill)" '#dddddd #ff9e9e'
	contains out '^\+1 s from 60 s in the base, within the sampling error'
}

test_a_filtered_part_keeps_its_share_of_the_whole() {
	pictured
	draw --only=worker
	contains out '>prog: 10\.000 s of CPU time; 2\.000 s \(20\.0%\) is drawn'
	contains out '^2 s \(20\.0%\), of which 1 s its own'
}

test_a_range_gives_two_wholes_and_both_are_named() {
	pictured_program
	profile mon.out <<-EOF
	fact flags 5
	range 1 0x10100 0x10200
	pc 0 0 1 0x10010 500 5000000
	pc 0 0 1 0x10110 200 2000000
	return 0 0 1 0x10130 0 0
	pc 3 0 1 0x10320 100 1000000
	EOF
	draw
	equal "$(tooltip heavy)" "heavy
3 s (37.5%), of which 2 s its own (100.0% of the range's time)"
	contains out 'percentage is of all 8\.000 s'
	contains out 'self times are shares of the 2\.000 s inside it'
	exits 0 prof --graph prog
	contains out '^%time is of all 8\.00 s'
	contains out '^\[1\] +37\.5 '
	exits 0 prof --format=dot prog
	contains out 'heavy\\n37\.5% \(100\.0% self\)'
	contains out 'all 8\.000 s, and self times of the 2\.000 s'
}

# Each of the 1,000 callees would be a twentieth of a pixel wide.
test_narrow_boxes_are_gathered() {
	many_functions 1000
	awk 'BEGIN {
		print "pc 0 0 1 65544 100 19000000\nreturn 0 0 1 65544 0 0"
		for (n = 0; n < 1000; n++) print "pc 2 0 1", 65560 + 16 * n, 1, 1000
	}' | profile mon.out
	draw
	equal "$(box '<other>' width) $(box '<other>' y)" \
	    "59.00 $(($(box main y) - 17))"
	equal "$(tooltip '<other>')" '<other>
1 s (5.0%) in 1000 callees too narrow to draw, or left out'
}

test_a_library_with_counts_is_the_users_own() {
	usual_program
	echo global work 256 | image own.so aaaaaaaa
	echo global other 256 | image other.so bbbbbbbb
	profile mon.out <<-EOF
	image $PWD/own.so aaaaaaaa 0
	image $PWD/other.so bbbbbbbb 0
	arc 0 1 0x10020 2 0x10008 1
	pc 0 0 2 0x10010 100 1000000
	pc 0 0 3 0x10010 100 1000000
	EOF
	draw --only=work
	equal "$(legend)" program
	draw --only=other
	equal "$(legend)" library
}
