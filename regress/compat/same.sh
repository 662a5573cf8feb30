# shellcheck shell=sh
# Random programs do the same with and without profiling, and prof's counts are
# the ones they keep themselves.  make test-others tries code that is not ours.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

# check_same COMPILER SEED FLAGS [PROLOGUE]: the seed chooses further flags.
# shellcheck disable=SC2086 # the compiler and the flags are words
check_same() {
	need "${1%% *}"
	flags="$3 $(awk -v seed="$2" -v prologue="${4-}" -f "$HERE/same.awk")"
	what="seed $2 with $1 $flags ${profile:=-p}"
	$1 $flags -o plain main.c part?.c 2>plain.err || fail "$(cat plain.err)"
	exits 0 with "$1" $profile $flags -o profiled main.c part?.c
	diff plain.err err || fail "$what: the diagnostics differ"
	./plain >expected
	rm -f mon.out
	./profiled >actual 2>&1 || fail "$what: status $?"
	diff expected actual || fail "$what: the output differs"

	# A clone, such as leaf_1.constprop.0, takes calls of its original.
	prof profiled >report
	awk 'NR == FNR { sub(/\..*/, "", $NF); counted[$NF] += $4; next }
	    $1 == "calls" { print $1, $2, counted[$2] + 0 }' report actual >counted
	contains counted '^calls leaf_0 [1-9]'
	grep '^calls' actual | diff - counted || fail "$what: the counts differ"
}

# check_seeds COMPILER FIRST LAST: each level comes in turn.
check_seeds() {
	seed=$2
	while [ "$seed" -le "$3" ]; do
		check_same "$1" "$seed" \
		    "$(echo -O0 -O -O2 -O3 -Os -Og | cut -d ' ' -f $((seed % 6 + 1)))"
		seed=$((seed + 1))
	done
}

IPA_RA='#pragma GCC optimize("O3", "ipa-ra")'

test_same() {
	check_same "$CC" 1 -O2
	check_same "$CC" 2 -O0
}

test_same_with_ipa_ra_pragma() {
	check_same gcc 3 -O2 "$IPA_RA"
}

test_same_clang() {
	check_seeds clang 100 105
}

test_same_slow() {
	check_seeds "$CC" 200 205
}

test_same_timed_slow() {
	profile=--timed
	check_seeds "$CC" 300 305
}

test_same_with_ipa_ra_slow() {
	check_same gcc 400 '-O2 -fipa-ra'
	check_same gcc 401 -O "$IPA_RA"
	check_same gcc 402 -Os "$IPA_RA"
}
