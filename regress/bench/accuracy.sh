# shellcheck shell=sh disable=SC2154 # real.sh sets variables
# How far each profiler's picture is from perf's of the plain build: over perf's
# top ten functions, the sum of the differences in their shares of the time.
# libmon charges system time to the code that asked for it, so perf does too.

# shellcheck source=regress/bench/real.sh
. "$HERE/real.sh"

# distance FILE: both it and perf.txt have lines of a weight and a name.
distance() {
	awk '{ sub(/\.(part|isra|constprop|cold|lto_priv).*/, "", $2) }
	    { sub(/^__memmove_/, "__memcpy_", $2) } # two names of one function
	    NR == FNR { truth[$2] += $1; truth_sum += $1; next }
	    $2 == "mcount" { next } # no part of the program, and gprof omits it too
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

# Adds one run of each to its .txt file.  All run at once, and so see the machine
# in one state, and all but gprof take 1,000 samples a second.
play_round() {
	build_variants gcc
	build_floors
	set -- perf record -q -N -B -e cpu-clock -F 1000 -g --user-callchains -o
	measure -t 1 perf "$input" "$@" perf.data "$stem-plain" "$script" \
	    -- again "$input" "$@" again.data "$stem-plain" "$script" \
	    -- sampled PROFDIR=sampled "$input" "$stem-sampled" "$script" \
	    -- floor PROFDIR=floor "$input" "$stem-floor" "$script" \
	    -- libmon PROFDIR=libmon "$input" "$stem-libmon" "$script" \
	    -- gprof "$input" "$stem-gprof" "$script"
	for kind in perf again; do
		perf script -i $kind.data -F ip,sym --max-stack=1 --no-inline |
		    awk 'NF == 2 { print 1, $2 }' >>$kind.txt
	done
	for kind in sampled floor libmon; do
		prof --format=json "$stem-$kind" $kind/* 2>/dev/null |
		    sed -n 's/.*"name": *"\([^"]*\)".*"self_seconds": *\([0-9.]*\).*/\2 \1/p' >>$kind.txt
		rm $kind/*
	done
	gprof -bp "$stem-gprof" gmon.out |
	    awk '$1 ~ /^[0-9.]+$/ { print $3, $NF }' >>gprof.txt
}

have perf || exit 0
if ! perf record -q -N -B -e cpu-clock:k -o perf.data true 2>/dev/null; then
	skipped 'perf may not sample the kernel; see kernel.perf_event_paranoid'
	exit 0
fi
export PROFHZ=1000
mkdir -p sampled floor libmon
for name in $PROGRAMS; do
	case $name in lua | sqlite) ;; *) continue ;; esac
	prepare || continue
	rm -f ./*.txt
	# shellcheck disable=SC2034 # the links use it
	for layout in $(seq "$ROUNDS"); do
		play_round
	done
	show "$name: perf from itself" "$(distance again.txt)" points
	show "$name: gprof from perf" "$(distance gprof.txt)" points
	show "$name: sampling alone from perf" "$(distance sampled.txt)" points
	show "$name: the cheapest counting from perf" "$(distance floor.txt)" points
	target "$name: libmon from perf" "$(distance libmon.txt)" \
	    "$(distance again.txt) + 2" pt
done
