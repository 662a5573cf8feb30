# shellcheck shell=sh disable=SC2086 source=regress/libmon/helpers.sh
# What the cases of this folder share.  They build with the moncc of HOST_BUILD,
# as regress/ports sets it, and run under one wine prefix that stays in BUILD.
. "$HERE/../libmon/helpers.sh"

if ! defines _WIN32 || [ -z "$HOST_BUILD" ]; then
	skip "needs the Windows build: make test-ports PORTS=windows"
fi
need flock wineserver

# A crash must end the program, not start a debugger.
WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml=d'
WINEPREFIX=$BUILD/wine WINEPATH=Z:$BUILD/bin WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES WINEPREFIX WINEPATH WINEDEBUG

# wine's services inherit the output of whatever starts them, and linger.
mkdir -p "$WINEPREFIX"
flock -o "$WINEPREFIX" sh -c 'wineserver -p10; wine cmd /c exit' \
    >wine.log 2>&1 || fail "wine does not start:" "$(cat wine.log)"

moncc() {
	MONCC=$CC "$HOST_BUILD/bin/moncc" -L"$BUILD/lib" "$@"
}

tool() {
	tool_name=$1
	shift
	"${CC%gcc*}$tool_name" "$@"
}

# build SOURCE [FLAG ...]: makes prog.exe.  scenario.h uses winpthreads' clocks.
build() {
	source=$1
	shift
	moncc -o prog.exe "$HERE/$source" -static -pthread "$@"
}

# plugin NAME [FLAG ...]: makes NAME.dll, which exports NAME(calls, ms).
plugin() {
	name=$1
	shift
	moncc -shared -DNAME="$name" -o "$name.dll" "$HERE/../libmon/plugin.c" \
	    -static -pthread "$@"
}

# play SCENARIO [ARGUMENT ...]: runs prog.exe, and reports on it.
play() {
	run_quietly ./prog.exe "$@"
	report prog.exe
}
