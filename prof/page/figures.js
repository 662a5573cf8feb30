// The times and counts of one run, for the whole process or for one thread.
import {
	data,
	entryOf,
	isLibrary,
	KIND,
	KNOWS_CALLERS,
	NO_POSITION,
	NONE,
} from "./data.js";
import { isOneFunction } from "./names.js";
import { Stacks } from "./stacks.js";

/** @typedef {import("./data.js").Base} Run */
/** @typedef {import("./data.js").Sheet} Sheet */

/**
 * A caller or a callee, and what passed between it and a function.
 * @typedef {object} Neighbour
 * @property {number} fn
 * @property {number} ns
 * @property {number} calls
 * @property {boolean} isRecursive the callee was already on the stack
 */

/**
 * @typedef {object} LineCost
 * @property {number} self
 * @property {number} total with all that the line called
 * @property {number} calls that the line made
 * @property {Set<number>} callees
 */

/** @type {Map<Run, Stacks[]>} plain and folded, each made when first needed */
const knownStacks = new Map();

export class Figures {
	/**
	 * @param {Run} run
	 * @param {Sheet} sheet
	 * @param {boolean} folds
	 */
	constructor(run, sheet, folds) {
		const count = data.functions.name.length;
		const { rows } = sheet;
		const known = entryOf(knownStacks, run, () => []);
		const stacks = (known[Number(folds)] ??= new Stacks(run.frames, folds));
		this.run = run;
		this.sheet = sheet;
		this.stacks = stacks;
		this.folds = folds;
		this.hasStacks = hasStacks(sheet);
		this.self = new Float64Array(count);
		this.total = new Float64Array(count);
		this.calls = new Float64Array(count);
		/** For each frame, whether its function is not further down its stack. */
		this.isFirst = new Uint8Array(stacks.fn.length);

		const hasRange = sheet.ns !== sheet.allNs;
		this.totalWhole = { ns: sheet.allNs, name: hasRange ? "all time" : "" };
		// What is folded in may lie outside the range.
		this.selfWhole =
			hasRange && !folds
				? { ns: sheet.ns, name: "the range" }
				: this.totalWhole;

		stacks.visitOutermost(
			sheet,
			(frame) => stacks.fn[frame],
			(frame, fn) => {
				this.total[fn] += stacks.total[frame];
				this.isFirst[frame] = 1;
			},
		);
		for (let frame = sheet.firstFrame; frame < sheet.endFrame; frame++)
			this.self[stacks.fn[frame]] += stacks.self[frame];

		// Rows have a thread's self times even where it has no stacks.
		if (!folds) for (const fn of rows.fn) this.self[fn] = 0;
		rows.fn.forEach((fn, row) => {
			if (!folds) this.self[fn] += rows.self[row];
			this.calls[fn] += rows.calls[row];
		});
	}

	/**
	 * The figures that have a function's own time, lines and callees.
	 * @param {number} fn
	 * @returns {Figures}
	 */
	showing(fn) {
		return this.folds && isLibrary(fn) && this.self[fn] === 0
			? figuresOf(this.run, this.sheet, false)
			: this;
	}

	/**
	 * The functions by which libraries were entered, the costliest first.  Those
	 * that call the program back are left out: their time is not the library's.
	 */
	libraryEntries() {
		const { sheet } = this;
		const { fn, parent, end } = figuresOf(this.run, sheet, false).stacks;
		const { image, kind } = data.functions;
		const entries = new Set();
		let nextOwn = Infinity;
		for (let frame = sheet.endFrame - 1; frame >= sheet.firstFrame; frame--)
			if (kind[fn[frame]] === KIND.program) nextOwn = frame;
			else if (
				this.stacks.isFolded[frame] &&
				nextOwn >= end[frame] &&
				image[fn[frame]] !== "" &&
				image[fn[frame]] !== image[fn[parent[frame]]]
			)
				entries.add(fn[frame]);
		return /** @type {number[]} */ ([...entries]).sort(
			(a, b) => this.total[b] - this.total[a],
		);
	}

