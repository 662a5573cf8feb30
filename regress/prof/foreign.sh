# shellcheck shell=sh
# Files that carry no id are never misread in silence.
. "$TOP/regress/prof/made.sh"

# With MORE, a function comes first.  With SWAP, two change places.
write_program() {
	cat >prog.c <<-EOF
	volatile int s;
	#define BODY(n) { for (int i = 0; i < n; i++) s += i * n; }
	#ifdef MORE
	void more(void) BODY(9)
	#endif
	#ifndef SWAP
	void one(void) { s++; }
	#endif
	void two(void) { BODY(2) BODY(3) BODY(4) }
	#ifdef SWAP
	void one(void) { s++; }
	#endif
	int main(void) { one(); two(); return 0; }
	EOF
}

test_gmon_of_another_build() {
	write_program
	$CC -pg -o ran prog.c 2>/dev/null || skip "this libc has no gmon.out"
	$CC -pg -DMORE -o longer prog.c
	$CC -pg -DSWAP -o swapped prog.c
	$RUN ./ran
	for program in ran longer swapped; do
		nm $program >$program.nm
	done
	for symbols in ran --symbols=ran.nm; do
		exits 0 prof $symbols gmon.out
		lacks err 'another build'
	done
	for symbols in longer --symbols=longer.nm; do
		exits 0 prof $symbols gmon.out
		contains err 'gmon.out and longer.*another build'
	done
	exits 0 prof swapped gmon.out
	equal "$(grep -c 'another build.* no hook is called' err)" 1 warnings
}

test_our_own_files_fit_their_program_and_its_listing() {
	write_program
	for flag in -p --timed; do
		"$BUILD/bin/moncc" $flag -o prog prog.c
		$RUN ./prog
		nm prog >prog.nm
		exits 0 prof --symbols=prog.nm
		lacks err 'another build|static'
		prof --format=gmon prog >exported 2>/dev/null
		for symbols in prog --symbols=prog.nm; do
			exits 0 prof $symbols exported
			lacks err 'another build'
		done
		"$BUILD/bin/moncc" $flag -DMORE -o longer prog.c
		nm longer >longer.nm
		exits 0 prof --symbols=longer.nm
		contains err 'longer.nm: .*another build.*run nm'
	done
}

test_arcs_must_come_from_calls() {
	need clang ld.lld
	cat >image.s <<-EOF
	.globl main, leaf
	main: .skip 0x40
	.irp target, leaf, *%rax, *8(%rbx), *0x100(%rax)
	call \\target
	.balign 0x40, 0
	.endr
	leaf: call main
	.skip 0x20
	EOF
	clang --target=x86_64-linux -c image.s 2>/dev/null ||
	    skip "clang cannot assemble for x86_64"
	ld.lld -e main --image-base=0 -Ttext=0x10000 -o prog image.o
	for shift in 0 32; do
		arcs=$(for site in 0x10040 0x10080 0x100c0 0x10100; do
			echo b1 w$((site + shift)) w0x10145 i1
		done)
		# shellcheck disable=SC2086 # several fields
		pack le64 sgmon i1 z12 $arcs >gmon.out
		exits 0 prof prog gmon.out
		mv err err$shift
	done
	lacks err0 'another build'
	contains err32 'another build.* 4 of 4 arcs come from where there is no call'
}

# So many functions of 256 bytes from 0x1100, after start-up code.
functions() {
	awk -v count="$1" 'BEGIN {
		print "00001000 T _start\n00001020 t eprol"
		for (i = 0; i < count; i++)
			printf "%08x T f%d\n", 4352 + 256 * i, i
		printf "%08x T etext\n", 4352 + 256 * count - 6
	}' >listing
}

# judge LOW HIGH OFFSET ...: a classic profile with a count at each offset in
# the next function.
judge() {
	low=$1 high=$2 slots='' at=4352
	shift 2
	for offset; do
		slots="$slots w$((at + offset)) c1"
		at=$((at + 256))
	done
	# shellcheck disable=SC2086 # several fields
	pack le32 "w$low" "w$high" "w$#" $slots z512 >mon.out
	exits 0 prof --symbols=listing --layout=le32
	if grep -q 'another build' err; then echo other; else echo same; fi
}

