/*
 * Looks at a program that is about to be started under prof --run.  A loader
 * other than our own would complain of the runtime, or refuse to start at all.
 */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "control/names.h"
#include "control/settings.h"
#include "format/elf.h"
#include "format/run.h"
#include "guest/unix/launch.h"
#include "os/unix/elf.h"

enum {
	MOST_INTERPRETERS = 4 /* of scripts, one for the other */
};

struct program {
	const struct mon_launch *launch;
	char *const *envp;
	char path[MON_PATH_SIZE], loader[MON_PATH_SIZE];
	struct stat status;
	bool has_other_loader;
};

static bool
find_file(struct program *program)
{
	struct mon_search search = {
	    program->launch->file, program->launch->directories};

	while (mon_unix_next_path(&search, program->path))
		if (MON_SYS(stat)(program->path, &program->status) == 0 &&
		    S_ISREG(program->status.st_mode) &&
		    (program->status.st_mode & 0111) != 0)
			return true;
	return false;
}

/* The result ends with a NUL, and lasts until the next call. */
static struct mon_bytes
read_part(const char *path, uint64_t offset)
{
	static uint8_t part[MON_PATH_SIZE];
	const int descriptor = MON_SYS(open)(
	    path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0);
	ssize_t size = 0;

	if (descriptor >= 0) {
		size = MON_SYS(pread)(
		    descriptor, part, sizeof(part) - 1, (off_t)offset);
		MON_SYS(close)(descriptor);
	}
	size = size > 0 ? size : 0;
	part[size] = '\0';
	return (struct mon_bytes){part, (size_t)size};
}

static void
copy_word(char to[MON_PATH_SIZE], const uint8_t *from, const char *ends)
{
	const size_t length = strcspn((const char *)from, ends);

	memcpy(to, from, length);
	to[length] = '\0';
}

/* Follows a script to its interpreter.  False if no ELF file is found. */
static bool
read_loader(struct program *program)
{
	struct mon_bytes part = read_part(program->path, 0);
	struct mon_elf_segment segment;
	struct mon_elf elf;

	for (int i = 0; i < MOST_INTERPRETERS && part.data[0] == '#' &&
	     part.data[1] == '!';
	     i++) {
		copy_word(program->path,
		    part.data + 2 + strspn((char *)part.data + 2, " \t"),
		    " \t\n");
		part = read_part(program->path, 0);
	}
	if (!mon_elf_header(part, &elf))
		return false;
	part = read_part(program->path, elf.segments_at);
	program->loader[0] = '\0';
	for (size_t i = 0;
	     i < elf.segment_count && mon_elf_segment(&elf, part, i, &segment);
	     i++)
		if (segment.type == MON_PT_INTERP) {
			copy_word(program->loader,
			    read_part(program->path, segment.offset).data, "");
			break;
		}
	if (program->loader[0] == '\0' && mon_is_named_as_loader(program->path))
		copy_word(program->loader, (const uint8_t *)program->path, "");
	return true;
}

/*
 * A static program does not know which loader the runtime is for.  A loader of
 * the same size is taken for a copy, such as a bundled program brings.
 */
static bool
is_other_loader(const char *loader)
{
	const char *own = mon_unix_loader();
	struct stat one, other;

	return own != NULL && *loader != '\0' && strcmp(loader, own) != 0 &&
	    MON_SYS(stat)(loader, &one) == 0 &&
	    MON_SYS(stat)(own, &other) == 0 && one.st_size != other.st_size;
}

/* One file serves for all the runs of a program. */
static void
leave_word(const char *kind, const char *path)
{
	static char directory[MON_PATH_SIZE];
	static struct mon_text whole, name;

	mon_os_directory(directory);
	mon_text_join(&whole, mon_os_is_absolute(path) ? "" : directory, path);
	mon_text_join(&name, mon_profile_directory(), kind);
	mon_text_add_number(&name, mon_crc32(0, whole.data, whole.size));
	mon_os_write(
	    name.data, (struct mon_bytes){(uint8_t *)whole.data, whole.size});
}

static void
vet(void *argument)
{
	static const char variable[] = "PROFDIR=";
	struct program *program = argument;
	const char *setting = mon_unix_find_variable(program->envp, variable);

	if (!find_file(program) || !read_loader(program))
		return;
	program->has_other_loader = is_other_loader(program->loader);
	if (setting != NULL && strcmp(setting, variable) == 0)
		return; /* no profile is wanted of it */
	if (setting == NULL ||
	    strcmp(setting + strlen(variable), mon_profile_directory()) != 0)
		leave_word(MON_STRAYED, program->path);
	else if (program->has_other_loader || program->loader[0] == '\0' ||
	    (program->status.st_mode & (S_ISUID | S_ISGID)) != 0 ||
	    mon_unix_find_variable(program->envp, "LD_PRELOAD=") == NULL)
		leave_word(MON_NOT_PRELOADED, program->path);
}

bool
mon_unix_vet_program(const struct mon_launch *launch, char *const envp[])
{
	static struct program program;

	/* A spare copy of the runtime has never read its settings. */
	if (!mon_has_profile_directory() || !mon_is_under_prof())
		return false;
	program.launch = launch;
	program.envp = envp;
	program.has_other_loader = false;
	mon_os_with_files(vet, &program);
	return program.has_other_loader;
}
