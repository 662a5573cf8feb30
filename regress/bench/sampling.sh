# shellcheck shell=sh
# The share of a loop's time that sampling takes, beside perf's; see gaps.c.

have perf || exit 0
gcc -O2 -fno-omit-frame-pointer -D_GNU_SOURCE -c "$HERE/gaps.c"
gcc -o plain gaps.o
moncc -p -o libmon gaps.o
if ! ./plain event >/dev/null 2>&1; then
	skipped 'perf events are refused; see kernel.perf_event_paranoid'
	exit 0
fi

for _ in $(seq $((3 * ROUNDS))); do
	echo "$(./plain) $(perf record -q -N -B -F 250 -g -o perf.data ./plain)" \
	    "$(./libmon) $(PROFHZ=249 ./libmon) $(./plain event)"
done >rounds

# added COLUMN: the median of what it adds to the plain run of its round.
added() {
	awk -v column="$1" '{ printf "%f\n", $column - $1 }' rounds | sort -n |
	    awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

show 'perf record -F 250 -g takes' "$(added 2)" %
show 'libmon takes' "$(added 3)" %
show 'libmon by the tick alone takes' "$(added 4)" %
show 'a perf event with an empty signal handler takes' "$(added 5)" %
target 'libmon / perf' "$(added 3) / $(added 2)" 1
target 'libmon by the tick alone / perf' "$(added 4) / $(added 2)" 1
