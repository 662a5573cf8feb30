# shellcheck shell=sh
# A small library whose pads have not been filled in.  The table's page, or all
# the spare pads, would make the file too large.

echo 'void h(void); static void g(void) {} void f(void) { g(); g(); h(); }' >padded.c
MONCC=$FUZZ_CC "$BUILD/bin/moncc" -p -fPIC -c padded.c
$FUZZ_CC -c -DCOUNT=16 -I"$TOP/libmon" -o spares.o "$TOP/compat/import_pads.S"
if objcopy --set-section-alignment .bss=8 "$BUILD/lib/mon/pads_library.o" \
    table.o 2>>seeds.log; then
	ld.lld -N -shared -s -o seeds/moncc_fill/library padded.o table.o \
	    spares.o 2>>seeds.log || :
fi
