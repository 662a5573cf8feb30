# shellcheck shell=sh
# Objects as the compilers make them for moncc.

cat >seed.cc <<'EOF'
inline int h(int n) { return n * n; }
extern "C" int g(int n) { return n ? h(n) : 7; }
extern "C" int f(int n) { return g(n) + 1; }
EOF
seed_number=0
for seed_command in "$CC -pg -mfentry -fpatchable-function-entry=53" \
    "$CC -gz -fpatchable-function-entry=58" \
    "$FUZZ_CC -pg -mfentry -fpatchable-function-entry=58" \
    "$FUZZ_CC -pg -gdwarf-4 --target=armeb-linux"; do
	seed_number=$((seed_number + 1))
	$seed_command -O2 -fno-inline -g1 -ffunction-sections -c seed.cc \
	    -o "seeds/moncc_object/$seed_number" 2>>seeds.log || :
done
