# shellcheck shell=sh source=regress/libmon/helpers.sh
# Exact counts under a seeded mixture of everything: see stress.c.  STRESS_RUNS
# seeds are tried, from STRESS_SEED on.
. "$HERE/helpers.sh"

# stress MODE [VARIABLE=VALUE]
stress() {
	mode=$1
	shift
	plugin red "$mode"
	plugin sky "$mode"
	build stress.c "$mode" -ldl
	seed=${STRESS_SEED:-1}
	end=$((seed + ${STRESS_RUNS:-4}))
	while [ "$seed" -lt "$end" ]; do
		echo "seed $seed"
		run_quietly "$@" ./prog "$seed"
		contains out '^mon\.out '
		while read -r file leaf handler red sky; do
			report prog "$file"
			called leaf "$leaf"
			called handler "$handler"
			called red_leaf "$red"
			called sky_leaf "$sky"
			rm "$file"
		done <out
		profiles ''
		seed=$((seed + 1))
	done
}

test_sampled() { stress -p; }
test_sampled_fast() { stress -p PROFHZ=10000; }
test_timed() { stress --timed; }
