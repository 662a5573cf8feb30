# shellcheck shell=sh disable=SC2154 # measure sets variables
# The time that profiling adds to real programs.

# shellcheck source=regress/bench/real.sh
. "$HERE/real.sh"

for name in lua sqlite dash; do
	prepare $name || continue
	build_variants $name
	measure "$ROUNDS" plain "$input" "$REAL/$name-plain" "$script" \
	    -- gprof "$input" "$REAL/$name-gprof" "$script" \
	    -- libmon "$input" "$REAL/$name-libmon" "$script"
	show "$name: gcc -pg adds" "100 * ($gprof / $plain - 1)" %
	show "$name: libmon adds" "100 * ($libmon / $plain - 1)" %
	target "$name: libmon / gcc -pg" \
	    "($libmon - $plain) / ($gprof - $plain)" 1/2
done