test_the_range_against_etext() {
	functions 4
	while read -r verdict low high; do
		equal "$(judge "$low" "$high" 8)" "$verdict" "$low to $high"
	done <<-EOF
	same 0x1000 0x14fa
	same 0x1020 0x14fc
	same 0x1020 0x1500
	other 0x1000 0x14d4
	other 0x1020 0x1534
	same 0x1020 0x1300
	same 0x1100 0x1234
	same 0x1000 2000000
	same 0x1000 0x7fffffff
	EOF
}

test_counts_that_are_at_no_hook() {
	functions 4
	equal "$(judge 0x1100 0x1500 8 12 90 0)" same
	equal "$(judge 0x1100 0x1400 200 12 110 130)" other
	# Where etext agrees, a few long prologues prove nothing.
	equal "$(judge 0x1000 0x14fa 200 12 110 130)" same
	functions 16
	# shellcheck disable=SC2046 # several words
	equal "$(judge 0x1000 0x20fa $(seq 60 10 210))" other
}

# gmon UNIT BUCKETS ...: a debugger's, for 64 KiB from 0x10000, without arcs.
gmon() {
	unit=$1
	shift
	pack "$layout" sgmon i1 z12 b0 w0x10000 w0x20000 "i$#" i1 "s$unit" \
	    "z$((16 - ${#unit}))" "$@" >gmon.out
}

layout_of_prog() {
	# shellcheck disable=SC2046 # two numbers
	set -- $(od -An -j4 -N2 -tu1 prog)
	layout=le$(($1 * 32))
	[ "$2" = 1 ] || layout=be${layout#le}
}

test_a_coarse_bucket_is_shared_among_code() {
	image prog 11111111 <<-EOF
	global small 100
	gap 12
	global large 300
	gap 100
	global last 500
	EOF
	layout_of_prog
	gmon seconds h1000 h0 h0 h7
	has_rows prog gmon.out <<-EOF
	<no-symbol> 0 107
	large 0 300
	last 0 500
	small 0 100
	EOF
	contains err 'gmon.out: .*a bucket covers 16384 bytes'
	contains err 'holds no call counts'
	lacks err ' -p|another build|not seconds'
	printf '%s\n' '00010000 T f' '00010100 T g' '00010400 T etext' >listing
	gmon seconds h1000
	has_rows --symbols=listing gmon.out <<-EOF
	f 0 250
	g 0 750
	EOF
}

test_the_unit_is_shown() {
	usual_program
	layout_of_prog
	for unit in 'Seconds  ' sec ''; do
		gmon "$unit" h100
		exits 0 prof prog gmon.out
		lacks err 'not seconds'
	done
	mv gmon.out seconds.out
	gmon cycles h100
	exits 0 prof --sum=sum prog gmon.out gmon.out
	contains err 'counts cycles, not seconds'
	exits 0 prof prog sum
	contains err 'counts cycles, not seconds'
	contains out '^ %Time +Units +Cumul\. +#Calls +per 1000  Name$'
	exits 0 prof --format=json prog sum
	equal "$(total unit) $(total total_seconds)" '"cycles" 200'
	refuses 'histograms differ' prof prog gmon.out seconds.out
}

test_other_kinds_of_file_are_named() {
	functions 1
	while read -r kind fields; do
		# shellcheck disable=SC2086 # several fields
		pack $fields z64 >file
		refuses "file: .*$kind" prof --symbols=listing file
		lacks err 'damaged|cut short'
	done <<-EOF
	Mac.OS.X le64 i0xbeefbabf i1 i56
	Mac.OS.X be32 i0xbeefbabe i1 i44
	AIX be32 i32 i1 i16 z32 w0x10000128 w0x10000168 i16
	AIX be32 i8 i2 i6 z8 w0x10000128 w0x10000130 i2 w0xd0000000 w0xd0000010 i4
	sprof le64 sgmon i0x1ffff
	perf le64 sPERFILE2
	gperftools le64 w0 w3 w0 w10000
	EOF
}

# Two hooks seem to be in one function, but not because of -flto.
test_another_build_draws_no_advice_about_lto() {
	functions 4
	pack le32 w4096 w6100 w2 w4360 c1 w4400 c5 z512 >mon.out
	exits 0 prof --symbols=listing --layout=le32
	contains err 'another build'
	lacks err 'flto'
	pack le32 w4096 w5376 w2 w4360 c1 w4400 c5 z512 >mon.out
	exits 0 prof --symbols=listing --layout=le32
	contains err '5 calls are not shown.*flto'
}
