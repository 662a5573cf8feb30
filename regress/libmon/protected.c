/* Enters the runtime in each way, and starts without the C library's files. */
#include <sys/wait.h>

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

void red(long calls, long ms);

/* __libc_start_main(main, argc, argv, init, 0, the loader's exit function) */
#if defined(__aarch64__)
__asm__(".pushsection .text; .globl _start; _start: hint 34;"
	"mov x29, 0; mov x30, 0; mov x5, x0; ldr x1, [sp]; add x2, sp, 8;"
	"adr x0, main; mov x3, 0; mov x4, 0; mov x6, sp;"
	"bl __libc_start_main; .popsection");
#elif defined(__x86_64__)
__asm__(".pushsection .text; .globl _start; _start: endbr64;"
	"xor %ebp, %ebp; mov %rdx, %r9; pop %rsi; mov %rsp, %rdx;"
	"and $-16, %rsp; push %rax; push %rsp; xor %ecx, %ecx; xor %r8d, %r8d;"
	"lea main(%rip), %rdi; call __libc_start_main@PLT; .popsection");
#endif

static void
leaf(void)
{
}

static void *
work(void *unused)
{
	leaf();
	return unused;
}

static void
handler(int number)
{
	(void)number;
}

int
main(void)
{
	pid_t (*volatile start_child)(void) = vfork;
	static jmp_buf back;
	pthread_t thread;
	int status = 1;

	signal(SIGUSR1, handler);
	raise(SIGUSR1);
	if (setjmp(back) == 0)
		longjmp(back, 1);
	if (start_child() == 0)
		_exit(0);
	wait(&status);
	work(NULL);
#ifdef LIBRARY
	red(7, 50);
#endif
	return pthread_create(&thread, NULL, work, NULL) ||
	    pthread_join(thread, NULL) || status;
}
