# shellcheck shell=sh
# What moncc links is laid out as the plain output, for the tools that edit it.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

# sections FILE: those that are loaded, in the order of their headers.
sections() {
	readelf -SW "$1" | sed -n 's/^ *\[ *[0-9]*\] //p' |
	    awk '$7 ~ /A/ && !seen[$1]++ { print $1 }'
}

# laid_out_as FILE PLAIN: the sections that both have are in the same order.
laid_out_as() {
	sections "$1" >ours
	sections "$2" >theirs
	contains ours '^\.text$'
	equal "$(grep -Fxf theirs ours | xargs)" \
	    "$(grep -Fxf ours theirs | xargs)" "sections of $1"
}

lengthen_run_path() {
	patchelf --set-rpath "$(patchelf --print-rpath "$1"):$(seq -s/ 500)" "$1"
}

# Makes the program fail unless eprol comes before its functions.
use_eprol() {
	cat >>leaf.c <<-'EOF'
	extern char eprol[];
	__attribute__((constructor)) static void check(void) {
		if ((unsigned long)leaf - (unsigned long)eprol > 1000000)
			__builtin_trap();
	}
	EOF
}

# check_patchelf COMPILER LINKER
check_patchelf() {
	need "$1" patchelf
	need_linker "$@"
	MONCC="$1 -fuse-ld=$2"
	write_program
	moncc -p -fPIC -c main.c leaf.c
	$MONCC -fPIC -o plain main.c leaf.c
	$MONCC -fPIC -shared -o plain.so leaf.c
	for pass in 1 2; do
		moncc -p -o whole main.o leaf.o
		moncc -p -shared -o leaf.so leaf.o
		moncc -p -o part main.o ./leaf.so
		laid_out_as whole plain
		laid_out_as leaf.so plain.so
		lengthen_run_path whole
		lengthen_run_path leaf.so
		counts_leaf whole
		./part
		prof part >report
		contains report ' 1000 .* leaf'
		[ $pass = 2 ] || { use_eprol && moncc -p -fPIC -c leaf.c; }
	done
}

test_patchelf() { check_patchelf gcc bfd; }
test_patchelf_gold_slow() { check_patchelf gcc gold; }
test_patchelf_lld_slow() { check_patchelf gcc lld; }
test_patchelf_mold_slow() { check_patchelf gcc mold; }
test_patchelf_bfd_clang() { check_patchelf clang bfd; }
test_patchelf_lld_clang() { check_patchelf clang lld; }

# check_script LINKER OPTION: mold has no SECTIONS, and gold no INSERT.
check_script() {
	need_linker "$CC" "$1"
	write_program
	# Unlike the default one, this puts .init after .text.
	cat >whole.ld <<-'EOF'
	SECTIONS {
		. = 0x400000 + SIZEOF_HEADERS;
		PROVIDE(__executable_start = 0x400000);
		.interp : { *(.interp) }
		.rela.dyn : { *(.rela.dyn .rela.got .rela.data* .rela.*_array) }
		.rela.plt : { *(.rela.plt .rela.iplt) }
		. = ALIGN(0x1000);
		.text : { *(.text .text.*) }
		.init : { KEEP(*(.init)) }
		PROVIDE(etext = .);
		. = ALIGN(0x1000);
		.rodata : { *(.rodata .rodata.*) }
		. = ALIGN(0x10000);
		.tdata : { *(.tdata .tdata.*) }
		.tbss : { *(.tbss .tbss.*) }
		.init_array : { KEEP(*(SORT(.init_array.*) .init_array)) }
		.fini_array : { KEEP(*(SORT(.fini_array.*) .fini_array)) }
		.data : { *(.data .data.*) }
		.bss : { *(.bss .bss.*) }
	}
	EOF
	echo 'SECTIONS { .mine : { LONG(1) } } INSERT AFTER .rodata;' >more.ld
	set -- -no-pie -fuse-ld="$1" -Wl,-z,norelro "$2" main.c leaf.c
	$CC -o plain "$@"
	./plain
	use_eprol
	moncc -p "$@"
	counts_leaf a.out
	laid_out_as a.out plain
}

test_own_script() { check_script bfd -Twhole.ld; }
test_own_script_long_option_slow() { check_script bfd -Wl,--script=whole.ld; }
test_own_script_gold_slow() { check_script gold -Wl,-T,whole.ld; }
test_own_script_lld_slow() { check_script lld -Wl,-T,whole.ld; }
test_own_script_clang() {
	need clang
	CC=clang MONCC=clang
	check_script bfd -Wl,-Twhole.ld
}
test_inserted_script_slow() { check_script bfd -Wl,-T,more.ld; }
test_inserted_script_lld_slow() { check_script lld -Wl,-T,more.ld; }

# check_localized LINKER: how a library hides its insides from a static link.
check_localized() {
	need_linker "$CC" "$1"
	write_program
	echo 'int leaf(int); int other(void) { return leaf(1); }' >other.c
	moncc -p -c main.c other.c
	echo '__attribute__((visibility("hidden"))) int inner(void) { return 0; }' \
	    >>leaf.c
	moncc -p -c leaf.c
	"ld.$1" -r -o both.o leaf.o other.o
	for option in --localize-hidden --keep-global-symbol=leaf -Gleaf; do
		objcopy $option both.o local.o
		moncc -p -fuse-ld="$1" main.o local.o
		counts_leaf a.out
	done
}

test_localized_slow() { check_localized bfd; }
test_localized_gold_slow() { check_localized gold; }
test_localized_lld_slow() { check_localized lld; }
test_localized_mold_slow() { check_localized mold; }
