# shellcheck shell=sh source=regress/libmon/helpers.sh disable=SC2086
# Exact counts under a seeded mixture of everything: see stress.c.  STRESS_RUNS
# seeds are tried, from STRESS_SEED on.
. "$HERE/helpers.sh"

# Sets the variables below to the sums of the program's lines.
read_expected() {
	awk '{ for (i = 1; i <= NF; i++) sum[i] += $i }
	    END { print NR, sum[1], sum[2], sum[3], sum[4], sum[5], sum[6] }' \
	    out >expected
	read -r files leaf handler red sky least most <expected
}

# check FILE ...: they are all that the run left.
check() {
	read_expected
	equal $# "$files" "number of files ($*)"
	report prog "$@"
	equal "$(awk -F '[":,]+' '$2 == "name" {
		for (i = 4; i < NF; i++) if ($i == "calls") n[$3] += $(i + 1) }
	    END { print n["leaf"] + 0, n["handler"] + 0, n["red_leaf"] + 0,
		n["sky_leaf"] + 0 }' rows)" "$leaf $handler $red $sky" calls
	between "$(sum calls '"name":"victim"')" "$least" "$most" 'calls cut short'
	rm "$@"
}

# stress MODE [VARIABLE=VALUE]: every other seed has a PROFDIR.
stress() {
	mode=$1
	shift
	plugin red "$mode"
	plugin sky "$mode"
	# A thread that is cancelled during lazy binding hangs glibc's dlclose.
	build stress.c "$mode" -ldl -Wl,-z,now
	# Only Linux itself can make a raw child known.
	[ -n "$RUN" ] || [ "$SYSTEM" = posix ] || set -- "$@" STRESS_RAW=1
	[ -z "$RUN" ] || set -- "$@" STRESS_EMULATED=1
	mkdir all
	seed=${STRESS_SEED:-1}
	end=$((seed + ${STRESS_RUNS:-4}))
	while [ "$seed" -lt "$end" ]; do
		echo "seed $seed"
		if [ $((seed % 2)) -eq 0 ]; then
			run_quietly "$@" PROFDIR=all ./prog "$seed" $RUN ./prog
			check all/*
		else
			run_quietly "$@" ./prog "$seed" $RUN ./prog
			check mon.out*
		fi
		seed=$((seed + 1))
	done
}

test_sampled() { stress -p; }
test_sampled_fast() { stress -p PROFHZ=10000; }
test_timed() { stress --timed; }
