# shellcheck shell=sh
# The code of the runtime and of libraries is never taken for the program's.
. "$TOP/regress/prof/made.sh"

# lists_none_of_the_runtime FLAG ...
lists_none_of_the_runtime() {
	"$BUILD/bin/moncc" -p -o prog spawn.c "$@"
	$RUN ./prog
	exits 0 prof --save=saved prog
	for operand in prog saved; do
		exits 0 prof -zh $operand
		# The kernel may have taken a sample in the runtime.
		awk '$2 == 0 { sub(/ \(.*/, ""); print $NF }' out | sort -u >listed
		equal "$(grep -Ecx 'unused|own_static|own_weak' listed)" 3 "$*: own"
		equal "$(comm -12 listed runtimes | xargs)" '' "$*: the runtime's"
	done
}

# The program's file and its last functions are like those that follow them.
write_program() {
	cat >spawn.c <<-EOF
	int main(void) { return 0; }
	int unused(void) { return 1; }
	__attribute__((weak)) int own_weak(void) { return 2; }
	__attribute__((used)) static int own_static(void) { return 3; }
	EOF
	nm "$BUILD/lib/libmon.a" "$BUILD/lib/mon/spawn.o" |
	    awk '$2 ~ /^[tW]$/ { print $3 }' | sort -u >runtimes
	contains runtimes '^pthread_create$'
}

test_unused_functions_with_each_linker() {
	write_program
	lists_none_of_the_runtime
	for linker in gold lld mold; do
		if $CC -fuse-ld=$linker -o probe spawn.c 2>/dev/null; then
			lists_none_of_the_runtime -fuse-ld=$linker
		fi
	done
}

test_unused_functions_of_a_static_program() {
	write_program
	$CC -static -o probe spawn.c 2>/dev/null || skip "there is no static libc"
	# The C library has some of the same names for functions of its own.
	grep '^mon_' runtimes >own
	printf '%s\n' begin_thread start_spawn | sort - own >runtimes
	lists_none_of_the_runtime -static
}

# A second in each function of a static program, and of a library.
linked_run() {
	image prog 11111111 <<-EOF
	global _start 8
	static record.cold 8
	static first 16
	global main 16
	static helper 16
	static mon_code_begins 16
	weak monitor 16
	static record 16
	static mon_code_ends 16
	weak pthread_create 16
	static mon_last 16
	global $1 16
	static later 16
	EOF
	printf '%s\n' 'global exported 16' 'static variant 16' |
	    image lib.so 22222222
	{
		echo "image $PWD/lib.so 22222222 0"
		for address in 10008 10010 10030 10060 10090 100b0; do
			echo "pc 0 0 1 0x$address 250 1000000"
		done
		echo 'pc 0 0 2 0x10010 250 1000000'
	} | profile mon.out
	exits 0 prof --save=saved prog
}

test_statics_are_folded_only_into_the_programs_own_functions() {
	linked_run exit
	has_rows -l prog <<-EOF
	<no-symbol> 0 1
	later 0 1
	main 0 1
	mcount 0 1
	mon_last 0 1
	record.cold 0 1
	variant 0 1
	EOF
	mv got expected
	has_rows --dialect=sysv prog <expected
	has_rows -l saved <expected
}

# lld puts the code of link-time optimisation there.
test_a_dynamic_program_may_have_code_after_the_runtime() {
	linked_run own
	rows -l prog >got
	contains got '^own 0 1$'
	lacks got later
}
