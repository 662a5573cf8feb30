# shellcheck shell=sh
# One of each thing that moncc looks for.

cat >seeds/moncc_source/all <<'EOF'
# 1 "a.c"
inline int twice(int n) { asm(".data; .text"); return 2 * n + '"' + 1'000; }
[[gnu::naked]] void a(void); __attribute__((naked)) void b(void) {}
class c { public: template <class T> int f(T) { [[gnu::musttail]] return g(); } };
EOF
