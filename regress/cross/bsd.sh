# shellcheck shell=sh disable=SC2086 source=regress/cross/common.sh
# The BSDs' programs cannot run here, so these cases look at what was linked.
. "$HERE/common.sh"

# The name by which the compiler calls the hook.
hook() {
	$CC -pg -c -o hooked.o leaf.c
	llvm-nm -u hooked.o | awk '/mcount/ { print $2 }'
}

# exports FILE SYMBOL ...
exports() {
	llvm-nm -D --defined-only "$1" | awk '{ print $3 }' >exported
	shift
	for symbol; do
		grep -Fqx -e "$symbol" exported || fail "$symbol is not exported"
	done
}

test_programs_take_libmons_hook() {
	need llvm-nm
	install_both
	for flags in -p '-O -p' '-O2 -p -fPIE -pie' --timed; do
		moncc $flags main.c leaf.c
		exports a.out "$(hook)" monitor moncontrol execvp
	done
	moncc -p -c main.c leaf.c
	moncc main.o leaf.o
	exports a.out "$(hook)"
}

test_libraries_need_libmon() {
	need llvm-readelf
	install_both
	moncc -p -shared -fPIC -Wl,-z,defs -o libleaf.so leaf.c
	llvm-readelf -d libleaf.so >dynamic
	contains dynamic 'NEEDED.*libmon\.so\.1'
}

test_sigaction_goes_through_libthr() {
	need llvm-nm
	case $($CC -dumpmachine) in *freebsd*) ;; *) skip 'only FreeBSD has it' ;; esac
	llvm-nm -Du "$BUILD/lib/libmon.so" >imports
	contains imports ' w __libc_sigaction'
	lacks imports ' _?_sigaction'
}

# FreeBSD's loader passes over a weak definition for a later one of libc's.
test_shared_hook_is_strong() {
	need llvm-nm
	write_program
	llvm-nm -D "$BUILD/lib/libmon.so" >symbols
	case $($CC -dumpmachine) in
	*freebsd*) kind=T ;;
	*) kind='[TW]' ;;
	esac
	contains symbols " $kind $(hook)\$"
}
