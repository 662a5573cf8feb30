# shellcheck shell=sh
# <mon.h> and <prof.h>.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

write_uses() {
	cat >uses.c <<-'EOF'
	#include <stddef.h>
	#include <mon.h>
	#include <prof.h>
	extern char etext;
	static WORD space[sizeof(struct hdr) + MPROGS0 * sizeof(struct cnt)];
	static int work(int n) { MARK(work); return n; }
	int main(void) {
		static struct prof ranges[1];
		static struct frag pieces[1];
		int failed = monitor(work, &etext, space, sizeof space, 10);
		_mondata.prof_type = _PROF_TYPE_IS_P;
		failed |= monitor(2, (void *)&etext, (char *)space, 900, 10L);
		failed |= monitor(0);
		failed |= monstartup(work, (size_t)&etext);
		failed |= moncontrol(0) != 1;
		failed |= monitor(NULL, NULL, NULL, 0, 0);
		_mcleanup();
		return work(failed + ranges[0].p_bufsize + !!pieces[0].p_low);
	}
	EOF
}

# check_dialects COMPILER LANGUAGE STANDARD ...
check_dialects() {
	compiler=$1 language=$2
	shift 2
	need "$compiler"
	write_uses
	for standard; do
		"$compiler" -x "$language" -std="$standard" -E /dev/null >/dev/null \
		    2>&1 || continue # too new for it
		for macro in NOTHING MARK MON_WORDS; do
			"$compiler" -x "$language" -std="$standard" -D$macro -O2 -fPIE \
			    -Wall -Wextra -Wundef -Wshadow -pedantic -Werror \
			    -I"$BUILD/include" -c uses.c
			nm uses.o >symbols
			case $macro in
			MON_WORDS) contains symbols 'U monitor_words$' ;;
			*) contains symbols 'U monitor$' ;;
			esac
		done
		moncc -o uses uses.o
		./uses
	done
}

test_c_slow() {
	check_dialects gcc c c89 gnu89 c99 c11 c17 c2x
}

test_c_clang() {
	check_dialects clang c c89 gnu89 c99 c11 c17 c2x
}

test_c_new_gcc() {
	need_new_gcc
	check_dialects "$new_gcc" c c89 c99 c17 c23
}

test_cxx() {
	check_dialects g++ c++ c++98 c++11 c++20
}

test_cxx_clang() {
	check_dialects clang++ c++ c++98 c++11 c++20
}

# check_redeclared COMPILER FILE DECLARATION ...: before the header and after.
check_redeclared() {
	compiler=$1 file=$2
	shift 2
	need "$compiler"
	for declaration; do
		for order in '%s\n#include <mon.h>\n' '#include <mon.h>\n%s\n'; do
			# shellcheck disable=SC2059
			printf "$order" "$declaration" >"$file"
			echo 'void stop(void) { monitor(0, 0, 0, 0, 0); }' >>"$file"
			with "$compiler" ${standard:+"-std=$standard"} -c -o stop.o "$file"
			nm stop.o >symbols
			contains symbols 'U monitor$'
		done
	done
}

check_redeclared_in_c() {
	standard=gnu89
	check_redeclared "$1" stop.c 'extern void monitor();' 'int monitor();' \
	    'extern monitor();' 'int monitor(char *, char *, char *, int, int);' \
	    'void monitor(int (*)(), int (*)(), unsigned short *, int, int);' \
	    'void monstartup(), moncontrol(int); int _mcleanup();'
}

test_redeclared() {
	check_redeclared_in_c gcc
}

test_redeclared_clang() {
	check_redeclared_in_c clang
}

test_redeclared_cxx() {
	need clang++
	for cxx in g++ clang++; do
		check_redeclared $cxx stop.cc 'extern "C" void monitor(...);' \
		    'extern "C" void monitor(int, int, int, int, int);' \
		    'extern "C" int monitor(char *, char *, char *, int, int);' \
		    'extern "C" void moncontrol(int), monstartup(char *, char *);'
	done
}

test_beside_glibc() {
	[ -e /usr/include/sys/gmon.h ] || skip "no <sys/gmon.h>"
	need clang++
	check_redeclared gcc stop.c '#include <sys/gmon.h>'
	check_redeclared clang stop.c '#include <sys/gmon.h>'
	check_redeclared g++ stop.cc '#include <sys/gmon.h>'
	check_redeclared clang++ stop.cc '#include <sys/gmon.h>'
}

test_without_aix_names() {
	printf '#include <mon.h>\nstruct frag { int size; };\n' >own.c
	exits 1 moncc -c own.c
	moncc -DMON_NO_AIX -c own.c
}

test_structures_read_mon_out() {
	write_program
	cat >read.c <<-'EOF'
	#include <mon.h>
	#include <stdio.h>
	int main(void) {
		struct hdr head;
		struct cnt slot;
		long total = 0, i;
		FILE *file = fopen(MON_OUT, "rb");
		if (!file || !fread(&head, sizeof head, 1, file))
			return 1;
		for (i = 0; i < head.nfns && fread(&slot, sizeof slot, 1, file); i++)
			if (slot.fnpc >= head.lpc && slot.fnpc < head.hpc)
				total += slot.mcnt;
		printf("%ld %ld\n", i, total);
		return 0;
	}
	EOF
	moncc -p main.c leaf.c
	./a.out
	moncc -o read read.c
	equal "$(./read)" "600 1001" "slots and calls"
}

check_marks() {
	need "$1"
	cat >marks.c <<-'EOF'
	#include <prof.h>
	static volatile int rounds = 30, sink;
	static inline __attribute__((always_inline)) void copied(void) {
		MARK(copy)
	}
	__attribute__((noinline)) void branch(int n) {
		if (n % 3 == 0) {
			MARK(third);
		} else {
			MARK(rest);
		}
	}
	int main(void) {
		for (int i = 0; i < rounds; i++)
			branch(i);
		copied();
		sink = 1;
		copied();
		return 0;
	}
	EOF
	for level in -O0 -O2 -Os; do
		with "$1" $level -p -DMARK marks.c
		nm a.out >symbols
		contains symbols ' t M\.copy$'
		contains symbols ' t M\.copy\.[0-9]+$'
		./a.out
		equal "$(calls M.third a.out)" 10 "M.third at $level"
		equal "$(calls M.rest a.out)" 20 "M.rest at $level"
		equal "$(calls branch a.out)" 30 "branch at $level"
	done
	with "$1" -c marks.c
	nm marks.o >symbols
	lacks symbols 'M\.|_mon_mark'
}

test_marks() {
	check_marks gcc
}

test_marks_clang() {
	check_marks clang
}
