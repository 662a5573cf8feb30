# shellcheck shell=sh source=regress/libmon/helpers.sh disable=SC2086
# libmon/sample on made-up clock readings, where every answer is exact.
. "$HERE/helpers.sh"

with_sampler() {
	once "$1" plain_cc -O1 -I"$TOP/libmon" -o "$1" "$HERE/$1.c" \
	    "$BUILD"/libmon/sample/*.o
}

# decides: its input is for readings.c, with each answer after a bar.
decides() {
	with_sampler readings
	cat >table
	sed -n 's/.*| *//p' table >expected
	sed 's/|.*//' table | $RUN ./readings >decided
	diff expected decided
}

# simulate ARGUMENT ...: see simulate.c.  "phase N" is then the Nth figure.
simulate() {
	with_sampler simulate
	$RUN ./simulate "$@" >charged
	score=$(awk '{ print $NF }' charged)
}

phase() {
	cut -d ' ' -f "$1" charged
}

test_a_tick_weighs_what_the_clock_has_gained() {
	decides <<-EOF
	begin 10000 4000 0 500
	tick 3000 3500 4000 4000 | 3000
	tick 15000 15500 16000 16000 | 12000
	tick 15001 15500 16000 16000 | -
	tick 99000 95500 96000 20000 | 80000
	EOF
}

test_time_behind_a_mask_goes_to_no_sample() {
	decides <<-EOF
	begin 10000 4000 0 500
	held
	tick 20000 20500 20000 20000 | 20000
	held
	tick 50000 50500 48000 48000 | 10000
	handled
	tick 60000 60500 60000 60000 | - masked=10000
	tick 70000 70500 68000 68000 | 10000
	EOF
}

test_ticks_in_user_mode_that_brought_no_signal_show_a_mask() {
	decides <<-EOF
	begin 10000 4000 0 500
	tick 30000 30500 32000 32000 | 30000
	tick 130000 130500 132000 132000 | 10000 masked=100000
	tick 230000 230500 232000 172000 | 100000
	tick 240000 240500 332000 272000 | 10000
	EOF
	decides <<-EOF
	begin 4000 4000 0 100
	open 0 100
	event 100000 100100 100000 100000 | 4000 timer=4154 masked=100000
	tick 100010 100110 100000 100000 | -
	EOF
}

test_a_clock_that_was_not_read_at_first_gives_one_period() {
	decides <<-EOF
	begin 10000 4000
	tick 900000 700000 700000 700000 | 10000
	tick 990000 790000 790000 700000 | 90000
	EOF
}

test_an_event_puts_the_timer_off_until_it_has_missed_a_period() {
	decides <<-EOF
	begin 4000 4000 0 100
	open 0 100
	event 4054 4154 4000 4000 | 4054 timer=4154
	event 8108 8208 8000 4000 | 4054 timer=4154
	tick 13000 13100 12000 8000 | -
	event 16216 16316 16000 12000 | 4000
	tick 17000 17100 20000 16000 | -
	tick 19000 19100 24000 16000 | 4108
	event 20270 20370 24000 16000 | 4054 timer=4154
	EOF
}

test_a_long_system_call_is_charged_as_it_returns() {
	decides <<-EOF
	begin 4000 4000 0 100
	open 0 100
	event 4054 4154 4000 4000 | 4054 timer=4154
	tick 55000 55100 52000 4000 | 48000
	event 56756 56856 56000 8000 | 4702 timer=4154
	EOF
}

test_a_stall_beside_an_event_goes_to_no_sample() {
	decides <<-EOF
	begin 4000 4000 0 100
	open 0 100
	event 100000 100100 4000 4000 | 4000
	tick 101000 101100 8000 8000 | -
	tick 103000 103100 12000 8000 | 4000
	event 104054 104154 12000 8000 | 4054 timer=4154
	EOF
}

test_the_tick_is_not_awaited_for_ever() {
	awk 'BEGIN {
		print "begin 4000 4000 0 100\nopen 0 100"
		print "event 100000 100100 | 4000"
		for (i = 1; i <= 251; i++)
			print "event", 100000 + 4000 * i, 100100 + 4000 * i,
			    "| 4000" (i >= 250 ? " timer=4154" : "")
	}' | decides
}

test_a_restless_thread_loses_its_event_until_it_is_calm() {
	decides <<-EOF
	begin 4000 4000 0 1000
	open 0 1000
	event 1 6000 4000 4000 | 5000 timer=4154
	event 2 11000 8000 8000 | 5000 timer=4154
	event 3 16000 16000 16000 60 38 | 5000 timer=4154
	event 4 21000 20000 20000 | 5000 timer=4154
	event 5 26000 24000 24000 | 5000 timer=4154
	event 6 31000 32000 32000 120 77 | 5000 close timer=4000
	tick 7 41000 40000 40000 120 101 | 10000
	tick 8 51000 52000 52000 120 124 | 10000 open timer=4154
	EOF
}

test_a_fast_rate_keeps_its_event_and_rests_between_samples() {
	decides <<-EOF
	begin 100 4000 0 1000
	open 0 1000
	event 1000 1101 | 101
	event 1024 1120 | -
	event 1025 1202 0 0 9999 9999 | 101
	tick 1026 1500 4000 0 | 200
	EOF
}

test_a_long_walk_is_followed_by_nine_times_its_length() {
	decides <<-EOF
	begin 10000 4000 0 1000
	tick 1 11000 12000 12000 | 10000
	walked 14000
	tick 2 24000 24000 24000 | -
	tick 3 40999 40000 40000 | -
	tick 4 41000 40000 40000 | 27000
	EOF
}

