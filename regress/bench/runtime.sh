# shellcheck shell=sh disable=SC2154 # measure sets variables
# The runtime's other costs: starting, memory, disk and plugins.

threads=200

gcc -O2 -pthread -o plain "$HERE/loads.c"
moncc -p -O2 -pthread -o libmon "$HERE/loads.c"

measure 300 plain ./plain -- libmon ./libmon
target "start and exit of an empty program" "1000 * ($libmon - $plain)" 1 ms

measure 3 plain_one ./plain idle 1 -- plain_many ./plain idle $threads \
    -- one ./libmon idle 1 -- many ./libmon idle $threads
target "memory for an idle thread" \
    "($many_kb - $one_kb - $plain_many_kb + $plain_one_kb) / ($threads - 1)" \
    256 KB

awk 'BEGIN {
	print "#include <pthread.h>\nvolatile long calls;"
	for (i = 0; i < 5000; i++)
		print "void g" i "(void) { calls++; } void f" i "(void) { g" i "(); }"
	print "void *run(void *unused) {"
	for (i = 0; i < 5000; i++)
		print "f" i "();"
	print "return unused; }\nint main(void) { pthread_t t;"
	print "for (int i = 0; i < 250; i++) {"
	print "pthread_create(&t, 0, run, 0); pthread_join(t, 0); } }"
}' >arcs.c
moncc -p -pthread -o arcs arcs.c
measure 1 arcs ./arcs
target "memory for 250 threads in turn over 10,000 arcs" "$arcs_kb / 1024" 100 MB

moncc -p -O2 -pthread -DLARGE -o large "$HERE/loads.c"
rm -f mon.out*
./large children 100
target "disk for 100 idle children of a 2 MB program" \
    "$(du -ck mon.out.* | awk 'END { print $1 }') / 1024" 5 MB
rm mon.out*

measure 5 plain_forks ./plain children 200 -- forks ./libmon children 200
show "added to a child that ends at once" \
    "1000 * ($forks - $plain_forks) / 200" ms
rm mon.out*

cat >plugin.c <<END
volatile long calls;
__attribute__((noinline)) void leaf(void) { calls++; }
void run(int times) { while (times-- > 0) leaf(); }
END
# Only the first 31 would count in line, and so flatter the smaller run.
moncc -p --hook-only -O2 -shared -fPIC -o plugin.so plugin.c
for number in $(seq 400); do
	ln -f plugin.so "plugin$number.so"
done
measure "$ROUNDS" few ./libmon plugins 40 -- many ./libmon plugins 400
target "loading 400 plugins in turn / loading 40" "$many / $few" 12

# At 20,000 samples a second, 45 s stand for an hour at the default rate.
measure 1 short PROFHZ=20000 ./libmon tangled 15 \
    -- long PROFHZ=20000 ./libmon tangled 45
show "memory after an hour's samples of random stacks" "$long_kb / 1024" MB
target "the same / after a third of that" "$long_kb / $short_kb" 1.1
