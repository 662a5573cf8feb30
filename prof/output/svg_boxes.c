#include "output/svg_boxes.h"

#include <stdlib.h>
#include <string.h>

#include "output/flames.h"
#include "output/output.h"

#define GATHERING UINT32_MAX /* in place of a position */

struct merger {
	const struct report *report;
	struct boxes *boxes;
	struct table keys;
	const char **labels; /* of the report's stacks */
};

static uint32_t
box_for(struct merger *merger, uint32_t parent, uint32_t identity,
    uint32_t position)
{
	const uint64_t key[] = {(uint64_t)parent << 32 | identity, position};
	struct boxes *boxes = merger->boxes;
	uint32_t number;

	if (table_add(&merger->keys, key, &number)) {
		boxes->items =
		    make_room(boxes->items, number, sizeof(*boxes->items));
		boxes->items[boxes->count++] = (struct box){.parent = parent};
	}
	return number;
}

static void
add_side(struct merger *merger, const struct report *side)
{
	const struct report *report = merger->report;
	uint32_t *numbers = allocate(side->stacks.count, sizeof(*numbers));

	for (size_t i = 1; i < side->stacks.count; i++) {
		const struct stack *stack = &side->stacks.items[i];
		struct box *box;

		if (stack->total_ns == 0)
			continue;
		numbers[i] = box_for(merger, numbers[stack->parent],
		    identity_of(report, side, stack->function),
		    stack->position);
		box = &merger->boxes->items[numbers[i]];
		if (side != report) {
			increase(&box->base_ns, stack->total_ns);
			continue;
		}
		box->label = merger->labels[i];
		box->function = stack->function;
		box->is_wanted = is_wait_label(side->frames, stack->function) ?
		    merger->boxes->items[box->parent].is_wanted :
		    !is_minor_change(report, side, stack->function);
		increase(&box->self_ns, stack->self_ns);
		increase(&box->ns, stack->total_ns);
		if (is_wait_label(side->frames, stack->function))
			increase(&merger->boxes->items[box->parent].self_ns,
			    stack->self_ns);
	}
	free(numbers);
}

/* Parents stay before their children, since their numbers are lower. */
static int
compare_boxes(const void *one, const void *other)
{
	const struct box *a = *(struct box *const *)one;
	const struct box *b = *(struct box *const *)other;
	int order;

	if (a->parent != b->parent)
		return a->parent < b->parent ? -1 : 1;
	order = strcmp(a->label, b->label);
	return order != 0 ? order : a < b ? -1 : 1;
}

static void
gather_small_boxes(struct merger *merger, uint64_t least_ns)
{
	struct boxes *boxes = merger->boxes;
	const struct frames *frames = merger->report->frames;
	const size_t count = boxes->count;

	for (size_t i = count - 1; i > 0; i--) {
		const struct box *box = &boxes->items[i];
		struct box *parent = &boxes->items[box->parent];

		parent->is_wanted |= box->is_wanted;
		if (box->ns == 0 && (box->parent == 0 || parent->ns > 0))
			increase(&boxes->gone_ns, box->base_ns);
	}
	for (size_t i = 1; i < count; i++) {
		const struct box box = boxes->items[i];
		struct box *other;
		uint32_t number;

		if (box.is_wanted && box.ns >= least_ns)
			continue;
		boxes->items[i].label = NULL;
		if (box.ns == 0 ||
		    (box.parent != 0 && boxes->items[box.parent].label == NULL))
			continue;
		number = box_for(merger, box.parent, NO_FUNCTION, GATHERING);
		other = &boxes->items[number];
		other->function = frames->other;
		other->label = frames->functions[frames->other].name;
		other->gathered++;
		increase(&other->ns, box.ns);
	}
}

/* In alphabetical order, so that the graphs of two runs look alike. */
static void
place_boxes(struct boxes *boxes)
{
	struct box **order = allocate(boxes->count, sizeof(struct box *));
	size_t count = 0;

	for (size_t i = 1; i < boxes->count; i++)
		if (boxes->items[i].label != NULL)
			order[count++] = &boxes->items[i];
	qsort(order, count, sizeof(struct box *), compare_boxes);
	for (size_t i = 0; i < count; i++) {
		struct box *box = order[i];
		const struct box *parent = &boxes->items[box->parent];

		box->left_ns = i > 0 && order[i - 1]->parent == box->parent ?
		    mon_saturating_add(
			order[i - 1]->left_ns, order[i - 1]->ns) :
		    parent->left_ns;
		box->depth = parent->depth + 1;
		if (box->depth > boxes->deepest)
			boxes->deepest = box->depth;
	}
	free(order);
}

void
list_boxes(const struct report *report, uint64_t least_ns, struct boxes *boxes)
{
	struct merger merger = {report, boxes, .keys.width = 2};

	*boxes = (struct boxes){0};
	merger.labels = label_stacks(report, &boxes->memory);
	box_for(&merger, 0, NO_FUNCTION, NO_POSITION);
	add_side(&merger, report);
	if (report->base != NULL)
		add_side(&merger, report->base);
	gather_small_boxes(&merger, least_ns);
	table_free(&merger.keys);
	place_boxes(boxes);
}

void
free_boxes(struct boxes *boxes)
{
	free(boxes->items);
	arena_free(&boxes->memory);
}
