# shellcheck shell=sh
# gdb sees a profiled program as it sees the plain one.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

# session PROGRAM: each stop's function and arguments.  gdb's own count of hits
# would grow with any signal that comes as it steps off a breakpoint.
session() {
	printf '%s\n' 'break walk.c:12' run step 'bt 1' step step 'bt 1' delete \
	    'break span' "$(yes continue | head -n 31)" >commands
	gdb -nx -q -batch -x commands "$1" 2>&1 |
	    sed -nE 's/.*(exited normally).*/\1/p; s/[a-z]+@entry=//g
		s/^(#0|Breakpoint 2,) +(0x[0-9a-f]+ in )?(.*) at .*/\3/p'
}

check_debugging() {
	need "$1" gdb
	cat >walk.c <<-'EOF'
	volatile int sink, step = 1; int getpid(void);
	__attribute__((noinline)) int span(int low, int high)
	{
		sink = low;
		sink = high;
		sink = high - low;
		return sink;
	}
	int main(void)
	{
		int i, first = step, sum = getpid() < 0;
		sum += span(first, 50);
		for (i = 0; i < 30 * step; i++)
			sum += span(i, 100 + i);
		return sum != 3049;
	}
	EOF
	for level in -O0 -O2; do
		"$1" $level -g -o plain walk.c
		session ./plain >expected
		contains expected '^span \(low=29, high=129\)'
		contains expected 'exited normally'
		for flags in -p '-p --hook-only'; do
			# shellcheck disable=SC2086
			with "$1" $level -g $flags -o prog walk.c
			session ./prog >got
			diff expected got || fail "gdb sees another program with $level $flags"
		done
	done
}

test_gdb_slow() { check_debugging gcc; }
test_gdb_clang() { check_debugging clang; }

# A pad pushes, and the unwinding tables must say so at each instruction.
check_unwinding() {
	need "$1" gdb
	need_x86_64
	echo 'volatile int sink;
	__attribute__((noinline)) void stepped(void) { sink++; sink++; sink++; }
	int main(void) { for (int i = 0; i < 9; i++) { stepped(); sink--; } return 0; }' >leaf.c
	with "$1" -p -c leaf.c
	grep -q monpad leaf.o || skip "this $1 is too old to leave room for pads"
	cat >commands <<-'EOF'
	break *stepped
	run
	continue
	continue
	delete
	set $top = $sp
	while $sp <= $top
	bt
	nexti
	end
	EOF
	for flags in -O2 '-O2 --hook-only -fPIC -fcf-protection' '-O0 -g'; do
		# shellcheck disable=SC2086
		with "$1" -p $flags leaf.c
		gdb -nx -q -batch -x commands ./a.out >stacks 2>&1
		between "$(grep -c '^#0' stacks)" 10 40 "steps with $flags"
		equal "$(grep -c '^#1 .* main ' stacks)" "$(grep -c '^#0' stacks)" \
		    "stacks that lead to main with $flags"
	done
}

test_unwinding_through_a_pad_slow() { check_unwinding gcc; }
test_unwinding_through_a_pad_clang() { check_unwinding clang; }
