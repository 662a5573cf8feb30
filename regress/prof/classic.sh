# shellcheck shell=sh
# mon.out without notes, and gmon.out.
. "$TOP/regress/prof/made.sh"

LAYOUTS='pdp11 le32 be32 le64 be64'

listing() {
	printf '%s\n' '00000100 T f' '00000110 T g' '00000120 T h' \
	    '00000140 T etext' '00000200 D data' >listing
}

test_every_layout_is_told_by_content() {
	listing
	for layout in $LAYOUTS; do
		pack "$layout" w0x100 w0x140 w4 w0x108 c70000 w0 c0 w0x128 c2 w0 c0 \
		    h60 h0 h0 h120 h0 h0 h0 h0 >mon.out
		has_rows --symbols=listing --hz=60 <<-EOF
		f 70000 1
		g 0 2
		h 2 0
		EOF
		quiet
	done
}

test_the_tick_rate_goes_by_layout() {
	listing
	for layout in pdp11:5 be32:3; do
		pack ${layout%:*} w0x100 w0x108 w1 w0x104 c1 h300 >mon.out
		equal "$(rows --symbols=listing)" "f 1 ${layout#*:}"
	done
}

test_a_tie_asks_for_the_layout() {
	printf '%s\n' '00010000 T f' '00020000 T etext' >listing
	pack le32 w0x10000 w0x20000 w0 h257 >mon.out
	refuses 'mon\.out: reads equally well .*--layout' prof --symbols=listing
	equal "$(rows --symbols=listing --layout=le32)" "f 0 2.57"
	refuses 'not a profile in the le64 layout' \
	    prof --symbols=listing --layout=le64
}

test_the_program_gives_the_layout() {
	usual_program
	fitting=0
	for layout in le32 be32 le64 be64; do
		pack $layout w0x10000 w0x10600 w1 w0x10108 c5 h0 h100 z8 >mon.out
		if prof prog >out 2>err; then
			equal "$(rows prog)" "heavy 5 1"
			fitting=$((fitting + 1)) own=$layout
		else
			contains err "another program: it is $layout"
		fi
	done
	equal $fitting 1 "layouts accepted"
	pack "$own" w0x10000 w0x10600 w1 w0x10108 c5 h100 >mon.out
	touch -t 200001010000 mon.out
	exits 0 prof prog
	contains err 'older than prog'
	pack "$own" w0x90000 w0x90600 w1 w0x90108 c5 h100 >mon.out
	refuses 'another program or build' prof prog
}

# Three buckets of 21 1/3 bytes.
test_a_bucket_is_shared_in_proportion() {
	listing
	pack le32 w0x100 w0x140 w1 w0x104 c1 h400 h200 h100 >mon.out
	has_rows --symbols=listing <<-EOF
	f 1 3
	g 0 2
	h 0 2
	EOF
	equal "$(total samples)" 700
}

test_spare_buckets_lie_outside_the_range() {
	listing
	pack le32 w0x100 w0x120 w1 w0x104 c1 z14 h100 h200 z14 h400 z2000 >mon.out
	has_rows --symbols=listing <<-EOF
	f 1 1
	g 0 2
	EOF
	equal "$(total outside_seconds) $(total total_seconds)" "4 7"
	contains err '4\.000 s .* outside'
}

test_nothing_divides_by_zero() {
	listing
	for fields in 'w0x140 w0' 'w0x140 w0 z64' 'w0x140 w1 w0x104 c1' \
	    'w0x101 w0 h5' 'w0x101 w1 w0x100 c1 h5 h5 h5' 'w0x100 w0' \
	    'w0x100 w1 w0x104 c1 h5' 'w0xffffffff w0 h5'; do
		# shellcheck disable=SC2086 # several fields
		pack le32 w0x100 $fields >mon.out
		for manner in -sz --threads --format=json --dialect=sysv \
		    --dialect=bsd --dialect=v7 '--dialect=bsd -v'; do
			# shellcheck disable=SC2086 # several words
			exits 0 prof --symbols=listing --layout=le32 $manner
			[ -s out ] || fail "no report for $fields"
			lacks out 'nan|inf'
			lacks err 'nan|inf'
		done
	done
}

test_slots_that_overran_the_histogram() {
	listing
	pack pdp11 w0x100 w0x140 w1 w0x108 c1 w0x118 c3 z10 >mon.out
	exits 0 prof --symbols=listing
	contains err 'times cannot be trusted'
	pack pdp11 w0x100 w0x140 w1 w0x108 c1 h100 h3 z12 >mon.out
	exits 0 prof --symbols=listing
	quiet
}

test_cut_classic_files() {
	listing
	for layout in $LAYOUTS; do
		pack "$layout" w0x100 w0x140 w300 w0x108 c1 z1000 >mon.out
		refuses 'cut short' prof --symbols=listing
		pack "$layout" w0x100 w0x140 w1 w0x108 c1 z15 >mon.out
		refuses 'cut short' prof --symbols=listing
	done
	pack be32 sPROF h1 h0 z8 >mon.out
	refuses Solaris prof --symbols=listing
}

