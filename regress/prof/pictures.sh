# shellcheck shell=sh source=regress/prof/made.sh
# Made-up runs for the tests of the two flame graphs, svg and html.
. "$TOP/regress/prof/made.sh"

# shellcheck disable=SC2034 # the cases compare with it
ODD_NAME='</script><!--"<b>&amp;\n'"'"

# Like the usual program, with a line for each 16 bytes.  The functions begin at
# lines 1, 101 and 117 of prog.c and at line 1 of util.h.  $1 renames heavy.
pictured_program() {
	awk -v heavy="${1:-heavy}" 'function code(name, file, line) {
		printf ".globl %s\n.type %s, %%function\n%s:\n", name, name, name
		for (i = 0; i < 16; i++)
			printf ".loc %d %d\nnop\n.balign 16\n", file, line + i
		printf ".size %s, 256\n", name
	}
	BEGIN {
		print ".section .note.GNU-stack,\"\",%progbits\n.text"
		print ".file 1 \"prog.c\"\n.file 2 \"util.h\""
		code("main", 1, 1)
		code(heavy, 1, 101)
		code("worker", 1, 117)
		code("light", 2, 1)
	}' >image.s
	[ -f prog.c ] || awk 'BEGIN {
		for (i = 1; i <= 300; i++) print "\tstatement" i ";" }' >prog.c
	[ -f util.h ] || head -n 4 prog.c >util.h
	link_image prog 11111111 image.s
}

# pictured_run FILE HEAVY LIGHT: 100 samples a second, in two threads.
#
#	prog	main > heavy (HEAVY s) > light (LIGHT s) > the hook (1 s)
#	pool	worker (1 s) > light (1 s)
#
# and 2.5 s are unsampled.
pictured_run() {
	profile "$1" <<-EOF
	thread 101 1 pool
	fact unsampled_ns 2500000000
	arc 0 0 0 1 0x10008 1
	arc 0 1 0x10020 1 0x10108 3
	arc 0 1 0x10130 1 0x10308 ${3}000000000
	arc 1 0 0 1 0x10208 1
	arc 1 1 0x10220 1 0x10308 7
	return 0 0 1 0x10020 0 0
	pc 1 0 1 0x10110 ${2}00 ${2}000000
	return 1 0 1 0x10130 0 0
	pc 3 0 1 0x10320 ${3}00 ${3}000000
	return 3 0 1 0x10308 0 0
	hook 5 0 0 0 100 1000000
	pc 0 1 1 0x10240 100 1000000
	return 0 1 1 0x10220 0 0
	pc 8 1 1 0x10310 100 1000000
	EOF
}

pictured() {
	pictured_program
	pictured_run mon.out 4 3
}

# In base.mon heavy took 1 s and light 6 s, and main called light too, for 1 s.
pictured_change() {
	pictured
	pictured_run old.mon 1 6
	profile gone.mon <<-EOF
	arc 0 1 0x10040 1 0x10308 5
	return 0 0 1 0x10040 0 0
	pc 1 0 1 0x10310 100 1000000
	EOF
	exits 0 prof --sum=base.mon prog old.mon gone.mon
}

# The same run, with markup and bad bytes in heavy's name and in its source.
pictured_oddly() {
	room=room_for_a_name_that_is_very_odd
	{
		awk 'BEGIN { while (++line < 102) printf "\r\n" }'
		printf '\t</script><img src=x> "\\" caf\303\251 \351\000\033\r\n'
	} >prog.c
	pictured_program $room
	pictured_run mon.out 4 3
	grep -abo $room prog | while IFS=: read -r at _; do
		printf '%s\351\001\0' "$ODD_NAME" |
		    dd of=prog bs=1 seek="$at" conv=notrunc 2>/dev/null
	done
}

# A C++ program and its C library.  $1 renames the last function.
#
#	prog	10000 main           10100 app::score    10200 app::score_all
#		10300 std::sort<app::score>              10400 app::less
#		10500 app::load      10600 Reader::...   10700 Writer::...
#		10800 core::mix, which is not Rust's
#	libc	10000 malloc         10100 _int_malloc   10200 (no symbol)
library_program() {
	image prog 11111111 <<-EOF
	global main 256
	global _ZN3app5scoreEv 256
	global _ZN3app9score_allEv 256
	global _ZSt4sortIN3app5scoreEEvT_ 256
	global _ZN3app4lessEv 256
	global _ZN3app4loadEv 256
	global _ZN6Reader46process_the_very_next_record_of_the_whole_fileEv 256
	global _ZN6Writer46process_the_very_next_record_of_the_whole_fileEv 256
	global ${1:-_ZN4core3mixEv} 256
	EOF
	image libc.so 22222222 <<-EOF
	global malloc 256
	global _int_malloc 256
	gap 256
	EOF
}

