# shellcheck shell=sh disable=SC2154 # measure sets variables
# Very many functions, and very many profiles.

# generate COUNT: main calls function N from a site of its own, N % 3 + 1 times.
# In assembly, since a million functions take a compiler many minutes.
generate() {
	awk -v count="$1" '
	    function begin(name) {
		printf ".globl %s\n.type %s, @function\n%s:\n", name, name, name
		print "push %rbp\nmov %rsp, %rbp\ncall *mcount@GOTPCREL(%rip)"
	    }
	    function end(name) {
		printf "xor %%eax, %%eax\nleave\nret\n.size %s, . - %s\n", name, name
	    }
	    BEGIN {
		for (n = 0; n < count; n++) {
			begin("function" n)
			end("function" n)
		}
		begin("main")
		for (n = 0; n < count; n++)
			printf "push $%d\npush $0\n1: call function%d\n" \
			    "decl 8(%%rsp)\njnz 1b\nadd $16, %%rsp\n", n % 3 + 1, n
		end("main")
	    }' | as --noexecstack -o "$1.o"
}

for count in 100000 1000000; do
	[ -f $count.o ] || generate $count
	moncc -p -o $count $count.o
	./$count
	mv mon.out $count.mon
	wrong=$(prof -h $count $count.mon 2>/dev/null | awk -v left=$count '
	    $NF ~ /^function/ && $4 == substr($NF, 9) % 3 + 1 { left-- }
	    END { print left }')
	target "wrong counts among $count functions" "$wrong" 0 " "
done

measure 5 nm nm -n 100000 -- flat prof 100000 100000.mon \
    -- graph prof --graph 100000 100000.mon \
    -- flat_large prof 1000000 1000000.mon \
    -- run ./100000 -- run_large ./1000000
show "prof, 100,000 functions" "1000 * $flat" ms
target "prof / nm -n" "$flat / $nm" 2
target "prof --graph / nm -n" "$graph / $nm" 4
target "prof's time, 1,000,000 / 100,000" "$flat_large / $flat" 12
target "prof's memory, 1,000,000 / 100,000" "$flat_large_kb / $flat_kb" 12
target "the run's time, 1,000,000 / 100,000" "$run_large / $run" 12
target "the run's memory, 1,000,000 / 100,000" "$run_large_kb / $run_kb" 12

generate 2000
moncc -p -o 2000 2000.o
rm -rf profiles && mkdir profiles
for _ in $(seq 1000); do
	PROFDIR=profiles ./2000
done
set -- profiles/*
prof --sum=sum.mon 2000 "$@" >/dev/null 2>&1
# shellcheck disable=SC2046 # the names have no spaces
measure 5 all prof 2000 "$@" -- sum prof 2000 sum.mon \
    -- tenth prof 2000 $(printf '%s\n' "$@" | head -n 100)
target "time to add up 1,000 profiles / 100" "$all / $tenth" 11
target "memory to add up 1,000 profiles / to read their sum" \
    "$all_kb / $sum_kb" 1.2
