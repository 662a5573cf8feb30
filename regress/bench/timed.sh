# shellcheck shell=sh disable=SC2154 # measure and real.sh set variables
# The memory of a timed run whose stacks hardly ever repeat, and what keeping
# the longest calls costs.

# shellcheck source=regress/bench/real.sh
. "$HERE/real.sh"

moncc --timed -O1 -o random "$HERE/../libmon/random_calls.c"
measure 1 short ./random 3000000 -- long ./random 30000000
target "memory for 3 million timed calls in random stacks" \
    "$short_kb / 1024" 59 MB
target "ten times the calls / the same" "$long_kb / $short_kb" 1.1

# This commit's runtime kept no longest call.
RELEASE=48026b9 calls=4000000
have_release || exit 0
gcc -O2 -pthread -o plain "$HERE/calls.c" "$HERE/empty.c"
moncc --timed -O2 -pthread -o longest "$HERE/calls.c" "$HERE/empty.c"
"$release_tree/obj/bin/moncc" --timed -O2 -pthread -o before "$HERE/calls.c" \
    "$HERE/empty.c"
measure "$ROUNDS" plain ./plain $calls -- longest ./longest $calls \
    -- before ./before $calls -- longest_start ./longest 0 \
    -- before_start ./before 0
target "a timed call's cost / that without the longest call" \
    "($longest - $longest_start - $plain) / ($before - $before_start - $plain)" 1.1
