/* Recognises the stubs through which ntdll and win32u enter the kernel. */
#include <string.h>

#include "os/windows/machine.h"

enum {
	STUB_SIZE = 32,
	FIRST_RETURN = 10 /* after the opening, the number and "syscall" */
};

uintptr_t
mon_machine_system_call(const struct mon_code *code, uintptr_t pc)
{
	/* mov %rcx, %r10; mov $NUMBER, %eax */
	static const uint8_t opening[] = {0x4c, 0x8b, 0xd1, 0xb8};
	const uint8_t ret = 0xc3;

	if (*(const uint8_t *)pc != ret)
		return 0;
	for (uintptr_t stub = pc - FIRST_RETURN;
	     stub > pc - STUB_SIZE && stub >= code->low; stub--)
		if (memcmp((const void *)stub, opening, sizeof(opening)) == 0)
			return stub;
	return 0;
}
