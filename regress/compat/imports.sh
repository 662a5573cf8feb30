# shellcheck shell=sh disable=SC2086 # flags are lists of words
# Calls of shared libraries' functions are counted, and the program cannot tell.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"
. "$TOP/regress/prof/made.sh"

need_x86_64
[ -f "$BUILD/lib/mon/import_pads.a" ] || skip "this build has no pads"

# counts PROF-ARGUMENT ...: "NAME IMAGE CALLS" for each row, in the file got.
counts() {
	exits 0 prof --format=json "$@"
	table functions name image calls >got
}

# counted NAME IMAGE CALLS: that is the only row of the name.
counted() {
	equal "$(grep "^$1 " got)" "$*" "the row of $1 ${what-}"
}

# Writes libplain.so, and prog.c, which tries all that a PLT must get right.
write_tricks() {
	cat >plain.c <<-'EOF'
	#include <stdarg.h>
	int one(int n) { return n + 1; }
	int inner(int n) { return one(n); }
	int hidden_by_program(void) { return 1; }
	int calls_back(void) { return hidden_by_program(); }
	int (*address_of_pointed(void))(void);
	int pointed(void) { return 7; }
	int (*address_of_pointed(void))(void) { return pointed; }
	double add_up(int count, ...) {
		va_list rest;
		double sum = 0;
		va_start(rest, count);
		while (count-- > 0)
			sum += va_arg(rest, double);
		va_end(rest);
		return sum;
	}
	long six(long a, long b, long c, long d, long e, long f, long on_stack) {
		return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * on_stack;
	}
	void *caller(void) { return __builtin_return_address(0); }
	int old_edition(void) { return 1; }
	int new_edition(void) { return 2; }
	__asm__(".symver old_edition, edition@OLD");
	__asm__(".symver new_edition, edition@@NEW");
	EOF
	echo 'OLD { global: edition; }; NEW { global: *; } OLD;' >plain.map
	$CC -O0 -shared -fPIC -Wl,--version-script=plain.map -o libplain.so plain.c
	cat >prog.c <<-'EOF'
	#define _GNU_SOURCE
	#include <dlfcn.h>
	#include <errno.h>
	#include <setjmp.h>
	#include <stdio.h>
	#include <string.h>
	#include <sys/wait.h>
	#include <unistd.h>
	int one(int), inner(int), calls_back(void), pointed(void), edition(void);
	int (*address_of_pointed(void))(void), first_edition(void);
	double add_up(int, ...);
	long six(long, long, long, long, long, long, long);
	void *caller(void);
	__asm__(".symver first_edition, edition@OLD");
	int hidden_by_program(void) { return 2; }
	static jmp_buf place;
	static volatile int sum, turns;
	int main(int argc, char **argv) {
		int status, i;
		Dl_info info;
		for (i = 0; i < 1000; i++) {
			errno = i;
			sum += one(i); /* the first line */
			sum += errno != i;
		}
		for (i = 0; i < 30; i++)
			sum += one(i) + inner(i); /* the second line */
		for (i = 0; i < 3; i++) {
			printf("%d %d %d\n", sum, calls_back(), edition());
			printf("%d %g\n", first_edition(), add_up(3, 0.5, 1.5, 2.25));
			printf("%ld\n", six(1, 20, 300, 4000, 50000, 600000, 7000000));
			puts(dladdr(caller(), &info) ? info.dli_sname : "nowhere");
		}
		printf("%d %d\n", address_of_pointed() == pointed,
		    dlsym(RTLD_DEFAULT, "pointed") == (void *)pointed);
		printf("%d\n", dlsym(RTLD_NEXT, "hidden_by_program") != NULL);
		if (setjmp(place) < 5)
			longjmp(place, ++turns);
		if (vfork() == 0)
			_exit(3);
		wait(&status);
		printf("%d %d %zu\n", turns, status, strlen(argv[argc - 1]) * 0);
		return 0;
	}
	EOF
}

