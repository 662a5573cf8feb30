# shellcheck shell=sh
# Options that hide symbols hide the user's as ever, and lose no calls.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

# The program calls into a linked library and a plugin.
write_parts() {
	cat >main.c <<-'EOF'
	#include <dlfcn.h>
	int my_linked(int), my_member(void);
	int my_shown(void) { return 0; }
	int main(void) {
		void *plugin = dlopen("./plugin.so", RTLD_NOW);
		int (*entry)(int) = (int (*)(int))dlsym(plugin, "my_opened");
		return my_linked(30) + entry(500) + my_member() + my_shown();
	}
	EOF
	cat >library.c <<-'EOF'
	int INNER(void) { return 0; }
	int OUTER(int n) { while (n-- > 0) INNER(); return 0; }
	EOF
	echo 'int my_member(void) { return 0; }' >member.c
	# Patterns, since no one link has all three, and lld would object.
	echo '{ global: my_show*; my_link*; my_open*; local: *; };' >anonymous
	echo 'V1 { global: my_show*; my_link*; my_open*; local: *; };' >named
	echo 'V1 { global: *; };' >all
	echo "VERSION { $(cat anonymous) }" >command.ld
	echo '{ my_shown; };' >list
	echo '--version-script anonymous' >options
}

# compile_parts FOLDER COMMAND ...
compile_parts() {
	folder=$1
	shift
	mkdir "$folder"
	(
		cd "$folder" || exit
		"$@" -fPIC -c ../main.c ../member.c
		"$@" -fPIC -c -DOUTER=my_linked -DINNER=my_first -o linked.o ../library.c
		"$@" -fPIC -c -DOUTER=my_opened -DINNER=my_second -o opened.o ../library.c
		ar rc libmember.a member.o
	)
}

# link_parts FOLDER COMMAND ...: leaves the user's exports in FOLDER/exports.
link_parts() {
	folder=$1
	shift
	"$@" -shared -o linked.so "$folder/linked.o"
	"$@" -shared -o plugin.so "$folder/opened.o"
	"$@" "$folder/main.o" "$folder/libmember.a" ./linked.so -ldl
	for file in a.out linked.so plugin.so; do
		readelf -W --dyn-syms $file |
		    awk -v file=$file '$8 ~ /^(my_|main)/ { print file, $5, $6, $8 }'
	done | sort >"$folder/exports"
}

# check_options COMPILER LINKER MODE OPTIONS ...
check_options() {
	need "$1"
	need_linker "$1" "$2"
	MONCC=$1 linker=-fuse-ld=$2 mode=$3
	shift 3
	write_parts
	compile_parts plain "$MONCC"
	compile_parts profiled moncc "${mode:--p}"
	for options; do
		# shellcheck disable=SC2086
		{
			link_parts plain "$MONCC" "$linker" $options
			link_parts profiled moncc $mode "$linker" $options
		}
		equal "$(cat profiled/exports)" "$(cat plain/exports)" "with $options"
		rm -f mon.out
		exits 0 ./a.out
		equal "$(cat err)" '' "stderr with $options"
		prof a.out >report 2>advice
		contains report ' 1 .* my_member$'
		contains report ' 30 .* my_first'
		contains report ' 500 .* my_second'
	done
}

# check_all COMPILER LINKER
check_all() {
	script='-rdynamic command.ld'
	[ "$2" != gold ] || script= # it takes VERSION only with -T
	check_options "$@" -p -Wl,--version-script=anonymous \
	    '-rdynamic -Wl,--version-script,named' \
	    '-rdynamic -no-pie -Xlinker -version-script -Xlinker all' \
	    -Wl,@options "$script" \
	    '-rdynamic -Wl,--exclude-libs,ALL' -Wl,--exclude-libs=libmon.a \
	    '-rdynamic -Wl,--exclude-libs,libmember.a' -rdynamic \
	    -Wl,--dynamic-list=list -Wl,-Bsymbolic -Wl,-Bsymbolic-functions
}

test_version_script() { check_options gcc bfd -p '-rdynamic -Wl,--version-script=named'; }
test_exclude_libs() { check_options gcc bfd -p -Wl,--exclude-libs,ALL; }
test_timed_slow() { check_options gcc bfd --timed -Wl,--version-script=named; }
test_p_only_when_compiling_slow() {
	check_options gcc bfd '' -Wl,--version-script=named -Wl,--exclude-libs,ALL
}
test_bfd_slow() { check_all gcc bfd; }
test_gold_slow() { check_all gcc gold; }
test_lld_slow() { check_all gcc lld; }
test_mold_slow() { check_all gcc mold; }
test_lld_clang() { check_all clang lld; }

test_other_programs_need_no_libmon_so() {
	write_program
	echo '/* VERSION { */' >>main.c
	moncc -p main.c leaf.c -Wl,--exclude-libs,libother.a
	readelf -d a.out >dynamic
	lacks dynamic libmon
}
