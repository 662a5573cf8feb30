# shellcheck shell=sh source=regress/libmon/helpers.sh
# Exact counts under a seeded mixture of everything: see stress.c.  STRESS_RUNS
# seeds are tried, from STRESS_SEED on.
. "$HERE/helpers.sh"

# Makes lines like the program's own from a series of reports.
tabulate() {
	awk -F '[":, ]+' '
	    function finish() {
		if (file != "")
			print file, calls["leaf"] + 0, calls["handler"] + 0,
			    calls["red_leaf"] + 0, calls["sky_leaf"] + 0
		split("", calls)
	    }
	    $1 == "file" { finish(); file = $2 }
	    $3 == "name" && $7 == "calls" { calls[$4] += $8 }
	    END { finish() }'
}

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
		while read -r file _; do
			echo "file $file"
			prof --format=json prog "$file" 2>advice
		done <out | tabulate >counted
		diff out counted
		cut -d ' ' -f 1 out | xargs rm
		profiles ''
		seed=$((seed + 1))
	done
}

test_sampled() { stress -p; }
test_sampled_fast() { stress -p PROFHZ=10000; }
test_timed() { stress --timed; }
