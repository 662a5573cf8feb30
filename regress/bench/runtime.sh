# shellcheck shell=sh disable=SC2154 # measure sets variables
# The runtime's other costs: sampling, starting and memory.

threads=200

gcc -O2 -pthread -o plain "$HERE/loads.c"
moncc -p -O2 -pthread -o libmon "$HERE/loads.c"

measure "$ROUNDS" rare PROFHZ=1 ./libmon deep -- usual ./libmon deep
target "sampling 30 frames at the default rate" "100 * ($usual / $rare - 1)" 1 %

measure 300 plain ./plain -- libmon ./libmon
target "start and exit of an empty program" "1000 * ($libmon - $plain)" 1 ms

measure 3 plain_one ./plain idle 1 -- plain_many ./plain idle $threads \
    -- one ./libmon idle 1 -- many ./libmon idle $threads
target "memory for an idle thread" \
    "($many_kb - $one_kb - $plain_many_kb + $plain_one_kb) / ($threads - 1)" \
    256 KB

# At 20,000 samples a second, 45 s stand for an hour at the default rate.
measure 1 short PROFHZ=20000 ./libmon tangled 15 \
    -- long PROFHZ=20000 ./libmon tangled 45
show "memory after an hour's samples of random stacks" "$long_kb / 1024" MB
target "the same / after a third of that" "$long_kb / $short_kb" 1.1
