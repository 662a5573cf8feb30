# shellcheck shell=sh source=regress/libmon/helpers.sh
# The program and all its libraries share one profile.
. "$HERE/helpers.sh"

host() {
	build libraries.c -Wl,--no-as-needed "$@" -ldl
}

load_red() {
	plugin red -p "$@"
	host -p
	run_quietly ./prog load ./red.so red 100 100 close
}

saw_red() {
	called red_leaf 100 red.so
	took red 0.06 0.14 red.so
}

tool() {
	name=$1
	shift
	"$(plain_cc -print-prog-name="$name")" "$@"
}

test_linked_with_and_without_p() {
	plugin red -p
	plugin blue
	host -p ./red.so ./blue.so
	run_quietly ./prog linked red blue
	profiles mon.out
	report
	saw_red
	called blue_leaf 0
	took blue 0.025 0.08 blue.so
	prof prog >table
	contains table 'red_leaf.*red\.so'
}

test_opened_and_closed() {
	for mode in -p --timed; do
		plugin red $mode
		plugin blue $mode
		host $mode
		run_quietly ./prog load ./red.so red 100 100 close \
		    ./blue.so blue 7 0 open
		report
		called red_leaf 100 red.so
		took red 0.06 100 red.so
		called blue_leaf 7 blue.so
	done
}

test_loaded_where_another_one_was() {
	plugin red -p
	plugin sky -p
	host -p
	run_quietly ./prog load ./red.so red 60 50 close \
	    ./sky.so sky 2000 200 close ./red.so red 40 50 close
	report
	saw_red
	called sky_leaf 2000 sky.so
	took sky 0.15 0.25 sky.so
	[ "$(sort -u out | grep -c '')" -eq 1 ] ||
	    skip 'right, but the loader did not use the address again'
}

test_closed_library_in_a_run_that_dies() {
	plugin red -p
	host -p
	# shellcheck disable=SC2086,SC3045
	(ulimit -c 0 && exits 134 $RUN ./prog load_then_die ./red.so red 100 100 close)
	report
	saw_red
}

test_relative_path_and_then_chdir() {
	plugin red -p
	host -p
	mkdir elsewhere
	run_quietly ./prog load_then_move
	cd elsewhere || exit
	report ../prog
	saw_red
}

test_runpath_still_finds_plugins() {
	plugin red -p
	mkdir plugins
	mv red.so plugins
	plain_cc -pg -o prog "$HERE/libraries.c" -L"$BUILD/lib" -lmon -ldl \
	    -Wl,--enable-new-dtags,-rpath,"$BUILD/lib:$PWD/plugins"
	run_quietly ./prog load red.so red 100 100 close
	report
	saw_red
}

test_time_in_libc() {
	host -p
	run_quietly ./prog in_libc
	report
	took '[^"]*' 0.15 0.35 '(libc|ld-musl)'
	took in_libc 0 0.03
}

test_time_in_the_vdso() {
	need_native 'there is no vDSO'
	host -p
	run_quietly ./prog in_vdso
	report
	took '[^"]*' 0.05 0.35 '(vdso|linux-gate)'
}

