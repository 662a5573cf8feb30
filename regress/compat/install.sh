# shellcheck shell=sh
# make install, uninstall, dist and demo.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

test_demo() {
	make_top demo >report
	contains report ' 4 .* selection_sort$'
	contains report ' 4 .* shell_sort$'
	contains report ' swap$'
	lacks report ' (main|try_sort)$'
}

test_staged() {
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
	    share/man/man5/mon.out.5 share/man/man7/profiling.7
	equal "$(find . ! -perm -o+r)" '' "unreadable files"
	contains lib/pkgconfig/mon.pc '^prefix=/opt/my\\ mon$'
	make_top uninstall "$@"
	equal "$(find . ! -type d)" ./bin/other "left by uninstall"
}

test_pkg_config() {
	need pkg-config gcc
	write_program
	echo '#include <mon.h>' >>leaf.c
	make_top install PREFIX="$PWD/it's here"
	flags=$(PKG_CONFIG_PATH="$PWD/it's here/lib/pkgconfig" \
	    pkg-config --cflags --libs mon)
	eval "gcc -p main.c leaf.c $flags"
	counts_leaf a.out
	readelf -d a.out >dynamic
	contains dynamic 'NEEDED.*\[libmon\.so\.1\]'
}

test_from_tarball_and_moved() {
	unset MONCC
	mkdir checkout unpacked
	(cd "$TOP" && cp -R Makefile README libmon prof man compat regress .ci \
	    "$OLDPWD/checkout")
	make -s -C checkout dist
	tar -xzf checkout/libmon-*.tar.gz -C unpacked
	make -s -C unpacked/libmon-* dist
	equal "$(tar -tzf unpacked/libmon-*/libmon-*.tar.gz | sort)" \
	    "$(tar -tzf checkout/libmon-*.tar.gz | sort)" "the second tarball"
	make -s -C unpacked/libmon-* install CC="$CC" PREFIX="$PWD/first"
	rm -r checkout unpacked
	mv first 'new, place'

	write_program
	PATH="$PWD/new, place/libexec/mon:$PWD/new, place/bin:$PATH"
	echo '#include <mon.h>' >>leaf.c
	cc -p -shared -fPIC -o libleaf.so leaf.c
	cc -p main.c "$PWD/libleaf.so"
	./a.out
	env prof >report
	contains report ' 1000 .* leaf'
}
