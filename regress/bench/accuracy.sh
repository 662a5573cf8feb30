# shellcheck shell=sh
# How far each profiler's picture is from perf's of the plain build: over perf's
# top ten functions, the sum of the differences in their shares of the time.
# The hook's own row is left out.

# shellcheck source=regress/bench/real.sh
. "$HERE/real.sh"

runs=10

# distance FILE: both it and perf.txt have lines of a weight and a name.
distance() {
	awk '{ sub(/\.(part|isra|constprop|cold|lto_priv).*/, "", $2) }
	    NR == FNR { truth[$2] += $1; truth_sum += $1; next }
	    { seen[$2] += $1; seen_sum += $1 }
	    END {
		for (rank = 0; rank < 10; rank++) {
			top = ""
			for (name in truth)
				if (top == "" || truth[name] > truth[top])
					top = name
			gap = truth[top] / truth_sum - seen[top] / seen_sum
			total += gap < 0 ? -gap : gap
			delete truth[top]
		}
		print 100 * total
	    }' perf.txt "$1"
}

# perf_shares: user time only, which needs no privilege.
perf_shares() {
	perf record -q -e cpu-clock:u -F 2000 -o perf.data -- \
	    "$WORK/measure" $runs plain "$input" "$REAL/$name-plain" "$script" \
	    >/dev/null
	perf report -i perf.data --stdio -q -n --sort symbol 2>/dev/null |
	    awk 'NF >= 4 { print $2, $4 }'
}

have perf || exit 0
for name in lua sqlite; do
	prepare $name || continue
	build_variants $name
	rm -rf profiles && mkdir profiles
	perf_shares >perf.txt
	perf_shares >again.txt
	measure $runs libmon PROFDIR=profiles "$input" "$REAL/$name-libmon" \
	    "$script" -- gprof GMON_OUT_PREFIX=profiles/gmon "$input" \
	    "$REAL/$name-gprof" "$script"
	prof --format=json "$REAL/$name-libmon" profiles/*libmon 2>/dev/null |
	    sed -n 's/.*"name": *"\([^"]*\)".*"self_seconds": *\([0-9.]*\).*/\2 \1/p' |
	    grep -v ' mcount$' >libmon.txt
	gprof -bp "$REAL/$name-gprof" profiles/gmon.* |
	    awk '$1 ~ /^[0-9.]+$/ { print $3, $NF }' >gprof.txt
	show "$name: perf from itself" "$(distance again.txt)" points
	show "$name: gprof from perf" "$(distance gprof.txt)" points
	show "$name: libmon from perf" "$(distance libmon.txt)" points
done
