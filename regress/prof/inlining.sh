# shellcheck shell=sh source=regress/prof/made.sh
# Inlined functions.  The program is compiled, and its profile is made up.
. "$HERE/made.sh"

# at LABEL: the address one byte past it, so also good as a return address.
at() {
	printf '%d' $((0x$(awk -v name="$1" '$3 == name { print $1 }' labels) + 1))
}

# inner is inlined into outer, and that into main; work is called from outer.
# twin is inlined into main and also called.
inlined_program() {
	cat >inner.h <<-'EOF'
	#define HERE(label) __asm__ volatile("nop; " #label "%=: nop; nop" ::: "memory")
	#define INLINE static inline __attribute__((always_inline))
	INLINE void inner(void) {
		HERE(in_inner);
	}
	EOF
	cat >prog.c <<-'EOF'
	#include "inner.h"
	INLINE void outer(void) {
		HERE(in_outer);
		inner();
	}
	INLINE void twin(void) {
		HERE(in_twin);
	}
	void (*pointer)(void) = twin;
	void work(void) {
		HERE(in_work);
	}
	int main(void) {
		HERE(in_main);
		outer();
		twin();
		return 0;
	}
	EOF
	$CC -O -g -nostdlib -shared -fPIC -Wl,--build-id=0x11111111 -o prog prog.c
	nm -n prog | awk '$3 ~ /^(main|twin|work)$/ { holder = $3 }
	    sub(/[0-9]+$/, "", $3) && holder == "twin" { $3 = "in_real_twin" }
	    { print }' >labels
}

inlined_run() {
	inlined_program
	profile mon.out <<-EOF
	arc 0 1 $(at in_outer) 1 $(at in_work) 5
	arc 0 1 $(at in_main) 1 $(at in_real_twin) 7
	pc 0 0 1 $(at in_inner) 800 8000000
	pc 0 0 1 $(at in_outer) 400 4000000
	pc 0 0 1 $(at in_twin) 200 2000000
	pc 0 0 1 $(at in_main) 100 1000000
	${1-return 0 0 1 $(at in_outer) 0 0}
	pc ${2-5} 0 1 $(at in_work) 500 5000000
	EOF
}

test_rows() {
	inlined_run
	exits 0 prof --inline prog
	same out <<-EOF
	 %Time Seconds Cumsecs  #Calls   msec/call  Name  (* omits inlined calls)
	  40.0    8.00    8.00                      inner (inlined)
	  25.0    5.00   13.00       5   1000.      work
	  20.0    4.00   17.00                      outer (inlined)
	  10.0    2.00   19.00                      twin (inlined)
	   5.0    1.00   20.00                      main
	   0.0    0.00   20.00       7*     0.      twin
	EOF
	quiet
	exits 0 prof --inline --format=json prog
	has_table functions name inlined partial_calls <<-EOF
	inner true false
	main false false
	outer true false
	twin false true
	twin true false
	work false false
	EOF
	exits 0 prof --inline --format=csv prog
	contains out '^name,.*,inlined,partial_calls$'
	contains out '^"inner",.*,true,false$'
	has_rows prog <<-EOF
	main 0 15
	twin 7 0
	work 5 5
	EOF
	lacks out inlined
}

check_graph() {
	exits 0 prof --inline --graph --format=json prog
	table arcs caller callee callee_inlined calls seconds | grep -v '^<' >got
	same got <<-EOF
	main outer true 0 17
	main twin false 7 0
	main twin true 0 2
	outer inner true 0 8
	outer work false 5 5
	EOF
	exits 0 prof --inline --format=folded prog
	sort out >got
	same got <<-EOF
	main 1000000
	main;outer (inlined) 4000000
	main;outer (inlined);inner (inlined) 8000000
	main;outer (inlined);work 5000000
	main;twin (inlined) 2000000
	EOF
}

test_graph_and_stacks() {
	inlined_run
	check_graph
	exits 0 prof --inline --graph prog
	contains out '^\[2\] +85\.0 +17\.00 +4\.00 +13\.00 +outer \(inlined\) \[2\]$'
	contains out ' 7\* +twin \['
	for format in dot callgrind; do
		exits 0 prof --inline --format=$format prog
		contains out 'inner \(inlined\)'
	done
	exits 0 prof --format=svg prog
	contains out 'inner \(inlined\)'
}

test_estimated_graph_and_stacks() {
	inlined_run '' 0
	check_graph
	contains err 'inclusive times are estimated'
}

test_the_calling_line_has_all_that_was_inlined() {
	inlined_run
	exits 0 prof --annotate prog
	contains out 'prog\.c: 20\.000 s, 100\.0%$'
	contains out '^  60\.0 +12\.00 +15  outer\(\);'
	contains out '^  40\.0 +8\.00 +4  inner\(\);'
	contains out '^  40\.0 +8\.00 +4  HERE\(in_inner'
	contains out ' 7\* +[67]  '
	exits 0 prof --annotate --top=1 prog
	equal "$(awk '/;$/ { print $NF }' out | xargs)" \
	    'HERE(in_main); outer(); twin(); 0;'
	exits 0 prof --lines --inline --top=2 -h prog
	sed 's/.*  //' out >got
	same got <<-EOF
	inner (inlined) at inner.h:4
	work at prog.c:11
	EOF
}

test_hiding_inlined_functions() {
	for has_stacks in true false; do
		if $has_stacks; then inlined_run; else inlined_run '' 0; fi
		exits 0 prof --inline --hide=outer --hide=twin --format=folded prog
		sort out >got
		same got <<-EOF
		main 7000000
		main;inner (inlined) 8000000
		main;work 5000000
		EOF
	done
}

test_other_tools_see_inlining_and_partial_counts() {
	need go callgrind_annotate
	inlined_run
	exits 0 prof --format=pprof --output=exported prog
	HOME=$PWD go tool pprof -top exported >got
	contains got '^ +4s .* 17s .* outer \(inline\)$'
	HOME=$PWD go tool pprof -top -sample_index=calls -tagfocus=count=partial \
	    exported >got
	contains got '^ +7 .* twin$'
	lacks got work
	exits 0 prof --inline --format=callgrind --output=exported prog
	callgrind_annotate --inclusive=yes --auto=no exported >got
	contains got '^Partial count, without inlined calls: twin$'
	contains got '^17,000,000,000 .*outer \(inlined\)'
}

test_without_debug_information_the_cure_is_named() {
	usual_run
	exits 0 prof --inline prog
	contains err 'such as heavy; add -g'
	exits 0 prof --format=svg prog
	lacks err 'add -g'
}
