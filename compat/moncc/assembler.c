#include "assembler.h"

#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "system.h"

#define FOLDER "/lib/mon/lto/" /* under the root */
#define GREETING "--moncc"     /* with this option it just succeeds */

#define ASSEMBLER "MONCC_LTO_ASSEMBLER"
#define TREATMENT "MONCC_LTO_TREATMENT" /* its fields, between slashes */

enum field {
	DROPS_LINES,
	HAS_HOOKS_FIRST,
	HAS_ROOM,
	FIRST_FILE
};

enum {
	LONGEST_VARIABLE = 120 * 1024 /* Linux refuses to pass much more */
};

static const char *
chosen_assembler(const struct compiler *compiler, const struct request *request,
    const char *first_option)
{
	struct words command = target_command(compiler, request, first_option);
	const char *path;

	ADD(&command, "-print-prog-name=as");
	path = output_of(command.at);
	return path != NULL ? copy(path, strcspn(path, "\n")) : "as";
}

/*
 * A compiler may have been built to use one assembler, whatever -B says.  Nor
 * can it start a moncc that needs an emulator.
 */
static bool
is_stand_in_run(const struct compiler *compiler, const struct request *request)
{
	const char *dir = JOIN(compiler->root, FOLDER);

	return compiler->gcc && !compiler->is_windows &&
	    is_program(JOIN(dir, "as")) &&
	    output_of(LIST(JOIN(dir, "as"), GREETING)) != NULL &&
	    has_prefix(
		chosen_assembler(compiler, request, JOIN("-B", dir)), dir);
}

/* Every plan asks, and finding out takes two processes. */
bool
can_stand_in(const struct compiler *compiler, const struct request *request)
{
	static bool is_known, can;

	if (!is_known)
		can = is_stand_in_run(compiler, request);
	is_known = true;
	return can;
}

void
stand_in(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const struct treatment *treatment)
{
	struct words fields = {0};
	size_t length = 0;

	ADD(&fields,
	    formatted("%d/%d/%d", treatment->drops_lines,
		treatment->has_hooks_first, treatment->has_room));
	for (size_t i = 0; i < request->files.count; i++) {
		const char *name = base_name(request->files.at[i]);

		if ((length += strlen(name) + 1) < LONGEST_VARIABLE)
			ADD(&fields, "/", name);
	}
	set_variable(TREATMENT, join_list(fields.at));
	set_variable(ASSEMBLER, chosen_assembler(compiler, request, NULL));
	ADD(&additions->first, JOIN("-B", compiler->root, FOLDER));
}

int
assemble(const char *const *arguments)
{
	const char *assembler = getenv(ASSEMBLER), *text = getenv(TREATMENT);
	const struct words fields = split(text != NULL ? text : "", "/");
	struct treatment treatment = {.orders = true};
	struct words command = {0};
	int status;

	if (in_list(GREETING, arguments))
		return 0;
	if (assembler == NULL || fields.count < FIRST_FILE)
		die("this is not an assembler, but a part of moncc -flto");
	treatment.drops_lines = *fields.at[DROPS_LINES] == '1';
	treatment.has_hooks_first = *fields.at[HAS_HOOKS_FIRST] == '1';
	treatment.has_room = *fields.at[HAS_ROOM] == '1';
	add_list(&treatment.files, fields.at + FIRST_FILE);
	ADD(&command, assembler);
	add_list(&command, arguments);
	status = run(command.at);
	for (size_t i = 1; status == 0 && i + 1 < command.count; i++)
		if (strcmp(command.at[i], "-o") == 0)
			treat_object(command.at[i + 1], &treatment);
	return status;
}
