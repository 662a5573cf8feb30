/* The flat report, whole or by thread, in the dialect's columns. */
#include "output/text.h"

#include <inttypes.h>

#include "dialect.h"
#include "output/output.h"

static void
put_thread_title(
    const struct report *report, const struct sheet *sheet, FILE *to)
{
	const struct mon_thread *thread = sheet->thread;

	if (thread->merged > 1)
		fprintf(to, "%" PRIu64 " threads", thread->merged);
	else if (thread->id == 0)
		fputs("1 thread", to);
	else
		fprintf(to, "Thread %" PRIu64, thread->id);
	if (*thread->name != '\0') {
		fputs(" (", to);
		put_printable(thread->name, to);
		putc(')', to);
	}
	fprintf(to, ": %.3f s, %.1f%%\n", seconds_of(sheet->ns),
	    percent_of(sheet->ns, report->inside_ns));
}

bool
write_text(const struct report *report, const struct options *options, FILE *to)
{
	table_writer *put_table = options->dialect->put_table;

	if (options->plot) {
		put_plot(report, options, to);
		return true;
	}
	if (report->thread_count == 0)
		put_table(report, &report->whole, options, to);
	for (size_t i = 0; i < report->thread_count; i++) {
		if (i > 0)
			putc('\n', to);
		put_thread_title(report, &report->threads[i], to);
		put_table(report, &report->threads[i], options, to);
	}
	fflush(to);
	put_sysv_summary(report, options);
	return true;
}
