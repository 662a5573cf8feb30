/* Finds the file of the program. */
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>

#include "os/linux/linux.h"
#include "os/unix/elf.h"

static char path[MON_PATH_SIZE];

/* Skips the character after it too. */
static uintptr_t
take_hexadecimal(const char **text)
{
	uintptr_t number = 0;
	char digit;

	while ((digit = *(*text)++) >= '0')
		number = number * 16 +
		    (uintptr_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
	return number;
}

/* A line of the maps has "LOW-HIGH " at its start, and any path at its end. */
static bool
take_path_if_at(const char *line, uintptr_t address)
{
	const char *file = strchr(line, '/');

	if (file == NULL || take_hexadecimal(&line) > address ||
	    take_hexadecimal(&line) <= address)
		return false;
	strncpy(path, file, sizeof(path) - 1);
	return true;
}

static void
find_mapped_file(uintptr_t address)
{
	static char text[2 * MON_PATH_SIZE];
	const int descriptor =
	    mon_sys_open("/proc/self/maps", O_RDONLY | O_CLOEXEC, 0);
	off_t offset = 0;
	char *line, *end;
	ssize_t size;

	if (descriptor < 0)
		return;
	do {
		size =
		    mon_sys_pread(descriptor, text, sizeof(text) - 1, offset);
		text[size > 0 ? size : 0] = '\0';
		for (line = text; (end = strchr(line, '\n')) != NULL;
		     line = end + 1) {
			*end = '\0';
			if (take_path_if_at(line, address))
				break;
		}
		offset += line - text;
	} while (path[0] == '\0' && line > text);
	mon_sys_close(descriptor);
}

/*
 * After "ld.so program", the kernel knows only of the loader, which needed no
 * other.  The arguments are no guide, since --argv0 changes them.
 */
const char *
mon_unix_program_path(uintptr_t code)
{
	if (mon_unix_loader() != NULL && mon_linux_auxiliary(AT_BASE) == 0)
		find_mapped_file(code);
	else
		MON_CALL(readlinkat, AT_FDCWD, "/proc/self/exe", path,
		    sizeof(path) - 1);
	return path[0] != '\0' ? path : mon_os_program_name();
}