check_tricks() {
	need_linker "$1" "$2"
	write_tricks
	for flags in '-fPIE -pie -Wl,-z,lazy' '-fPIE -pie -Wl,-z,now' \
	    '-fno-pie -no-pie -Wl,-z,lazy' '-fcf-protection -Wl,-z,ibtplt' \
	    '-Wl,--gc-sections --hook-only'; do
		what="with $flags"
		link="-g -O0 -fuse-ld=$2 -rdynamic prog.c -L. -lplain -ldl -Wl,-rpath,$PWD"
		if ! $1 ${flags%--hook-only} -o plain $link 2>plain.err; then
			case $flags in *ibtplt) continue ;; esac
			fail "$(cat plain.err)"
		fi
		exits 0 with "$1" -p $flags -o prog $link
		diff plain.err err || fail "the messages differ $what"
		./plain >expected
		./prog >actual 2>&1
		diff expected actual || fail "the output differs $what"
		counts prog
		counted one libplain.so 1030
		counted inner libplain.so 30
		counted edition libplain.so 6
		counted add_up libplain.so 3
		counted hidden_by_program prog 3
		counted printf libc.so.6 12
		counted longjmp libc.so.6 5
		counted vfork libmon 1
		lacks got '^(mcount|_mon_.*|__libc_start_main) .* [1-9][0-9]*$'
		exits 0 prof --graph --lines --format=json prog
		table arcs callee caller line calls | grep '^one main' >lines || :
		same lines <<-EOF
		one main $(sed -n '/the first line/=' prog.c) 1000
		one main $(sed -n '/the second line/=' prog.c) 30
		EOF
	done
}

test_bfd() { check_tricks gcc bfd; }
test_gold() { check_tricks gcc gold; }
test_lld() { check_tricks gcc lld; }
test_mold() { check_tricks gcc mold; }
test_bfd_clang() { check_tricks clang bfd; }
test_lld_clang() { check_tricks clang lld; }

# Writes prog.c, which calls strlen for each of N letters, if SLOW.
write_scan() {
	cat >prog.c <<-'EOF'
	#include <string.h>
	static char text[5001];
	int scan(void) {
		size_t length = strlen(text), i, found = 0;
		for (i = 0; i < (SLOW ? strlen(text) : length); i++)
			found += text[i] == 'a';
		return (int)found;
	}
	int main(void) { memset(text, 'a', 5000); return scan() != 5000; }
	EOF
}

# scan SLOW FLAG ...
scan() {
	[ -f prog.c ] || write_scan
	scan_slowly=$1
	shift
	moncc -O0 -fno-builtin -g -DSLOW=$scan_slowly -o prog prog.c "$@"
	./prog
}

test_every_view() {
	scan 1 -p
	exits 0 prof prog
	contains out ' 5002 .* strlen \[libc.so.6\]$'
	exits 0 prof --inline prog
	contains out "omits libraries' own calls"
	contains out ' 5002\* .* strlen \[libc.so.6\]$'
	contains out ' 1  .* scan$'
	exits 0 prof --graph prog
	contains out ' 5002/5002 +scan \['
	exits 0 prof --annotate --graph prog
	contains out '5001 +-> +strlen'
	exits 0 prof --inline --format=json prog
	table functions name calls partial_calls >got
	counted strlen 5002 true
	counted scan 1 false
	for format in csv dot callgrind html; do
		exits 0 prof --format=$format prog
		contains out strlen
	done
	exits 0 prof --threads prog
	contains out ' 5002 .* strlen '
	counts --image='libc*' prog
	counted strlen libc.so.6 5002
	lacks got '^scan'
	exits 0 prof --save=saved --sum=total prog mon.out mon.out
	counts prog total
	counted strlen libc.so.6 10004
	rm prog
	counts saved
	counted strlen libc.so.6 10004
}

