// The flame graph's tree.  Stacks with the same functions share a box, whatever
// their thread or lines.  A box finds its children only when it is wide enough
// to draw, because the whole inverted tree can be the square of the input.
import { entryOf, NONE } from "./data.js";
import { sidesFor } from "./figures.js";
import { addWaits } from "./stacks.js";

/** @typedef {import("./figures.js").Figures} Figures */

/**
 * Part of a box's time: the run that it is from, and the frame of that run's
 * stacks which the box stands for.  In an inverted tree the time is that of
 * another frame, the start; otherwise the two are the same.
 * @typedef {{side: number, frame: number, start: number, ns: number}} Strand
 */

/**
 * @typedef {object} Tree
 * @property {Figures[]} sides the run and, if there is one, its base
 * @property {number} widthSide the side whose times give the widths
 * @property {boolean} isInverted
 * @property {"self" | "total"} time which of its start's times a strand has
 */

export class Box {
	/** @type {Strand[]} */
	#strands = [];
	/** @type {Box[] | null} */
	#children = null;

	/**
	 * @param {Tree} tree
	 * @param {Box | null} parent
	 * @param {number} fn NONE for the box that stands for everything
	 */
	constructor(tree, parent, fn) {
		this.tree = tree;
		this.parent = parent;
		this.fn = fn;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
		this.times = [0, 0];
		/** Those in the time that gives the width. */
		this.waits = [0, 0];
	}

	get ns() {
		return this.times[this.tree.widthSide];
	}

	/** The figures that give the widths. */
	get figures() {
		return this.tree.sides[this.tree.widthSide];
	}

	/**
	 * Adds something up over the strands that make the box's width.
	 * @param {(strand: Strand) => number} measure
	 */
	sum(measure) {
		let sum = 0;
		for (const strand of this.#strands)
			if (strand.side === this.tree.widthSide) sum += measure(strand);
		return sum;
	}

	/** @param {Strand} strand */
	add(strand) {
		const { side, start, ns } = strand;
		const { stacks, sheet } = this.figures;
		this.#strands.push(strand);
		this.times[side] += ns;
		if (sheet.waits && side === this.tree.widthSide)
			addWaits(this.waits, stacks.waitsAt(start, this.tree.time));
	}

	/**
	 * Visits where a strand leads: to its frame's callees, or to its caller.
	 * @param {Strand} strand
	 * @param {(next: Strand) => void} visit
	 */
	#follow(strand, visit) {
		const { side, frame, start, ns } = strand;
		const { stacks } = this.tree.sides[side];
		const caller = stacks.parent[frame];
		if (this.fn === NONE) visit(strand);
		else if (!this.tree.isInverted)
			stacks.visitCallees(frame, (next) =>
				visit({ side, frame: next, start: next, ns: stacks.total[next] }),
			);
		else if (caller !== NONE) visit({ side, frame: caller, start, ns });
	}

	/** @returns {Box[]} the widest first */
	get children() {
		if (this.#children) return this.#children;
		/** @type {Map<number, Box>} */
		const found = new Map();
		for (const strand of this.#strands)
			this.#follow(strand, (next) => {
				const fn = this.tree.sides[next.side].stacks.fn[next.frame];
				entryOf(found, fn, () => new Box(this.tree, this, fn)).add(next);
			});
		return (this.#children = [...found.values()]
			.filter((box) => box.ns > 0)
			.sort((a, b) => b.ns - a.ns || a.fn - b.fn));
	}

	/** The functions on the way from the root, which has none, to this box. */
	get path() {
		const path = [];
		for (let box = /** @type {Box} */ (this); box.parent; box = box.parent)
			path.push(box.fn);
		return path.reverse();
	}

	/**
	 * Follows a path as far as it exists.
	 * @param {number[]} path
	 */
	descend(path) {
		let box = /** @type {Box} */ (this);
		for (const fn of path) {
			const child = box.children.find((child) => child.fn === fn);
			if (!child) break;
			box = child;
		}
		return box;
	}
}

/** @param {import("./state.js").State} view */
export function topBox(view) {
	const { root, isInverted } = view;
	const sides = sidesFor(view);
	const widthSide = view.showsBase ? sides.length - 1 : 0;
	const time = isInverted && root === NONE ? "self" : "total";
	const top = new Box({ sides, widthSide, isInverted, time }, null, root);
	sides.forEach(({ stacks, sheet, hasStacks }, side) => {
		/** @param {number} frame */
		const add = (frame) => {
			const ns = stacks[time][frame];
			if (ns > 0) top.add({ side, frame, start: frame, ns });
		};
		if (!hasStacks) return;
		if (root !== NONE)
			stacks.visitOutermost(
				sheet,
				(frame) => (stacks.fn[frame] === root ? root : NONE),
				add,
			);
		else
			for (let frame = sheet.firstFrame; frame < sheet.endFrame; frame++)
				if (isInverted || stacks.parent[frame] === NONE) add(frame);
	});
	return top;
}

/**
 * As much of a view's zoom as its tree has.
 * @param {import("./state.js").State} view
 */
export function existingZoom(view) {
	return view.zoom.length > 0 ? topBox(view).descend(view.zoom).path : [];
}
