# shellcheck shell=sh
# Tables and code: the compiler's for this machine, and two functions of ARM's.

cat >framed.c <<'EOF'
void g(void *);
void f(int n) { _Alignas(64) char a[64], b[n]; if (n) return; g(a); g(b); }
int h(int n) { g(&n); if (n) return 1; g(0); return n; }
EOF
$CC -O1 -shared -fPIC -nostdlib -o framed.so framed.c
objcopy -O binary -j .eh_frame_hdr -j .eh_frame framed.so seeds/runtime_cfi/cc

# One entry is in the index, and one follows "push {r4, lr}; pop {r4, pc}".
pack le32 i0 i0x80a8b0b0 i8 i8 h0xb510 h0xbd10 i0x8101b201 i0xa8b0b0b0 \
    >seeds/runtime_arm/thumb
# Three steps of a gigabyte each.
pack le32 i0 i16 i64 i1 i0 i0x8104b2ff i0xffff7fb2 i0xffffff7f i0xb2ffffff \
    i0x7fb0b0b0 z4 >seeds/runtime_arm/huge

objcopy -O binary -j .text framed.so seeds/runtime_code/cc
