# shellcheck shell=sh source=regress/prof/made.sh
# The recipes of the README and of profiling(7), as they are written there.
. "$TOP/regress/prof/made.sh"

PATH=$BUILD/bin:$PATH
unset CFLAGS LDFLAGS

# A library, and a program that calls it 1000 times.
project() {
	cat >work.c <<-EOF
	volatile long sink;
	void work(void) { for (int i = 0; i < 20000; i++) sink = sink + i; }
	EOF
	cat >prog.c <<-EOF
	void work(void);
	int main(void) { for (int i = 0; i < 1000; i++) work(); return 0; }
	EOF
}

# counted CALLS: of work(), in the report in the file out.
counted() {
	contains out " $1 +[0-9.]+ +work( \\[.*\\])?\$"
	lacks err 'not in the report|is missing|has changed|killed|still running'
}

test_first_profile() {
	project
	moncc -O2 -g -p -o prog prog.c work.c
	exits 0 prof --run ./prog
	counted 1000
}

test_did_my_change_help_and_the_gate() {
	project
	moncc -O2 -g -p -o prog prog.c work.c
	exits 0 prof --save=base.mon --run ./prog
	exits 0 prof --diff=base.mon --fail-over=2 --run ./prog
	sed 's/1000/1200/' prog.c >changed.c
	moncc -O2 -g -p -o prog changed.c work.c
	exits 0 prof --diff=base.mon --run ./prog
	contains out ' 1000 +1200 +\+200  work$'
	exits 3 prof --diff=base.mon --fail-over=2 --run ./prog
	contains err 'from 1000 to 1200: work$'
}

test_autotools() {
	need autoreconf automake libtoolize
	project
	cat >configure.ac <<-EOF
	AC_INIT([prog], [1])
	AM_INIT_AUTOMAKE([foreign])
	AC_PROG_CC
	LT_INIT([disable-static])
	AC_CONFIG_FILES([Makefile])
	AC_OUTPUT
	EOF
	cat >Makefile.am <<-EOF
	lib_LTLIBRARIES = libwork.la
	libwork_la_SOURCES = work.c
	bin_PROGRAMS = prog
	prog_LDADD = libwork.la
	TESTS = prog
	EOF
	exits 0 autoreconf -i
	exits 0 ./configure CC="moncc -p"
	exits 0 make
	exits 0 prof --run make check
	counted 1000
	./prog
	exits 0 prof prog
	counted 1000
}

test_cmake() {
	need cmake ctest
	project
	cat >CMakeLists.txt <<-EOF
	cmake_minimum_required(VERSION 3.13)
	project(prog C)
	add_library(work SHARED work.c)
	add_executable(prog prog.c)
	target_link_libraries(prog work)
	enable_testing()
	add_test(NAME prog COMMAND prog)
	EOF
	exits 0 env CC="moncc -p" cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo
	exits 0 cmake --build build
	exits 0 prof --run ctest --test-dir build
	counted 1000
}

test_meson() {
	need meson ninja
	project
	cat >meson.build <<-EOF
	project('prog', 'c')
	work = shared_library('work', 'work.c')
	test('prog', executable('prog', 'prog.c', link_with: work))
	EOF
	exits 0 env CC="moncc -p" meson setup --buildtype=debugoptimized build
	exits 0 meson compile -C build
	exits 0 prof --run meson test -C build
	counted 1000
}

test_mpi() {
	need mpicc mpiexec
	project
	cat >prog.c <<-EOF
	#include <mpi.h>
	void work(void);
	int main(int argc, char **argv) {
		MPI_Init(&argc, &argv);
		for (int i = 0; i < 1000; i++)
			work();
		return MPI_Finalize();
	}
	EOF
	# Keep the ranks off the network, and let Open MPI run as root.
	export HYDRA_IFACE=lo UCX_TLS=self,sm OMPI_MCA_btl=self,vader \
	    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
	MPICH_CC=moncc OMPI_CC=moncc mpicc -O2 -g -p -o prog prog.c work.c
	exits 0 mpiexec -n 2 ./prog
	exits 0 prof --job prog
	counted 2000
	exits 0 prof --run mpiexec -n 2 ./prog
	counted 2000
}

test_python_extension() {
	need python3
	python3 -c 'import os, setuptools, sysconfig
os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ||
	    lack_tool "python3 lacks setuptools or its headers"
	project
	cat >ext.c <<-EOF
	#include <Python.h>
	void work(void);
	static PyObject *call(PyObject *self, PyObject *none) {
		work();
		Py_RETURN_NONE;
	}
	static PyMethodDef methods[] = {{"call", call, METH_NOARGS}, {0}};
	static PyModuleDef module = {PyModuleDef_HEAD_INIT, "ext", 0, 0, methods};
	PyMODINIT_FUNC PyInit_ext(void) { return PyModule_Create(&module); }
	EOF
	cat >setup.py <<-EOF
	from setuptools import Extension, setup
	setup(name="ext", ext_modules=[Extension("ext", ["ext.c", "work.c"])])
	EOF
	printf 'import ext\nfor _ in range(1000): ext.call()\n' >script.py
	exits 0 env CC="moncc -p" python3 setup.py build_ext --inplace
	exits 0 prof --image='ext.*' --run python3 script.py
	counted 1000
}

# A master and two workers, each of which sleeps in every request.
test_server() {
	[ -d /proc/self/task ] || skip '--pid needs Linux'
	cat >prog.c <<-EOF
	#include <sys/wait.h>
	#include <unistd.h>
	void work(void);
	__attribute__((noinline)) void handle(void) { usleep(2000); work(); }
	int main(void) {
		for (int i = 0; i < 2; i++)
			if (fork() == 0) {
				alarm(60);
				handle();
				write(1, "\n", 1);
				while (access("stop", F_OK) != 0)
					handle();
				return 0;
			}
		while (wait(0) > 0)
			continue;
		return 0;
	}
	EOF
	echo 'volatile long sink; void work(void) { sink = 1; }' >work.c
	moncc -g -p -o prog prog.c work.c
	mkfifo ready
	./prog >ready &
	pid=$!
	{ read -r _ && read -r _; } <ready

	exits 0 prof --pid=$pid --job --for=0.3 --processes --top=5
	equal "$(grep -c '^Process [0-9]* (prog)' out)" 2 tables
	exits 0 prof --pid=$pid --job --for=0.3 --wall
	contains out ' handle at prog\.c:4$'
	exits 0 prof --pid=$pid --job --for=0.3 --save=before.mon
	exits 0 prof --pid=$pid --job --for=0.6 --diff=before.mon
	contains out ' \+[0-9]+  work$'
	for _ in 1 2; do
		sleep 0.2
		exits 0 prof --pid=$pid --job --since=mark.mon --save=mark.mon
		counted '[0-9]+'
	done
	touch stop
	wait $pid
	exits 0 prof --job prog
	counted '[0-9]+'
}
