# shellcheck shell=sh source=regress/windows/wine.sh
# Time goes to the code that used the CPU, and to no sleeper.
. "$HERE/wine.sh"

test_threads_and_sleepers() {
	build sampling.c -p
	play threads
	took heavy 0.45 0.7
	took light 0.13 0.27
	took '(asleep|reading|threads)' 0 0.02
	took '(Nt|Zw)(Delay|Wait|Read)[A-Za-z]*' 0 0.03
	called asleep 1
	measured "$(field total_seconds)" 0.75 1.1 'seconds in all'
	prof --threads prog.exe >by_thread
	contains by_thread 'wörker'
}

test_sleep_between_short_bursts() {
	build sampling.c -p
	play bursts
	took burst 0.2 0.5
	measured "$(self '(Nt|Zw)DelayExecution')" 0 0 'seconds asleep'
}

test_many_short_threads() {
	build sampling.c -p
	play many_threads
	called burst 400
	took burst 0.1 1.2
}

test_timed_run_shows_waits() {
	build sampling.c --timed
	play threads
	took threads 0.9 60
	called heavy 1
}

test_hook_has_its_own_row() {
	for flags in -O0 -lmon; do
		build sampling.c -p $flags
		play in_hook
		took mcount 0.05 0.45
		lacks rows '"name":"(__fentry__|mon_[a-z_]*)"'
	done
}

test_stacks() {
	for flags in '-p -O0' '-p -O2' '-O2 -fomit-frame-pointer -lmon
	    -Wl,-u,mon_start_always'; do
		# shellcheck disable=SC2086 # several flags
		build sampling.c $flags
		run_quietly PROFHZ=1000 ./prog.exe two_callers
		report --graph prog.exe
		sampled "$(arc seconds cheap varying_frame)" 0.08 0.22 cheap
		sampled "$(arc seconds costly varying_frame)" 0.3 0.55 costly
		prof --format=folded prog.exe >folded
		grep -E '(small|large)_frame' folded >deep
		contains deep ';small_frame'
		grep -Ev 'main;two_callers;(cheap|costly);varying_frame;large_frame' \
		    deep >wrong || :
		lacks wrong .
	done
}

test_wild_frame_pointer() {
	build sampling.c -p
	play wild_frames
	took lose_frame 0.2 0.4
}

test_threads_that_hold_the_locks_of_windows() {
	build sampling.c -p -lmon
	plugin plugin -p
	run_quietly PROFHZ=5000 ./prog.exe locks
	report prog.exe
	called burst 200
	called hold_locks 2
}