	/** @param {(arc: number) => void} visit */
	#visitArcs(visit) {
		const { thread } = this.sheet;
		const owners = this.run.arcs.thread;
		for (let arc = 0; arc < owners.length; arc++)
			if (thread === NONE || owners[arc] === thread) visit(arc);
	}

	/**
	 * @param {number} fn
	 * @param {"callers" | "callees"} side
	 * @returns {Map<number, Neighbour>}
	 */
	neighbours(fn, side) {
		const { stacks } = this;
		const { arcs } = this.run;
		/** @type {Map<number, Neighbour>} */
		const found = new Map();
		const wantsCallers = side === "callers";
		/** @type {(caller: number, callee: number) => number} */
		const otherEnd = wantsCallers
			? (caller, callee) => (callee === fn ? caller : NONE)
			: (caller, callee) => (caller === fn ? callee : NONE);
		/** @param {number} other */
		const entry = (other) =>
			entryOf(found, other, () => ({
				fn: other,
				ns: 0,
				calls: 0,
				isRecursive: false,
			}));

		stacks.visitOutermost(
			this.sheet,
			(frame) =>
				stacks.parent[frame] === NONE ||
				(stacks.isFolded[frame] && !wantsCallers)
					? NONE
					: otherEnd(stacks.fn[stacks.parent[frame]], stacks.fn[frame]),
			(frame, other) => {
				// As in the text, a function's calls of itself have only a count.
				if (other === fn && isOneFunction(fn)) return;
				entry(other).ns += stacks.total[frame];
				if (!this.isFirst[frame] && isOneFunction(stacks.fn[frame]))
					entry(other).isRecursive = true;
			},
		);
		this.#visitArcs((arc) => {
			const other = otherEnd(arcs.caller[arc], arcs.callee[arc]);
			if (other !== NONE && !(this.folds && isLibrary(other)))
				entry(other).calls += arcs.calls[arc];
		});
		return found;
	}

	/**
	 * @param {number} fn
	 * @returns {Map<number, LineCost>} by position
	 */
	lines(fn) {
		const { stacks, sheet } = this;
		const { arcs } = this.run;
		/** @type {Map<number, LineCost>} */
		const found = new Map();
		/** @param {number} position */
		const entry = (position) =>
			entryOf(found, position, () => ({
				self: 0,
				total: 0,
				calls: 0,
				callees: new Set(),
			}));

		stacks.visitOutermost(
			sheet,
			(frame) => (stacks.fn[frame] === fn ? stacks.position[frame] : NONE),
			(frame, position) => (entry(position).total += stacks.total[frame]),
		);
		for (let frame = sheet.firstFrame; frame < sheet.endFrame; frame++) {
			const parent = stacks.parent[frame];
			if (stacks.fn[frame] === fn)
				entry(stacks.position[frame]).self += stacks.self[frame];
			if (
				parent !== NONE &&
				stacks.fn[parent] === fn &&
				!stacks.isFolded[frame]
			)
				entry(stacks.position[parent]).callees.add(stacks.fn[frame]);
		}
		this.#visitArcs((arc) => {
			if (arcs.caller[arc] !== fn || arcs.position[arc] === NO_POSITION) return;
			entry(arcs.position[arc]).calls += arcs.calls[arc];
			if (!(this.folds && isLibrary(arcs.callee[arc])))
				entry(arcs.position[arc]).callees.add(arcs.callee[arc]);
		});
		return found;
	}
}

/**
 * Estimated stacks are only of the whole process.
 * @param {Sheet} sheet
 */
function hasStacks(sheet) {
	const isEstimate = data.run.isEstimate || data.base?.isEstimate;
	return KNOWS_CALLERS && (!isEstimate || sheet.thread === NONE);
}

/** @type {Map<Sheet, Figures[]>} as knownStacks */
const knownFigures = new Map();
const MOST_KNOWN_SHEETS = 8;

/**
 * @param {Run} run
 * @param {Sheet} sheet
 * @param {boolean} folds
 */
function figuresOf(run, sheet, folds) {
	if (knownFigures.size > MOST_KNOWN_SHEETS) knownFigures.clear();
	const known = entryOf(knownFigures, sheet, () => []);
	return (known[Number(folds)] ??= new Figures(run, sheet, folds));
}

/** The parts of the state that sidesFor() reads. */
export const FIGURE_KEYS = /** @type {const} */ (["thread", "folds"]);

/**
 * The figures of a view, and then any that they are compared with.
 * @param {import("./state.js").State} view
 */
export function sidesFor({ thread, folds }) {
	const { run, base } = data;
	const sheet = run.threads[thread] ?? run.whole;
	const baseSheet = thread === NONE ? base?.whole : base?.threads[thread];
	const canFold = hasStacks(sheet);
	const sides = [figuresOf(run, sheet, folds && canFold)];
	if (base && baseSheet)
		sides.push(figuresOf(base, baseSheet, folds && canFold));
	return sides;
}

/** @type {{now: Figures, base?: Figures}} those of the current state */
export const shown = { now: figuresOf(data.run, data.run.whole, false) };

/** @param {import("./state.js").State} view */
export function chooseFigures(view) {
	[shown.now, shown.base] = sidesFor(view);
}

/**
 * Whether prof gave a function a row in either run.  One that has none is
 * outside the range, or filtered out, or not a function.
 * @param {number} fn
 */
export function hasRow(fn) {
	return [data.run, data.base].some((run) => run?.whole.rows.fn.includes(fn));
}
