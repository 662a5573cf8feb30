/* Calls a function with a known value in each general register of x86-64. */

/* Not %rbp, which the hook after a prologue reads. */
#define EACH                                                                 \
	".irp r, rax, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, " \
	"r14, r15\n"

int changes_registers(void);
int moncontrol(int mode);

static __attribute__((used)) void
idle(void)
{
}

__asm__(
    ".pushsection .text\n"
    ".globl changes_registers\n"
    ".hidden changes_registers\n"
    "changes_registers:\n"
    ".irp r, rbx, r12, r13, r14, r15\n push %\\r\n.endr\n"
    ".set value, 100\n" EACH "mov $value, %\\r\n .set value, value + 1\n.endr\n"
    "call idle\n"
    ".set value, 100\n" EACH
    "cmp $value, %\\r\n jne 1f\n .set value, value + 1\n.endr\n"
    "1: setne %al\n movzbl %al, %eax\n"
    ".irp r, r15, r14, r13, r12, rbx\n pop %\\r\n.endr\n"
    "ret\n"
    ".popsection");

/* The first call takes the slow path, and those in a pause are not counted. */
int
main(void)
{
	int changes = 0;

	for (int i = 0; i < 12; i++) {
		moncontrol(i % 4 != 3);
		changes += changes_registers();
	}
	return changes;
}
