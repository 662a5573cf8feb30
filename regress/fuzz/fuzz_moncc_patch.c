/* The input is a linked file, whose pads moncc fills in. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <sys/mman.h>
#include <sys/stat.h>

#include <unistd.h>

#include "moncc_words.h"

/* So that an error does not leave the file open. */
static FILE *open_file;
#define fopen(path, mode) (open_file = fopen(path, mode))
#define fclose(file) (open_file = NULL, fclose(file))

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../compat/moncc/files.c"
#include "../../compat/moncc/patch/aarch64.c"
#include "../../compat/moncc/patch/image.c"
#include "../../compat/moncc/patch/patch.c"
#include "../../compat/moncc/patch/x86_64.c"
#include "../../libmon/format/elf.c"
/* NOLINTEND(bugprone-suspicious-include) */

const char dir_separators[] = "/";

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const int descriptor = memfd_create("image", 0);
	struct stat status;

	if (write(descriptor, data, size) != (ssize_t)size)
		abort();
	if (setjmp(died) == 0)
		patch_image(
		    formatted("/proc/self/fd/%d", descriptor), size % 2);
	if (open_file != NULL)
		(fclose)(open_file);
	open_file = NULL;
	if (fstat(descriptor, &status) != 0 || status.st_size != (off_t)size)
		abort();
	close(descriptor);
	free_all();
	return 0;
}
