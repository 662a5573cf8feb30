# shellcheck shell=sh disable=SC2154 # measure sets variables
# What prof --wall finds, and what it costs.

gcc -O2 -g -pthread -D_GNU_SOURCE -o waiting "$HERE/waiting.c"

# worst_error: in percent, of three kinds of wait, as the median of five runs.
# The program's clock cannot tell being blocked from the queue that follows.
worst_error() {
	for _ in 1 2 3 4 5; do
		prof --wall --format=folded --output=stacks --run ./waiting timed \
		    >own 2>>errors
		awk 'NR == FNR { own[$1] = $2; next }
		    { for (f in own) if (index($0, ";" f ";")) seen[f] += $NF / 1e6 }
		    END {
			for (f in own) {
				error = 100 * (seen[f] / own[f] - 1)
				if (error * error > worst * worst)
					worst = error < 0 ? -error : error
			}
			print worst + 0
		    }' own stacks
	done | sort -g | sed -n 3p
}

target "waits differ from the program's own figures by" "$(worst_error)" 5 %
hogs=
for _ in $(seq $((2 * $(nproc)))); do
	sh -c 'while :; do :; done' &
	hogs="$hogs $!"
done
error=$(worst_error) || :
# shellcheck disable=SC2086 # several pids
kill $hogs
target "the same beside two busy processes for each CPU" "$error" 5 %

# The CPU time includes prof's, which a machine that is full must also find.
measure "$ROUNDS" run prof --run ./waiting busy \
    -- wall prof --wall --format=json --run ./waiting busy
target "--wall adds to eight busy threads under --run" \
    "100 * ($wall_ratio - 1)" 2 %

prof --wall --output=report --run ./waiting idle 3 >short 2>>errors
prof --wall --output=report --run ./waiting idle 30 >long 2>>errors
read -r short_share short_kb <short
read -r long_share long_kb <long
target "prof's share of a CPU beside 1,000 idle threads, for 3 s" \
    "100 * $short_share" 10 %
target "the same for 30 s" "100 * $long_share" 10 %
target "prof's memory after 30 s / after 3 s" "$long_kb / $short_kb" 1.05
