// The times and counts of one run, for the whole or for one process or thread.
import { onClock } from "./clock.js";
import {
	data,
	entryOf,
	isLibrary,
	isWait,
	KIND,
	KNOWS_CALLERS,
	NO_POSITION,
	NONE,
} from "./data.js";
import { isOneFunction } from "./names.js";
import { addWaits, Stacks } from "./stacks.js";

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

/** @typedef {Record<"self" | "total", number[]>} Waited the waits in each */

/**
 * @typedef {object} LineCost
 * @property {number} self
 * @property {number} total with all that the line called
 * @property {number} calls that the line made
 * @property {Set<number>} callees
 * @property {Waited} waits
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
		this.isWhole = sheet === run.whole;
		this.hasStacks = hasStacks(sheet);
		this.self = new Float64Array(count);
		this.total = new Float64Array(count);
		this.calls = new Float64Array(count);
		this.longest = new Float64Array(count);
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
			this.self[stacks.fn[frame]] += stacks.own[frame];

		// Rows have a thread's self times even where it has no stacks.
		if (!folds) for (const fn of rows.fn) this.self[fn] = 0;
		rows.fn.forEach((fn, row) => {
			if (!folds) this.self[fn] += rows.self[row];
			this.calls[fn] += rows.calls[row];
			this.longest[fn] = Math.max(this.longest[fn], rows.longest?.[row] ?? 0);
		});
		this.waitsOf = this.waitsBy((frame) => stacks.fn[frame]);
	}

	/**
	 * Adds up the waits of the frames that have the same key.
	 * @param {(frame: number) => number} keyOf NONE passes over a frame
	 * @returns {(key: number) => Waited}
	 */
	waitsBy(keyOf) {
		const { stacks, sheet } = this;
		/** @type {Map<number, Waited>} */
		const found = new Map();
		/** @param {number} key */
		const entry = (key) =>
			entryOf(found, key, () => ({ self: [0, 0], total: [0, 0] }));
		if (!sheet.waits) return entry;
		stacks.visitOutermost(sheet, keyOf, (frame, key) =>
			addWaits(entry(key).total, stacks.waitsAt(frame, "total")),
		);
		for (let frame = sheet.firstFrame; frame < sheet.endFrame; frame++)
			if (isWait(stacks.fn[frame]))
				addWaits(
					entry(keyOf(stacks.parent[frame])).self,
					stacks.waitsAt(frame, "self"),
				);
		return entry;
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
		const { arcs, processOf } = this.run;
		arcs.thread.forEach((thread, arc) => {
			if (covers(this.sheet, processOf[thread], thread)) visit(arc);
		});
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
				((stacks.isFolded[frame] || isWait(stacks.fn[frame])) && !wantsCallers)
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
		/** @param {number} frame */
		const positionOf = (frame) =>
			stacks.fn[frame] === fn ? stacks.position[frame] : NONE;
		const waitsOf = this.waitsBy(positionOf);
		/** @param {number} position */
		const entry = (position) =>
			entryOf(found, position, () => ({
				self: 0,
				total: 0,
				calls: 0,
				callees: new Set(),
				waits: waitsOf(position),
			}));

		stacks.visitOutermost(
			sheet,
			positionOf,
			(frame, position) => (entry(position).total += stacks.total[frame]),
		);
		for (let frame = sheet.firstFrame; frame < sheet.endFrame; frame++) {
			const parent = stacks.parent[frame];
			if (stacks.fn[frame] === fn)
				entry(stacks.position[frame]).self += stacks.own[frame];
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
 * Whether a sheet includes a thread or, if that is NONE, all of a process.
 * @param {Sheet} sheet
 * @param {number} process
 * @param {number} thread
 */
export function covers(sheet, process, thread) {
	if (sheet.thread !== NONE) return sheet.thread === thread;
	return sheet.process === NONE || sheet.process === process;
}

/**
 * Estimated stacks are only of the whole run.
 * @param {Sheet} sheet
 */
function hasStacks(sheet) {
	const isEstimate = data.run.isEstimate || data.base?.isEstimate;
	return KNOWS_CALLERS && (!isEstimate || sheet.process === NONE);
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
export const FIGURE_KEYS = /** @type {const} */ ([
	"process",
	"thread",
	"showsCpu",
	"folds",
]);

/**
 * The figures of a view, and then any that they are compared with.
 * @param {import("./state.js").State} view
 */
export function sidesFor({ process, thread, showsCpu, folds }) {
	return [data.run, data.base].flatMap((side) => {
		if (!side) return [];
		const run = onClock(side, showsCpu);
		const part = thread === NONE ? run.processes[process] : run.threads[thread];
		const sheet = process === NONE && thread === NONE ? run.whole : part;
		return sheet ? figuresOf(run, sheet, folds && hasStacks(sheet)) : [];
	});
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