# Historical readers would give the calls to whatever code precedes the pad.
test_the_classic_part_and_gmon_have_none() {
	scan 1 -p -no-pie
	exits 0 prof --format=gmon --output=gmon.out prog
	counts prog gmon.out
	equal "$(awk '{ n += $3 } END { print n }' got)" 2 "calls in gmon.out"
	od -An -v -j24 -tu8 -w16 mon.out | awk '$2 == 0 { exit } { print $2 }' >slots
	printf '1\n1\n' | same slots
}

test_the_gate() {
	scan 0 -p
	exits 0 prof --save=base prog
	exits 0 prof --diff=base --fail-over=2 prog
	scan 1 -p
	exits 3 prof --diff=base --fail-over=2 prog
	contains err 'from 1 to 5002: strlen \[libc.so.6\]$'
	exits 3 prof --diff=base --fail-over=2 --only=strlen prog
	exits 0 prof --diff=base --fail-over=2 --image=prog prog
}

test_the_gate_compares_what_both_sides_counted() {
	write_scan
	moncc -O0 -fno-builtin -p -DSLOW=0 -c prog.c
	moncc -o prog prog.o
	./prog
	exits 0 prof --save=base prog
	lacks out ' [0-9]+ .* strlen'
	scan 1 -p
	exits 0 prof --diff=base --fail-over=2 --save=new prog
	contains err '^prof: base: it has no counts of the calls from prog to libraries'
	exits 0 prof --diff=new --fail-over=2 base
	counts new
	counted strlen libc.so.6 5002
}

test_rows_stay_blank_where_calls_cannot_be_counted() {
	for what in '-p -fno-plt' '-p -static' --timed; do
		scan 1 $what
		counts prog
		counted scan prog 1
		lacks got '(strlen|memset).* [1-9][0-9]*$'
	done
}

test_a_listing_cannot_name_them_but_still_fits() {
	write_tricks
	moncc -O0 -p -rdynamic -o prog prog.c ./libplain.so -ldl
	./prog >/dev/null
	nm prog >prog.nm
	counts --symbols=prog.nm mon.out
	counted hidden_by_program prog 3
	lacks got '^(one|_mon_import.*) .* [1-9][0-9]*$'
	lacks err 'another build'
}

test_a_range_has_only_its_own_calls() {
	cat >prog.c <<-'EOF'
	#include <mon.h>
	#include <stdlib.h>
	static WORD buffer[4000];
	int first(void) { return atoi("0"); }
	int last(void) { return 0; }
	int main(void) {
		monitor(first, last, buffer, 4000, 10);
		return first() + first() + atoi("0");
	}
	EOF
	moncc -p -O0 -o prog prog.c
	./prog
	counts prog
	equal "$(grep -v ' 0$' got)" 'first prog 2'
	PROFRANGE=all ./prog
	counts prog
	counted atoi libc.so.6 3
}

test_a_profiled_library_is_not_counted_twice() {
	write_program
	cat >>leaf.c <<-'EOF'
	#include <stdlib.h>
	int twig(int n) { return leaf(n) + atoi("0"); }
	EOF
	sed -i 's/leaf/twig/' main.c
	for flags in -p '-p -Wl,-Bsymbolic' '-p -Wl,-z,now'; do
		what="with $flags"
		moncc -O0 $flags -shared -fPIC -o libleaf.so leaf.c
		moncc -O0 $flags -o prog main.c ./libleaf.so
		./prog
		counts prog
		counted twig libleaf.so 1000
		counted leaf libleaf.so 1000
		counted atoi libc.so.6 1000
		exits 0 prof --inline prog
		lacks out '\*.* (twig|leaf) '
	done
}

