/* The call graph for Graphviz. */
#include <inttypes.h>
#include <stdlib.h>

#include "output/escape.h"
#include "output/output.h"

enum {
	MOST_NODES = 80, /* more are slow to lay out and hard to read */
	LONGEST_LABEL = 100
};

/*
 * Chooses the costliest functions.  Their callers and callees that lie outside
 * the profiled range, or that --only left out, are drawn too, with dashes.
 */
static bool *
choose_nodes(const struct report *report, const struct options *options,
    struct advice *advice)
{
	const struct graph *graph = &report->graph;
	const struct sheet *sheet = &report->whole;
	struct mon_pair *order = allocate(sheet->count, 2 * sizeof(*order));
	bool *is_drawn = allocate(report->function_count, sizeof(*is_drawn));
	size_t count = sheet->count;

	for (size_t i = 0; i < count; i++)
		order[i] = (struct mon_pair){
		    ~graph->nodes[sheet->rows[i].function].total_ns,
		    sheet->rows[i].function};
	mon_sort(order, order + count, count);
	if (count > MOST_NODES && !options->show_unused && options->top == 0) {
		advise(advice,
		    "the picture has the costliest %d of %zu functions; -z "
		    "gives them all, and --top or --only others",
		    MOST_NODES, count);
		count = MOST_NODES;
	}
	for (size_t i = 0; i < count; i++)
		is_drawn[order[i].value] = true;
	for (size_t i = 0; i < graph->arc_count; i++) {
		const struct arc *arc = &graph->arcs[i];
		const bool is_inward = graph->nodes[arc->callee].is_reported;

		if (is_reported_arc(graph, arc) &&
		    report->choices[is_inward ? arc->caller : arc->callee] !=
			MINOR &&
		    is_inward != graph->nodes[arc->caller].is_reported &&
		    is_drawn[is_inward ? arc->callee : arc->caller])
			is_drawn[is_inward ? arc->caller : arc->callee] = true;
	}
	is_drawn[report->frames->spontaneous] = false;
	free(order);
	return is_drawn;
}

static void
put_node(const struct report *report, uint32_t function, FILE *to)
{
	const struct node *node = &report->graph.nodes[function];
	const uint64_t calls = report->costs[function].calls;
	const double total = percent_of(node->total_ns, report->whole.all_ns);
	const double self =
	    percent_of(report->costs[function].self_ns, report->whole.ns);
	struct arena memory = {0};

	fprintf(to, "\tf%" PRIu32 " [label=\"", function);
	put_dot_text(
	    label_of(report->frames, function, &memory), LONGEST_LABEL, to);
	if (node->is_reported)
		fprintf(to, "\\n%.1f%% (%.1f%% self)", total, self);
	if (calls > 0)
		fprintf(to, "\\n%" PRIu64 " call%s%s", calls,
		    calls == 1 ? "" : "s",
		    has_partial_count(report, function) ? " (partial)" : "");
	if (node->is_reported)
		fprintf(to, "\", fillcolor=\"0.07 %.2f 1\", fontsize=%.0f];\n",
		    0.05 + total / 140, 12 + self / 4);
	else
		fputs("\", style=dashed];\n", to);
	arena_free(&memory);
}

static void
put_edge(const struct report *report, const struct arc *arc, FILE *to)
{
	const double share = percent_of(arc->total_ns, report->whole.all_ns);

	fprintf(to, "\tf%" PRIu32 " -> f%" PRIu32 " [penwidth=%.1f, label=\"",
	    arc->caller, arc->callee, 0.7 + share / 20);
	if (arc->total_ns > 0)
		fprintf(to, " %.1f%%\\n", share);
	if (arc->calls > 0)
		fprintf(to, " %" PRIu64 "x\\n", arc->calls);
	if (arc->position != NO_POSITION)
		fprintf(to, " line %" PRIu32,
		    line_at(report->frames, arc->position));
	fputs("\"];\n", to);
}

void
write_dot(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	const struct graph *graph = &report->graph;
	bool *is_drawn = choose_nodes(report, options, advice);

	fputs("digraph profile {\n"
	      "\tnode [shape=box, style=filled, fontname=Helvetica];\n"
	      "\tedge [fontname=Helvetica, fontsize=10, color=gray40];\n",
	    to);
	if (report->whole.all_ns != report->whole.ns)
		fprintf(to,
		    "\tlabel=\"Totals are of all %.3f s, and self times of the "
		    "%.3f s in the profiled range\";\n",
		    seconds_of(report->whole.all_ns),
		    seconds_of(report->whole.ns));
	for (uint32_t i = 0; i < report->function_count; i++)
		if (is_drawn[i])
			put_node(report, i, to);
	/* The hook has so many callers that its edges would hide the rest. */
	for (size_t i = 0; i < graph->arc_count; i++) {
		const struct arc *arc = &graph->arcs[i];

		if (is_drawn[arc->caller] && is_drawn[arc->callee] &&
		    arc->callee != report->symbols->hook &&
		    is_reported_arc(graph, arc))
			put_edge(report, arc, to);
	}
	fputs("}\n", to);
	free(is_drawn);
}
