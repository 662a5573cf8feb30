# shellcheck shell=sh
# How --wall divides a thread's time among its waits, on made-up readings.

# gives LINE: what ledger.c prints for the readings on standard input.
gives() {
	# shellcheck disable=SC2086 # CC may hold several words
	once ledger $CC -I"$TOP/prof" -I"$TOP/libmon" -o ledger "$HERE/ledger.c" \
	    "$TOP/prof/waits/ledger.c" "$TOP/prof/base/table.c" \
	    "$TOP/prof/base/memory.c" "$TOP/libmon/format/support.c" -lm </dev/null
	equal "$($RUN ./ledger)" "$1"
}

test_a_wait_gets_what_the_kernel_leaves() {
	gives '1 14000 0, queue 0, stayed 0 1' <<-EOF
	blocked 4000 1000 0 1 1
	blocked 8000 1000 0 1 1
	blocked 12000 1000 0 1 1
	running 16000 2000 0 2 0
	EOF
}

# prof got the CPU only once the thread had blocked, after 90 ms of work.
test_a_late_look_makes_no_long_wait() {
	gives '1 1000 0, queue 9000, stayed 1 1' <<-EOF
	blocked 100000 90000 9000 3 1
	EOF
}

test_waits_share_the_time_between_them() {
	gives '1 8000 0, 2 8000 0, queue 0, stayed 0 0' <<-EOF
	running 0 0 0 0 0
	blocked 0 0 0 1 1
	blocked 6000 0 0 1 1
	blocked 10000 0 0 2 2
	blocked 16000 0 0 2 2
	EOF
}

# A host took 50 ms while the thread ran.  Three looks' worth is all that
# sampling could have missed of the one wait.
test_stolen_time_is_no_wait() {
	awk 'BEGIN {
		for (n = 1; n <= 100; n++) print "running", 1000 * n, 500 * n, 0, n, 0
		print "blocked 101000 50000 0 101 1"
	}' | gives '1 3500 0, queue 0, stayed 1 1'
}

test_the_queue_after_a_wait_is_that_waits() {
	gives '1 10000 10000, queue 1000, stayed 0 1' <<-EOF
	blocked 0 0 0 1 1
	blocked 8000 0 0 1 1
	woken 12000 0 0 1 1
	woken 16000 0 0 1 1
	running 20000 0 10000 2 0
	running 24000 3000 11000 3 0
	EOF
}

test_a_thread_that_goes_was_blocked_half_the_time_since() {
	gives '1 12000 0, queue 0, stayed 1 1' <<-EOF
	blocked 0 0 0 1 1
	blocked 10000 0 0 1 1
	gone 14000
	EOF
}

test_a_thread_that_woke_long_before_its_end_was_not_idle() {
	gives '1 900000 0, queue 0, stayed 0 0' <<-EOF
	blocked 0 0 0 1 1
	blocked 900000 0 0 1 1
	running 900000 0 0 2 0
	running 1100000 200000 0 2 0
	EOF
}