# library_run FILE: 20 s in which no call was counted, and any lines on standard
# input.
#
#	main > score_all (2 s) > score (1 s) > malloc (1 s)
#	                       > std::sort (2 s) > less (1 s)
#	                                         > malloc (2 s)
#	     > load > malloc > _int_malloc (4 s)
#	            > libc's unnamed code (2 s)
#	     > Reader's (2 s), Writer's (2 s) and mix (1 s)
library_run() {
	{
		cat <<-EOF
		image $PWD/libc.so 22222222 0
		return 0 0 1 0x10020 0 0
		pc 1 0 1 0x10210 200 2000000
		return 1 0 1 0x10220 0 0
		pc 3 0 1 0x10110 100 1000000
		return 3 0 1 0x10120 0 0
		pc 5 0 2 0x10010 100 1000000
		pc 3 0 1 0x10310 200 2000000
		return 3 0 1 0x10320 0 0
		pc 8 0 1 0x10410 100 1000000
		pc 8 0 2 0x10010 200 2000000
		return 1 0 1 0x10520 0 0
		return 11 0 2 0x10020 0 0
		pc 12 0 2 0x10110 400 4000000
		pc 11 0 2 0x10210 200 2000000
		pc 1 0 1 0x10610 200 2000000
		pc 1 0 1 0x10710 200 2000000
		pc 1 0 1 0x10810 100 1000000
		EOF
		cat
	} | profile "$1"
}

waiting_program() {
	pictured_program
	image libc.so 22222222 <<-EOF
	global read 256
	global pause 256
	EOF
}

# waiting_run FILE READ HEAVY: a watched run, and any lines on standard input.
#
#	prog	main > heavy, line 102 (HEAVY s running, 1 s queued)
#		       heavy, line 104 > read (1 s running, READ s blocked)
#		       heavy, line 106 > light > read (2 s blocked)
#	pool	worker > pause (6 s blocked)
#	spare	three threads that never woke, in worker > pause
waiting_run() {
	{
		cat <<-EOF
		image $PWD/libc.so 22222222 0
		thread 101 1 pool
		thread 0 3 spare
		idle
		arc 0 1 0x10020 1 0x10108 3
		return 0 0 1 0x10020 0 0
		pc 1 0 1 0x10110 ${3}00 ${3}000000
		waits 0 1000000
		return 1 0 1 0x10140 0 0
		pc 3 0 2 0x10010 100 1000000
		waits ${2}000000 0
		return 1 0 1 0x10160 0 0
		return 5 0 1 0x10320 0 0
		pc 6 0 2 0x10010 0 0
		waits 2000000 0
		return 0 1 1 0x10220 0 0
		pc 8 1 2 0x10110 0 0
		waits 6000000 0
		return 0 2 1 0x10240 0 0
		pc 10 2 2 0x10110 0 0
		waits 30000000 0
		EOF
		cat
	} | profile "$1"
}

# job_process FILE PID: has one thread, and the lines on standard input.
job_process() {
	{
		echo "shape 8 0 1 0x10000 0x10600 image $PWD/prog 11111111 1"
		echo "thread $2 1 prog fact pid $2 fact started $2 fact job 7"
		cat
	} | raw_profile "$1"
}

# pictured_job HEAVY: three watched processes.
#
#	10	main (1 s running, 20 s blocked)
#	11	main > heavy (HEAVY s), and in thread 21 worker > light (1 s)
#	12	main > heavy (2 s)
pictured_job() {
	pictured_program
	job_process mon.out 10 <<-EOF
	pc 0 0 1 0x10010 100 1000000
	waits 20000000 0
	EOF
	job_process mon.out.11 11 <<-EOF
	thread 21 1 pool
	arc 0 1 0x10020 1 0x10108 3
	arc 1 1 0x10220 1 0x10308 7
	return 0 0 1 0x10020 0 0
	pc 1 0 1 0x10110 ${1}00 ${1}000000
	return 0 1 1 0x10220 0 0
	pc 3 1 1 0x10310 100 1000000
	waits 0 0
	EOF
	job_process mon.out.12 12 <<-EOF
	arc 0 1 0x10020 1 0x10108 50
	return 0 0 1 0x10020 0 0
	pc 1 0 1 0x10110 200 2000000
	waits 0 0
	EOF
}

# many_functions COUNT: each has time of its own, and function N has N + 1 calls.
# main calls every hundredth, which calls the 99 that follow it.
many_functions() {
	awk -v count="$1" 'BEGIN {
		print "global main 16"
		for (n = 0; n < count; n++) print "static function" n, 16
	}' | image prog 11111111
	awk -v count="$1" -v prog="$PWD/prog" 'BEGIN {
		print "shape 8 0 1 65536", 65552 + 16 * count
		print "image", prog, "11111111 1\nthread 100 1 prog"
		print "return 0 0 1 65544 0 0"
		for (n = 0; n < count; n++) {
			at = 65560 + 16 * n
			if (n % 100 == 0) {
				print "arc 0 1 65544 1", at, n + 1
				site = at
				parent = n + 2
				print "return 1 0 1", at, 1, 1000
			} else {
				print "arc 0 1", site, 1, at, n + 1
				samples = 1 + int(count / (10 * n))
				print "pc", parent, "0 1", at, samples, 1000 * samples
			}
		}
	}' | raw_profile mon.out
}
