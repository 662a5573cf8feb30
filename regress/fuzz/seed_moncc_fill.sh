# shellcheck shell=sh
# A small library whose pads have not been filled in.  The table's page would
# make the file too large.

echo 'static void g(void) {} void f(void) { g(); g(); }' >padded.c
MONCC=$FUZZ_CC "$BUILD/bin/moncc" -p -fPIC -c padded.c
if objcopy --set-section-alignment .bss=8 "$BUILD/lib/mon/pads_library.o" \
    table.o 2>>seeds.log; then
	ld.lld -N -shared -s -o seeds/moncc_fill/library padded.o table.o \
	    2>>seeds.log || :
fi
