# shellcheck shell=sh
printf '%s\r\n' title '0 100 a b' '0x10 0x8 c' '' '80 ffff a b' >seeds/perf_map/small