test_a_remainder_is_bounded() {
	decides <<-EOF
	begin 4000 10000 0 50
	end 2050 300 | 2300
	end 90050 300 | 10300
	end 2050 99000 | 100000
	EOF
}

test_missed_ticks_score_beyond_chance_and_only_at_switches() {
	decides <<-EOF
	begin 8000 4000 0 1000 1000 1000
	tick 1 33000 1000 1000 0 50 | 32000
	tick 2 41000 5000 5000 0 51 | 8000 score=8000
	tick 3 61000 9000 9000 0 52 | 20000 score=8000
	tick 4 71000 13000 13000 2 52 | 10000 score=6000
	tick 5 91000 17000 17000 2 52 | 20000
	EOF
}

# wakings LOOP ON-TIME: of 32, so many fall on the same tick of the loop.
wakings() {
	awk -v loop="$1" -v punctual="$2" 'BEGIN {
		print "begin 8000 4000 0 1000 1000 1000"
		for (i = 1; i <= 32; i++)
			print "tick", 4000 * (i * loop + (i > punctual ? i : 0)),
			    1000 + 8000 * i, 1000 + 8000 * i, 0, i, "| 8000" \
			    (i == 32 && punctual >= 24 ? " score=248000" : "")
	}' | decides
}

test_24_of_32_wakings_on_one_tick_are_in_step() {
	wakings 47 32
	wakings 47 24
	wakings 47 23
}

test_looks_follow_a_coarse_clock() {
	decides <<-EOF
	watch 1000 50000 50000 40000
	user 5000 50000 50000 40000 | 4000
	wait 9000 50000 50000 40000 | 0
	user 29000 50000 50000 40000 | 11625
	user 33000 50000 50000 40000 | 0
	call 37000 81250 81250 55625 | 15625
	call 41000 81250 81250 55625 | 0
	user 42000 112500 112500 86875 | 31250
	user 142000 112500 112500 86875 | 15625
	user 142001 112500 112500 86875 | rests
	EOF
}

test_user_code_gets_one_signal_a_period() {
	simulate event 250 1 u2000000
	equal "$(cat charged)" '1999 494 0'
}

# The loop never sleeps, so no clock tells it from any other.
test_a_loop_that_spins_in_step_is_sampled_fairly_by_the_event() {
	simulate tick 250 600 u1000 u2000 u1000
	equal "$(phase 1-3)" '0 0 2399' 'by the tick'
	simulate event 250 600 u1000 u2000 u1000
	between "$(phase 1)" 570 630
	between "$(phase 2)" 1140 1260
}

test_a_loop_that_wakes_in_step_is_sampled_fairly_or_noticed() {
	loop='s2800 u800 u800 u800 s2800'
	simulate event 250 1000 $loop
	for third in 2 3 4; do
		between "$(phase $third)" 760 840
	done
	equal "$score" 0
	simulate tick 250 1000 $loop
	equal "$(phase 2) $(phase 4)" '0 0'
	between "$score" 2000 2400
	simulate tick 250 1000 s4330 u800 u800 u800 s2800
	equal "$score" 0 'score of a loop that is out of step'
}

test_code_that_dodges_the_tick_is_noticed() {
	simulate tick 250 100 p500 u3000 p1000 u3000 p500 u8000
	equal "$(phase 2) $(phase 4)" '0 0'
	between "$score" 1000 1200
}

test_system_time_stays_with_its_code() {
	for hz in 250 1000 4000; do
		simulate event $hz 20 k150000 u50000
		between "$(phase 1)" 2900 3020 "long calls at $hz Hz"
		between "$(phase 2)" 980 1080 "user code at $hz Hz"
		simulate event $hz 10000 k70 u640
		between "$(phase 1)" 630 770 "short calls at $hz Hz"
		between "$(phase 2)" 6300 6500 "user code at $hz Hz"
	done
}

# A rival holds the CPU at each tick, and then leaves the last call alone.
test_system_time_that_is_hidden_from_the_tick_is_not_moved() {
	hidden='p500 k3000 p500'
	simulate event 1000 1 $hidden $hidden $hidden $hidden u100 k5000
	between "$(phase 14)" 4 17
}

test_no_time_is_charged_twice_or_to_a_sleeper() {
	awk 'BEGIN {
		for (seed = 20; trial++ < 40;) {
			line = (trial % 2 ? "event " : "tick ") \
			    (trial % 3 ? 250 : 100 * trial) " 20"
			for (i = 0; i < 8; i++) {
				seed = seed * 16807 % 2147483647
				line = line " " substr("uuksp", 1 + seed % 5, 1) \
				    10 * (1 + int(seed / 5) % (seed % 2 ? 30 : 1500))
			}
			print line
		}
	}' >trials
	with_sampler simulate
	while read -r trial; do
		$RUN ./simulate $trial
	done <trials >results
	paste -d ' ' trials results | awk '{
		cpu = charged = 0
		for (i = 4; i < 12; i++) {
			runs = $i ~ /^[uk]/
			cpu += runs * $3 * substr($i, 2) / 1000
			charged += $(i + 8)
			if (!runs && $(i + 8) > 0)
				print
		}
		if (charged > cpu || ($1 == "tick" && charged < cpu - 30))
			print
	}' >wrong
	equal "$(grep -c '' results) $(cat wrong)" '40 '
}
