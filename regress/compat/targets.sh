# shellcheck shell=sh
# The host's moncc in front of a compiler for another target.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

# install_for COMPILER: makes ./prefix, and points moncc there.
install_for() {
	make_top install PREFIX="$PWD/prefix"
	make_top install-runtime PREFIX="$PWD/prefix" O="$PWD/other" CC="$1"
	BUILD=$PWD/prefix MONCC=$1
	write_program
}

test_runtime_missing() {
	need aarch64-linux-gnu-gcc
	write_program
	refuses 'no libmon.a for aarch64-linux-gnu: .*install-runtime' \
	    with aarch64-linux-gnu-gcc -p main.c leaf.c
	with aarch64-linux-gnu-gcc main.c leaf.c
	aarch64-linux-gnu-gcc -o expected main.c leaf.c
	cmp a.out expected
}

test_cross() {
	need s390x-linux-gnu-gcc qemu-s390x
	host_build=$BUILD
	install_for s390x-linux-gnu-gcc
	moncc -p -static -o installed main.c leaf.c
	"$host_build/bin/moncc" -p -static -Lother/lib -o named main.c leaf.c
	for program in installed named; do
		qemu-s390x ./$program
		equal "$(calls leaf $program)" 1000 "calls in $program"
	done
	BUILD=$host_build
	make_top uninstall PREFIX="$PWD/prefix"
	equal "$(find prefix ! -type d)" '' "left by uninstall"
}

test_musl() {
	need musl-gcc
	install_for musl-gcc
	for flags in -p '-p -static' --timed; do
		# shellcheck disable=SC2086
		moncc $flags main.c leaf.c
		counts_leaf a.out
	done
	moncc -p -c main.c leaf.c
	moncc main.o leaf.o
	counts_leaf a.out

	moncc -p -shared -fPIC -o libleaf.so leaf.c
	moncc -p main.c -L. -lleaf -Wl,-rpath,"$PWD"
	./a.out
	prof a.out >report
	contains report ' 1000 .* leaf'

	write_host
	moncc -p -Dmain=entry -shared -fPIC -o plugin.so main.c leaf.c
	moncc -p -o host host.c
	./host
	prof host >report
	contains report ' 1000 .* leaf'

	for flags in '' -static; do
		rm -f mon.out
		moncc $flags -o profil "$HERE/profil.c"
		./profil
		[ ! -e mon.out ] || fail "profil alone started a recording"
	done
}

# The scale means the same to the profil of the system.
test_system_profil() {
	echo 'int profil(); int main(void) { return profil(0, 0, 0, 0); }' >has.c
	$CC has.c || skip "libc has no profil"
	$CC -o profil "$HERE/profil.c"
	./profil
}

test_mingw() {
	need x86_64-w64-mingw32-gcc wine
	install_for x86_64-w64-mingw32-gcc
	export WINEPREFIX="$PWD/wine" WINEDEBUG=-all
	trap 'wineserver -k || :' EXIT
	moncc -p -o counted main.c leaf.c
	moncc --timed -o timed main.c leaf.c
	moncc -p -c main.c leaf.c
	moncc -o late main.o leaf.o
	moncc -p -shared -o leaf.dll leaf.c
	moncc -p -o split main.c leaf.dll -lmon
	cp prefix/lib/x86_64-w64-mingw32/mon.dll .
	for program in counted timed late split; do
		wine $program.exe
		prof $program.exe >report
		contains report ' 1000 .* leaf'
		rm mon.out
	done
}
