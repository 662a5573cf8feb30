# shellcheck shell=sh
# Seeded random profiles, checked against sums that awk makes by itself.
. "$TOP/regress/prof/made.sh"

# Twenty functions of 64 bytes, from 0x10000.
twenty_functions() {
	awk 'BEGIN { for (i = 0; i < 20; i++) print "global f" i, 64 }' |
	    image prog 11111111
}

# random_profile SEED: makes SEED.out, and adds its costs to the file costs.
random_profile() {
	awk -v seed="$1" "$RANDOM_NUMBERS"'BEGIN {
		print "shape", 4 + 4 * (seed > 20), int(seed / 10) % 2, "1 0x10000 0x10500"
		print "image prog 11111111 1\nthread 1 1 a\nthread 2 1 b"
		for (n = below(60); n > 0; n--) {
			f = below(20)
			calls = below(1000000) + 1
			print "arc", below(2), 1, 65536 + below(9), 1, 65544 + 64 * f, calls
			print "f" f, calls, 0 >>"costs"
		}
		for (n = 0; below(80) > 0; n++) {
			f = below(20)
			us = below(1000000) + 1
			print "pc", below(n + 1), 0, 1, 65536 + 64 * f + below(3), 1, us
			print "f" f, 0, us >>"costs"
		}
	}' | raw_profile "$1.out"
	touch costs
}

# Adds up the file costs, as rows() would print it.
expected_rows() {
	awk '{ calls[$1] += $2; us[$1] += $3 }
	END { for (f in calls) printf "%s %.0f %.6f\n", f, calls[f], us[f] / 1e6 }' \
	    costs | sed 's/0*$//; s/\.$//' | sort
}

test_what_is_written_is_read() {
	twenty_functions
	seed=1
	while [ $seed -le 39 ]; do
		rm -f costs
		random_profile $seed
		expected_rows | has_rows prog $seed.out
		seed=$((seed + 2))
	done
}

test_the_sum_of_profiles_is_the_sum_of_reports() {
	twenty_functions
	for seed in 30 31 32 33 34 35 36 37 38 39; do
		random_profile $seed
		expected_rows | has_rows prog ./*.out
		if [ -f sum ]; then
			exits 0 prof --sum=sum prog $seed.out sum
		else
			cp $seed.out sum
		fi
		expected_rows | has_rows prog sum
	done
}

# Makes the files listing, fields and costs.  Each function's time is worked out
# a byte at a time, where prof goes by buckets.
random_classic() {
	awk -v seed="$1" "$RANDOM_NUMBERS"'BEGIN {
		low = 2 * (below(5000) + 1)
		count = 0
		for (high = low; count < 1 || below(12) > 0; count++) {
			printf "%08x T f%d\n", high, count >"listing"
			calls[count] = below(100000) + 1
			slots = slots " w" (high + 2) " c" calls[count]
			for (size = 2 * (below(40) + 2); size > 0; size--)
				owner[high++ - low] = count
		}
		size = high - low
		buckets = below(size) + 1
		width = 2 * buckets > size ? 2 : size / buckets
		print "w" low, "w" high, "w" (count + 1) slots, "w0 c0" >"fields"
		for (i = 0; i < buckets; i++) {
			ticks = below(3) ? below(200) : 0
			total += ticks
			print "h" ticks >"fields"
			for (at = int(i * width); at < (i + 1) * width && at < size; at++) {
				from = at > i * width ? at : i * width
				to = at + 1 < (i + 1) * width ? at + 1 : (i + 1) * width
				time[owner[at]] += ticks * (to - from) / width
			}
		}
		for (f = 0; f < count; f++)
			printf "f%d %d %.6f\n", f, calls[f], time[f] >"costs"
		print total >"ticks"
	}'
}

test_buckets_add_up_to_the_rows_in_every_layout_slow() {
	seed=0
	while [ $seed -lt 60 ]; do
		for layout in pdp11 le32 be32 le64 be64; do
			seed=$((seed + 1))
			random_classic $seed
			# shellcheck disable=SC2046 # several fields
			pack $layout $(cat fields) >mon.out
			rows --symbols=listing --hz=1 >got
			sort costs | paste - got | awk '$1 != $4 || $2 != $5 ||
			    $3 - $6 > 0.00001 || $6 - $3 > 0.00001' >wrong
			[ ! -s wrong ] || fail "seed $seed, $layout:" "$(cat wrong)"
			equal "$(total total_seconds) $(total samples)" \
			    "$(cat ticks) $(cat ticks)" "seed $seed"
		done
	done
}

# Whatever one byte of the program becomes, prof reports or refuses.
test_a_spoiled_program_is_no_crash() {
	usual_run
	awk -v seed=1 -v size="$(wc -c <prog)" "$RANDOM_NUMBERS"'BEGIN {
		for (i = 0; i < 100; i++)
			print i % 4 ? size - 1 - below(1200) : below(400), below(256)
	}' >changes
	refused=0
	while read -r offset byte; do
		cp prog spoiled
		poke spoiled "$offset" "$byte"
		status=0
		prof spoiled >out 2>err </dev/null || status=$?
		between $status 0 1 "status with byte $offset as $byte"
		refused=$((refused + status))
	done <changes
	between $refused 1 99 "refusals"
}

# Makes mon.out, a random tree of stacks in which each function calls only later
# ones, and prints them as the folded format does.
random_stacks() {
	awk -v seed="$1" "$RANDOM_NUMBERS"'BEGIN {
		callee[0] = -1
		for (n = 1; n <= 150; n += 2) {
			do
				parent = n == 1 ? 0 : below(n)
			while (parent % 2 || callee[parent] > 15)
			f = callee[n + 1] = callee[parent] + 1 + below(4)
			path[n + 1] = (parent ? path[parent] ";" : "") "f" f
			us = below(100000) + 1
			print "pc", parent, 0, 1, 65536 + 64 * f + below(9), 1, us
			print "return", parent, 0, 1, 65546 + 64 * f + below(9), 0, 0
			print path[n + 1], us >"stacks"
		}
	}' | profile mon.out
	cat stacks
}

add_up_stacks() {
	awk '{ us[$1] += $2 } END { for (s in us) print s, us[s] }' | sort
}

test_hiding_takes_frames_out_and_cutting_loses_no_time() {
	twenty_functions
	for seed in 1 2 3 4 5; do
		random_stacks $seed | add_up_stacks >whole
		sed -E "s/(^|;)f1?[${seed}7]\>//g; s/^;//; s/^ /<hidden> /" whole |
		    add_up_stacks >expected
		exits 0 prof --format=folded --hide="f[${seed}7]" \
		    --hide="f1[${seed}7]" prog
		add_up_stacks <out >got
		same got <expected
		exits 0 prof --format=folded --top=$seed --min=$seed prog
		contains out '<other>'
		equal "$(sed 's/.* /all /' out | add_up_stacks)" \
		    "$(sed 's/.* /all /' whole | add_up_stacks)"
	done
}