# The code that runs has another name, or none, and two names may share it.
test_the_name_that_was_called_has_the_time() {
	cat >chosen.c <<-EOF
	#include "$TOP/regress/spend.h"
	static void best_for_this_cpu(void) {
		volatile int i;
		SPEND (100)
			for (i = 0; i < 1000000; i++)
				continue;
	}
	static void (*choose(void))(void) { return best_for_this_cpu; }
	void copy(void) __attribute__((ifunc("choose")));
	void move(void) __attribute__((ifunc("choose")));
	EOF
	echo 'void copy(void), move(void);
	int main(void) { copy(); move(); move(); return 0; }' >prog.c
	for what in -g -s; do
		$CC -O0 $what -shared -fPIC -o libchosen.so chosen.c
		moncc -O0 -p -o prog prog.c ./libchosen.so
		./prog
		exits 0 prof --save=saved prog
		for source in prog saved; do
			counts $source
			counted copy libchosen.so 1
			counted move libchosen.so 2
			equal "$(grep -c ' libchosen.so ' got)" 2 "rows with $what"
			table functions name self_seconds >seconds
			sampled "$(sed -n 's/^copy //p' seconds)" 0.08 0.12 "copy's time"
			sampled "$(sed -n 's/^move //p' seconds)" 0.17 0.23 "move's time"
		done
	done
}

test_a_preloaded_library_takes_the_calls() {
	echo 'int atoi(const char *text) { return 42; }' >other.c
	$CC -shared -fPIC -o libother.so other.c
	echo 'int atoi(const char *); int main(void) { return atoi("1"); }' >prog.c
	moncc -O0 -p -o prog prog.c
	exits 42 env LD_PRELOAD="$PWD/libother.so" ./prog
	counts prog
	counted atoi libother.so 1
}

test_binding_stays_lazy() {
	echo 'int missing(void); int entry(void) { return 0; }
	int unused(void) { return missing(); }' >plugin.c
	write_host
	sed -i 's/RTLD_NOW);/RTLD_LAZY); if (!plugin) return 9;/' host.c
	moncc -p -shared -fPIC -Wl,-z,lazy -o plugin.so plugin.c
	moncc -p -o host host.c -ldl
	./host
	exits 9 env LD_BIND_NOW=1 ./host
}

test_a_plugin_that_is_loaded_again() {
	echo 'int atoi(const char *); int entry(void) { return atoi("0"); }' >plugin.c
	write_host
	sed -i 's/int main(void)/static int once(void)/' host.c
	echo 'int main(void) { return once() + once() + once(); }' >>host.c
	moncc -O0 -p -shared -fPIC -o plugin.so plugin.c
	moncc -O0 -p -o host host.c -ldl
	./host
	counts host
	counted atoi libc.so.6 3
	counted dlclose libmon 3
}

test_threads_and_a_killed_process() {
	cat >prog.c <<-'EOF'
	#include <pthread.h>
	#include <signal.h>
	#include <stdlib.h>
	static void *work(void *unused) {
		for (int i = 0; i < 100000; i++)
			if (atoi("1") != 1)
				abort();
		return unused;
	}
	int main(void) {
		pthread_t threads[4];
		for (int i = 0; i < 4; i++)
			pthread_create(&threads[i], 0, work, 0);
		work(0);
		for (int i = 0; i < 4; i++)
			pthread_join(threads[i], 0);
		return raise(SIGKILL);
	}
	EOF
	moncc -O0 -p -pthread -Wl,-z,lazy -o prog prog.c
	exits 137 ./prog
	counts prog
	counted atoi libc.so.6 500000
	counted pthread_create libmon 4
	# The loader bound it after it was counted, and then nothing else ran.
	counted raise libc.so.6 1
	exits 0 prof --save=saved prog
	counts saved
	counted raise libc.so.6 1
}

