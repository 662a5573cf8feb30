# shellcheck shell=sh
# Old source and old Makefiles, untouched.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

# check_1988 COMMAND ...
check_1988() {
	need_shared 1988/tfile.c
	"$@" -o tfile "$SHARED/1988/tfile.c"
	./tfile
	for profile in mon.out mon.save; do
		equal "$(calls StartRoutine -m $profile tfile)" 1 StartRoutine
		equal "$(calls AnotherRoutine -m $profile tfile)" 1 AnotherRoutine
		equal "$(od -A n -t uL -N $(($(getconf LONG_BIT) * 3 / 8)) $profile | xargs)" \
		    "$(address StartRoutine tfile) $(address AfterRoutine tfile) 600" \
		    "header of $profile"
	done
}

test_1988() {
	check_1988 shimmed cc -p
}

test_1988_optimized() {
	check_1988 shimmed cc -O -p
}

test_1988_every_call() {
	check_1988 moncc --every-call -O2 -p
}

test_1988_clang() {
	need clang
	check_1988 shimmed clang -p
	check_1988 shimmed clang -O -p
}

# check_makefile COMPILER: which is to stand behind cc.
check_makefile() {
	cp "$HERE"/legacy/* .
	shimmed env MONCC="$1" make
	equal "$(./tally)" 2415 output
	equal "$(calls add tally)" 70 "calls of add"
	equal "$(calls check tally)" 70 "calls of check"
}

test_makefile() {
	check_makefile "$CC"
}

test_makefile_clang() {
	need clang
	check_makefile clang
}

test_makefile_new_gcc() {
	need_new_gcc
	! "$new_gcc" -c "$HERE/legacy/add.c" 2>err || fail "gcc takes K&R C unaided"
	# It may come with an older libc than the one that libmon was built for.
	cp "$HERE"/legacy/*.c .
	with "$new_gcc" -O -p -c tally.c add.c
	moncc -p -o tally tally.o add.o
	equal "$(./tally)" 2415 output
	equal "$(calls check tally)" 70 "calls of check"
}

test_chosen_standard_stands() {
	need_new_gcc
	echo 'bool yes(void) { return true; }' >new.c
	with "$new_gcc" -std=c23 -p -c new.c
	nm new.o >symbols
	contains symbols 'U (mcount|_mcount|__fentry__)$'
}

test_own_monitor() {
	cat >own.c <<-'EOF'
	int monitor(int n) { return n + 6; }
	int main(void) { return monitor(1); }
	EOF
	for flags in '' -p '-p -static'; do
		# shellcheck disable=SC2086
		moncc $flags -o own own.c
		exits 7 ./own
	done
}