test_stripped_code_is_not_charged_to_a_neighbour() {
	load_red -Wl,-s
	report
	called red 1 red.so
	equal "$(sum calls '"image":"[^"]*red.so' '"name":"[^a-z_]')" 100 \
	    'calls of code without a name'
}

# GNU's objcopy renumbers the sections, but not in .dynsym.
test_stripped_library_that_lost_a_section() {
	plugin whole -Wl,-s,--build-id -UNAME -DNAME=red
	tool objcopy -R .note.gnu.build-id whole.so red.so
	host -p
	run_quietly ./prog load ./red.so red 1 100 close
	report
	took red 0.06 0.14 red.so
}

# The filler puts the library's entries pages beyond what is left mapped.
test_library_that_lost_its_unwinding_tables() {
	printf '%s\n' '.section .note.GNU-stack,"",%progbits' .text '.rept 2000' \
	    .cfi_startproc '.long 0' .cfi_endproc .endr >filler.s
	plain_cc -c filler.s
	plugin whole -p filler.o -UNAME -DNAME=red
	host -p
	for sections in '.eh_frame -R .ARM.extab' '.eh_frame* -R .ARM.ex*'; do
		# shellcheck disable=SC2086 # it holds an option
		(set -f && tool objcopy -R $sections whole.so red.so)
		run_quietly ./prog load ./red.so red 100 100 close
		report
		saw_red
	done
}

one_row_and_one_warning() {
	report
	equal "$(grep -c '"image":"[^"]*red.so' rows)" 1 rows
	equal "$(grep -c 'red\.so' advice)" 1 warnings
	called red_leaf 0
	took '[^"]*' 0.06 0.14 red.so
}

test_missing_library() {
	load_red
	rm red.so
	one_row_and_one_warning
}

test_changed_library() {
	for id in sha1 none; do
		load_red -Wl,--build-id=$id
		report
		saw_red
		plugin red -p -O1 -Wl,--build-id=$id
		one_row_and_one_warning
	done
}

test_search_path() {
	load_red
	mkdir copy
	mv red.so copy
	report --search-path=copy prog
	saw_red
}

test_separate_debug_file() {
	load_red -g
	tool objcopy --only-keep-debug red.so red.debug
	tool objcopy --strip-all --add-gnu-debuglink=red.debug red.so
	report
	saw_red
}

test_range_in_a_library() {
	plugin red -p
	host -p
	run_quietly ./prog range \
	    $((0x$(nm -S red.so | awk '$4 == "red" { print $2 }')))
	report
	called red 1 red.so
	called red_leaf 0
	took red 0.06 0.14 red.so
	sampled "$(field outside_seconds)" 0.06 0.15 'time outside'
}

test_ten_libraries_make_a_small_file_slow() {
	names='l0 l1 l2 l3 l4 l5 l6 l7 l8 l9'
	for library in $names; do
		plugin "$library" -p
	done
	host -p ./l?.so
	# shellcheck disable=SC2086
	run_quietly ./prog linked $names
	report
	called 'l[0-9]_leaf' 1000
	between "$(wc -c <mon.out | tr -d ' ')" 1 150000 bytes
}

# Either it works or it says what would.
test_profiled_module_in_a_plain_host() {
	defines __GLIBC__ || skip "this libc has no mcount, so dlopen refuses"
	plugin red -p
	plain_cc -o prog "$HERE/libraries.c" -ldl
	run ./prog load ./red.so red 100 100 open
	if [ -s err ]; then
		said '^libmon: .*LD_PRELOAD'
		[ ! -e mon.out ] || fail 'it recorded after all'
		run_quietly "$(preload)" ./prog load ./red.so red 100 100 open
	fi
	report
	saw_red
}

test_plugin_with_hooks_of_its_own_is_pointed_out() {
	defines __GLIBC__ || skip 'this libc has no RTLD_DEEPBIND or dlmopen'
	for mode in -p --timed; do
		plugin red $mode
		host $mode
		for how in 'deep close' 'deep open' 'apart close' 'apart open'; do
			# shellcheck disable=SC2086
			run ./prog load_apart $how
			profiles mon.out
			report
			called load_apart 1
			equal "$(cat err advice | grep -c 'not counted.*dlmopen')" \
			    1 "warnings for $mode $how"
		done
		run_quietly ./prog load ./red.so red 100 0 close
		report
		lacks advice 'not counted'
	done
}

# The hooks' cells are handed from each to the next, in every table.
test_many_plugins_in_turn() {
	plugin red -p
	host -p
	set --
	for round in 1 2; do
		for copy in $(seq 40); do
			[ $round -eq 2 ] || cp red.so "red$copy.so"
			set -- "$@" "./red$copy.so" red "$copy" 0 close
		done
	done
	run_quietly ./prog load "$@"
	report
	called red_leaf 1640
	for copy in 1 17 40; do
		called red_leaf $((2 * copy)) "red$copy.so"
	done
}

test_fork_while_another_thread_holds_the_loaders_lock() {
	defines __GLIBC__ || skip "only glibc leaves that lock held in a child"
	need_native 'a child of a threaded program is not safe'
	need_linux_back_end 'lists images through that lock'
	plugin red -p
	cat >held.c <<-'EOF'
	#define _GNU_SOURCE
	#include <link.h>
	#include <pthread.h>
	#include <stdio.h>
	#include <stdlib.h>
	#include <sys/wait.h>
	#include <unistd.h>
	void red(long calls, long ms);
	static volatile int is_held, is_over;
	static int hold(struct dl_phdr_info *info, size_t size, void *unused) {
		for (is_held = 1; !is_over;)
			usleep(1000);
		return 1;
	}
	static void *holder(void *unused) { dl_iterate_phdr(hold, 0); return 0; }
	int main(void) {
		pthread_t thread;
		int status = 1;
		pthread_create(&thread, 0, holder, 0);
		while (!is_held)
			usleep(1000);
		if (fork() == 0) {
			red(7, 0);
			exit(0);
		}
		is_over = 1;
		printf("%d\n", (int)wait(&status));
		return pthread_join(thread, 0) || status;
	}
	EOF
	moncc -p -pthread -o prog held.c ./red.so
	run_quietly ./prog
	report prog "mon.out.$(cat out)"
	called red_leaf 7 red.so
}

# In a real program, the thread that has the lock may be the one in the handler.
test_a_handler_does_not_wait_for_the_loaders_lock() {
	defines __GLIBC__ || skip "this tests the lock of glibc's loader"
	cat >closing.c <<-'EOF'
	void (*on_close)(void);
	__attribute__((destructor)) static void closing(void) { on_close(); }
	EOF
	cat >handler.c <<-'EOF'
	#define _GNU_SOURCE
	#include <dlfcn.h>
	#include <link.h>
	#include <mon.h>
	#include <pthread.h>
	#include <signal.h>
	#include <unistd.h>
	static pthread_t thread;
	static volatile int is_ready, is_handled;
	static void (*red)(long, long);
	static void handler(int number) {
		red(3, 0);
		monitor(0);
		monstartup(-1, 0);
		red(7, 0);
		is_handled = 1;
	}
	static void *await_signal(void *unused) {
		for (is_ready = 1; !is_handled;)
			usleep(1000);
		return 0;
	}
	static int hold(struct dl_phdr_info *info, size_t size, void *unused) {
		pthread_kill(thread, SIGUSR1);
		while (!is_handled)
			usleep(1000);
		return 1;
	}
	static void take_lock(void) { dl_iterate_phdr(hold, 0); }
	int main(void) {
		void *library = dlopen("./closing.so", RTLD_NOW);
		*(void (**)(void))dlsym(library, "on_close") = take_lock;
		red = (void (*)(long, long))dlsym(dlopen("./red.so", RTLD_NOW), "red");
		signal(SIGUSR1, handler);
		pthread_create(&thread, 0, await_signal, 0);
		while (!is_ready)
			usleep(1000);
		return dlclose(library) || pthread_join(thread, 0);
	}
	EOF
	plain_cc -shared -fPIC -o closing.so closing.c
	plugin red -p
	moncc -p -pthread -o prog handler.c -ldl
	run_quietly ./prog
	report
	called red_leaf 7 red.so
}