test_exceptions() {
	need g++
	cat >prog.cc <<-'EOF'
	#include <stdexcept>
	#include <string>
	int main() {
		int caught = 0;
		for (int i = 0; i < 50; i++)
			try {
				std::string("a").substr(i % 2 * 2);
				throw i;
			} catch (const std::out_of_range &) {
				caught++;
			} catch (int) {
				caught += 100;
			}
		return caught != 2525;
	}
	EOF
	MONCC=gcc "$BUILD/bin/monc++" -O0 -p -o prog prog.cc
	./prog
	counts prog
	equal "$(awk '$1 ~ /^__cxa_(throw|begin_catch)$/ { print $3 }' got | xargs)" '50 25'
}

# A function's first 16 calls go straight to the pad, and the rest by the PLT.
test_calls_that_pass_the_plt_by() {
	need objdump
	cat >prog.c <<-'EOF'
	int getpid(void);
	#define FIVE getpid(); getpid(); getpid(); getpid(); getpid();
	__attribute__((noinline)) int tail(void) { return getpid(); }
	int main(void) { FIVE FIVE FIVE FIVE return tail() == 0; }
	EOF
	moncc -O2 -p -c prog.c
	grep -q monpad prog.o || skip "this $CC is too old to leave room for pads"
	for what in -O2 '-fcf-protection -flto'; do
		moncc -O2 -p $what -o prog prog.c
		objdump -d prog >code
		equal "$(awk '/^[0-9a-f]+ </ { name = $2 }
		    name ~ /<(main|tail)>/ && /<_mon_import_pads/' code | wc -l)" 17 \
		    "direct calls with $what"
		./prog
		counts prog
		counted getpid libc.so.6 21
	done
}

# Whichever has the first pad, prof would prefer almost any other name to it.
test_names_with_many_underscores() {
	seq 40 | sed 's/.*/void ____f&(void) {}/' >deep.c
	$CC -shared -fPIC -o libdeep.so deep.c
	{
		seq 40 | sed 's/.*/void ____f&(void);/'
		echo "int main(void) { $(seq 40 | sed 's/.*/____f&();/') return 0; }"
	} >prog.c
	moncc -O0 -p -o prog prog.c ./libdeep.so
	./prog
	counts prog
	equal "$(grep -c '^____f[0-9]* libdeep.so 1$' got)" 40 rows
}

# Past 512 the link is run again.  Past 8,192 some rows stay blank.
test_very_many_functions() {
	for count in 600 8300; do
		seq $count | sed 's/.*/.globl f&; .type f&, @function; f&: ret/' >many.s
		$CC -shared -Wl,-z,noexecstack -o libmany.so many.s
		{
			seq $count | sed 's/.*/void f&(void);/'
			echo 'int main(void) {'
			seq $count | sed 's/.*/f&();/'
			echo 'return 0; }'
		} >prog.c
		exits 0 moncc -O0 -p -o prog prog.c ./libmany.so
		quiet
		./prog
		counts prog
		lacks got '^f[0-9]+ .* ([2-9]|[1-9][0-9]+)$'
		# The runtime's own imports may take a few of the pads.
		between "$(grep -c '^f[0-9]* libmany.so 1$' got)" \
		    $((count < 8188 ? count : 8188)) 8192 "counted, of $count"
	done
	equal "$(echo prog*)" 'prog prog.c' 'files'
}

test_unwinding_through_the_pad_slow() {
	need gdb
	echo 'int getpid(void); void stop(void) {}
	int main(void) { for (int i = 0; i < 9; i++) { stop(); getpid(); } return 0; }' >prog.c
	moncc -O0 -g -p -o prog prog.c
	cat >commands <<-'EOF'
	break stop
	run
	continue
	continue
	delete
	finish
	while *(unsigned char *)$pc != 0xe8
	stepi
	end
	stepi
	set $top = $sp
	while $sp <= $top
	bt
	nexti
	end
	EOF
	gdb -nx -q -batch -x commands ./prog >stacks 2>&1
	between "$(grep -c '^#0' stacks)" 15 40 steps
	equal "$(grep -c '^#1 .* main ' stacks)" "$(grep -c '^#0' stacks)" \
	    "stacks that lead to main"
}
