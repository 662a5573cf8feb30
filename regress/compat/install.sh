# shellcheck shell=sh
# make install, uninstall, dist and demo.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

test_demo() {
	make_top demo >report
	equal "$(grep -c '^\$ ' report)" 3 'commands shown'
	between "$(sed '/%Time/q' report | wc -c)" 50 400 'bytes before the report'
	contains report ' 4 .* selection_sort$'
	contains report ' 4 .* shell_sort$'
	contains report ' swap$'
	lacks report ' (main|try_sort)$'
}

test_staged_slow() {
	mkdir -p 'the stage/opt/my mon/bin'
	: >'the stage/opt/my mon/bin/other'
	set -- DESTDIR="$PWD/the stage" PREFIX='/opt/my mon'
	(umask 077 && make_top install "$@")
	make_top install "$@"
	cd 'the stage/opt/my mon' || exit
	ls -L bin/prof bin/moncc bin/monc++ lib/libmon.a lib/libmon.so \
	    lib/libmon.so.1 include/mon.h include/prof.h libexec/mon/cc \
	    share/man/man1/moncc.1 share/man/man1/prof.1 \
	    share/man/man3/monitor.3 share/man/man3/moncontrol.3 \
	    share/man/man5/mon.out.5 share/man/man7/profiling.7 \
	    share/man/man7/libmon.7 share/man/man7/libmon-costs.7 \
	    share/man/man7/libmon-internals.7 share/man/man7/libmon-ports.7 \
	    share/man/man7/oldprof.7
	equal "$(find . ! -perm -o+r)" '' "unreadable files"
	contains lib/pkgconfig/mon.pc '^prefix=/opt/my\\ mon$'
	make_top uninstall "$@"
	equal "$(find . ! -type d)" ./bin/other "left by uninstall"
}

# check_pkg_config LINKER FILE: the file supplies eprol to that linker.
check_pkg_config() {
	need pkg-config gcc
	need_linker gcc "$1"
	write_program
	echo '#include <mon.h>' >>leaf.c
	make_top install PREFIX="$PWD/it's here"
	flags=$(PKG_CONFIG_PATH="$PWD/it's here/lib/pkgconfig" \
	    pkg-config --cflags --libs mon)
	echo 'extern char countbase[]; char *base = countbase;' >>leaf.c
	eval "gcc -p -fuse-ld=$1 main.c leaf.c $flags"
	counts_leaf a.out
	readelf -d a.out >dynamic
	contains dynamic 'NEEDED.*\[libmon\.so\.1\]'
	echo 'extern char eprol[]; char *start = eprol;' >>leaf.c
	eval "gcc -p -fuse-ld=$1 main.c leaf.c $flags -l:mon/$2"
	counts_leaf a.out
}

test_pkg_config() { check_pkg_config bfd names.ld; }
test_pkg_config_mold() { check_pkg_config mold names_mold.a; }