test_a_classic_sum_is_classic() {
	listing
	for layout in $LAYOUTS; do
		pack "$layout" w0x100 w0x140 w1 w0x108 c0x7fffffff h300 h0 >mon.out
		prof --symbols=listing --sum=sum mon.out mon.out mon.out >expected
		exits 0 prof --symbols=listing sum
		same out <expected
		contains out ' 6442450941 '
	done
	pack be32 w0x100 w0x140 w1 w0x108 c2 h300 h0 >mon.out
	exits 0 prof --symbols=listing --sum=sum mon.out mon.out
	pack be32 w0x100 w0x140 w2 w0x108 c4 w0 c0 h600 h0 | cmp - sum
}

test_a_classic_sum_does_not_wrap() {
	listing
	pack le32 w0x100 w0x110 w1 w0x108 c1 h40000 >mon.out
	equal "$(rows --symbols=listing mon.out mon.out)" "f 2 800"
	refuses 'sum: .*too large' prof --symbols=listing --sum=sum mon.out mon.out
	pack le32 w0x100 w0x120 w1 w0x108 c1 h1 >other
	refuses 'histograms differ' prof --symbols=listing mon.out other
}

ARCS='w0x104 w0x118 w5 w0x124 w0x118 w6 w0x104 w0x128 w1'

# holds_the_gmon_data FILE: at 50 Hz.
holds_the_gmon_data() {
	has_rows --symbols=listing "$@" <<-EOF
	f 0 2
	g 11 4
	h 1 0
	EOF
	quiet
}

# shellcheck disable=SC2086 # several fields
test_bsd_gmon() {
	listing
	for layout in le32:40 be32:40 le64:48 be64:48; do
		pack ${layout%:*} w0x100 w0x140 i${layout#*:} i0x51879 i50 z12 \
		    h100 h200 h0 h0 $ARCS >gmon.out
		holds_the_gmon_data gmon.out
		head -c 60 gmon.out >part
		refuses 'cut short' prof --symbols=listing part
	done
	for layout in le32 be32; do
		pack $layout w0x100 w0x140 i20 h100 h200 h0 h0 $ARCS >gmon.out
		holds_the_gmon_data --hz=50 gmon.out
	done
}

# counts_at BASE COUNT ...: a 64-bit gmon.out with those words, and its listing.
counts_at() {
	base=$1
	shift
	printf '%016x T %s\n' $((base)) main $((base + 32)) leaf \
	    $((base + 64)) etext >listing
	pack le64 w$((base)) w$((base + 64)) i48 i0x51879 i100 z12 z8 >gmon.out
	for count; do
		pack le64 w$((base + 8)) w$((base + 36)) "w$count" >>gmon.out
	done
}

leaf_has() {
	equal "$(rows --symbols=listing "${2:-gmon.out}" | grep '^leaf')" "leaf $1 0"
}

test_mingw_pads_its_counts() {
	for base in 0x140001000 0x401000; do
		counts_at $base 0x200000007 0x280000000
		leaf_has 2147483655
		exits 0 prof --symbols=listing --sum=sum gmon.out gmon.out
		leaf_has 4294967310 sum
	done
	counts_at 0x140001000 0x7ff600000007
	leaf_has 7
}

test_bsd_counts_have_64_bits() {
	counts_at 0x401000 1 0x200000007
	leaf_has 8589934600
	counts_at 0x401000 0x200000007
	leaf_has 8589934599
}

test_gnu_gmon() {
	listing
	for layout in le32 be32 le64 be64; do
		pack $layout sgmon i1 z12 \
		    b0 w0x100 w0x110 i1 i50 sseconds z8 ss h100 \
		    b0 w0x110 w0x140 i3 i50 sseconds z8 ss h150 h0 h0 \
		    b1 w0x104 w0x118 i5 b2 i1 w0x104 w9 b1 w0x124 w0x118 i6 \
		    b0 w0x110 w0x140 i3 i50 sseconds z8 ss h50 h0 h0 \
		    b1 w0x104 w0x128 i1 >gmon.out
		holds_the_gmon_data gmon.out
		head -c $(($(wc -c <gmon.out) - 1)) gmon.out >part
		refuses 'cut short' prof --symbols=listing part
		poke gmon.out 20 7
		refuses 'damaged' prof --symbols=listing gmon.out
	done
}

test_a_gmon_sum_does_not_wrap() {
	listing
	pack be64 sgmon i1 z12 b0 w0x100 w0x110 i1 i100 z16 h60000 \
	    b1 w0x124 w0x108 i4000000000 >gmon.out
	exits 0 prof --symbols=listing --sum=sum gmon.out gmon.out gmon.out
	equal "$(rows --symbols=listing sum)" "f 12000000000 1800"
}

test_gmon_from_this_libc() {
	cat >prog.c <<-EOF
	#include "$TOP/regress/spend.h"
	static void work(void) { spin_away(whole_budget(100)); }
	static void leaf(void) {}
	int main(void) {
		for (int i = 0; i < 1234; i++)
			leaf();
		work();
		return 0;
	}
	EOF
	for link in '-fPIE -pie' '-fno-PIE -no-pie'; do
		# shellcheck disable=SC2086 # several words
		$CC -pg $link -o prog prog.c 2>/dev/null ||
		    skip "this libc has no gmon.out"
		$RUN ./prog
		rows prog gmon.out >got
		contains got '^leaf 1234 '
		equal "$(names prog gmon.out | cut -d ' ' -f 1)" work
	done
}
