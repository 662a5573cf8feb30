# shellcheck shell=sh
# What the cases of this folder share.  They drive the host's compilers.

[ -z "$RUN" ] || skip "moncc is tested on the host"
MONCC=$CC
export MONCC

moncc() {
	"$BUILD/bin/moncc" "$@"
}

# with COMPILER ARGUMENT ...
with() {
	real_compiler=$1
	shift
	MONCC=$real_compiler "$BUILD/bin/moncc" "$@"
}

# accepts COMPILER FLAG ...: an old compiler may be too old to know them.
accepts() {
	"$@" -fsyntax-only -x c /dev/null 2>/dev/null
}

# need_linker COMPILER LINKER
need_linker() {
	need "ld.$2"
	# shellcheck disable=SC2086 # it may have arguments
	accepts $1 -fuse-ld="$2" || skip "this $1 has no -fuse-ld=$2"
}

shimmed() {
	env -u MONCC PATH="$BUILD/libexec/mon:$PATH" "$@"
}

# calls NAME PROF-ARGUMENT ...: from the flat report; nothing if it has none.
calls() {
	function_name=$1
	shift
	prof "$@" | awk -v name="$function_name" \
	    'NF >= 6 && $NF == name { print $4 }'
}

# address NAME PROGRAM: in decimal.
address() {
	printf '%d\n' "0x$(nm "$2" | awk -v name="$1" '$3 == name { print $1 }')"
}

# Writes main.c and leaf.c.  The program calls leaf 1000 times.
write_program() {
	cat >main.c <<-'EOF'
	int leaf(int);
	int main(void) {
		int sum = 0, i;
		for (i = 0; i < 1000; i++)
			sum += leaf(i);
		return sum != 1498500;
	}
	EOF
	echo 'int leaf(int n) { return 3 * n; }' >leaf.c
}

# Writes host.c, which calls entry() in ./plugin.so.
write_host() {
	cat >host.c <<-'EOF'
	#include <dlfcn.h>
	int main(void) {
		void *plugin = dlopen("./plugin.so", RTLD_NOW);
		int (*entry)(void) = (int (*)(void))dlsym(plugin, "entry");
		return entry() || dlclose(plugin);
	}
	EOF
}

# counts_leaf PROGRAM
counts_leaf() {
	rm -f mon.out
	"./$1"
	equal "$(calls leaf "$1")" 1000 "calls of leaf in $1"
	[ ! -e gmon.out ] || fail "$1 left gmon.out"
}

# Writes the script "spy", which runs CC and logs each argument on a line of
# the file "seen".  Only the last command stays there, unless it preprocesses.
write_spy() {
	cat >spy <<-EOF
	#!/bin/sh
	case "\$*" in *'-w -E '*) ;; *) printf '%s\n' "\$@" >"$PWD/seen" ;; esac
	exec $CC "\$@"
	EOF
	chmod +x spy
}

# Sets "new_gcc" to a gcc of version 14 or later: NEW_GCC, or one on PATH.
need_new_gcc() {
	for new_gcc in "${NEW_GCC-}" gcc gcc-14 gcc-15 gcc-16; do
		if printf '#if __GNUC__ < 14\n#error\n#endif\n' |
		    "$new_gcc" -E - >/dev/null 2>&1; then
			return
		fi
	done
	lack_tool "no gcc 14 or later; NEW_GCC may name one"
}

# make_top ARGUMENT ...: in the source tree, for the build under test.
make_top() {
	env -u MONCC make -s -C "$TOP" O="$BUILD" CC="$CC" "$@"
}

need_x86_64() {
	[ "$(uname -m)" = x86_64 ] || skip "this case is written for x86-64"
}
