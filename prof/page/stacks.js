// The tree of stacks of one run, and sums over it.
import { data, isLibrary, isWait, KIND, NONE, WAITS } from "./data.js";

/** @typedef {import("./data.js").Sheet} Sheet */

/**
 * @param {number[]} sum a list of waits, which this changes
 * @param {number[]} waits
 */
export function addWaits(sum, waits) {
	waits.forEach((ns, kind) => (sum[kind] += ns));
}

/**
 * Folding gives the time of a library's frames to the nearest caller that is
 * not one.  Such a frame keeps its number and its total, so that it can still
 * be asked who called it.
 */
export class Stacks {
	/**
	 * @param {import("./data.js").Frames} frames
	 * @param {boolean} folds
	 */
	constructor(frames, folds) {
		const count = frames.fn.length;
		this.frames = frames;
		this.fn = frames.fn;
		this.position = frames.position;
		this.self = Float64Array.from(frames.self);
		this.total = this.self.slice();
		/** The nearest caller that is not folded. */
		this.parent = new Int32Array(count);
		/** For each frame, the first one after all that it called. */
		this.end = new Int32Array(count);
		this.isFolded = new Uint8Array(count);

		/** @type {number[]} */
		const path = [];
		for (let frame = 0; frame < count; frame++) {
			const depth = frames.depth[frame];
			this.parent[frame] = depth === 0 ? NONE : path[depth - 1];
			this.end[frame] = frame + 1;
			path[depth] = frame;
		}
		this.depth = path.length;
		for (let frame = count - 1; frame >= 0; frame--) {
			const parent = this.parent[frame];
			if (parent === NONE) continue;
			this.total[parent] += this.total[frame];
			this.end[parent] = Math.max(this.end[parent], this.end[frame]);
		}
		if (folds) this.#fold();

		/** The self time with that of the frame's waits, as a table has it. */
		this.own = this.self.slice();
		for (let frame = 0; frame < count; frame++)
			if (isWait(this.fn[frame]))
				this.own[this.parent[frame]] += this.self[frame];
	}

	/** @type {{self: Float64Array, total: Float64Array}[] | undefined} */
	#waits;

	/**
	 * The waits in one of a frame's times.  Only a wait's frame has any in self.
	 * @param {number} frame
	 * @param {"self" | "total"} time
	 */
	waitsAt(frame, time) {
		this.#waits ??= WAITS.map((wait) =>
			this.timesUnder((fn) => data.functions.kind[fn] === KIND[wait]),
		);
		return this.#waits.map((times) => times[time][frame]);
	}

	#fold() {
		const { fn, parent, self, isFolded } = this;
		for (let frame = 0; frame < fn.length; frame++) {
			const caller = parent[frame];
			if (caller === NONE) continue;
			if (isFolded[caller]) parent[frame] = parent[caller];
			if (!isLibrary(fn[frame]) && !this.#isLibraryLabel(frame, caller))
				continue;
			isFolded[frame] = 1;
			self[parent[frame]] += self[frame];
			self[frame] = 0;
		}
	}

	/**
	 * Whether a frame is a label among library frames, as in qsort's recursion.
	 * @param {number} frame
	 * @param {number} caller
	 */
	#isLibraryLabel(frame, caller) {
		const { fn, end } = this;
		if (data.functions.kind[fn[frame]] !== KIND.label) return false;
		for (let next = frame + 1; next < end[frame]; next = end[next])
			if (!isLibrary(fn[next]) && !isWait(fn[next])) return false;
		return isLibrary(fn[caller]);
	}

	/**
	 * Visits a frame's callees, going through those that are folded.
	 * @param {number} frame
	 * @param {(callee: number) => void} visit
	 */
	visitCallees(frame, visit) {
		const { end, isFolded } = this;
		for (let next = frame + 1; next < end[frame];)
			if (isFolded[next]) next++;
			else {
				visit(next);
				next = end[next];
			}
	}

	/**
	 * Visits the frames that have a key, but for those below another with the
	 * same key.  So their total times count a recursive stack only once.
	 * @param {Sheet} sheet
	 * @param {(frame: number) => number} keyOf NONE passes over a frame
	 * @param {(frame: number, key: number) => void} visit
	 */
	visitOutermost(sheet, keyOf, visit) {
		/** @type {Map<number, number>} */
		const coveredUntil = new Map();
		for (let frame = sheet.firstFrame; frame < sheet.endFrame; frame++) {
			const key = keyOf(frame);
			if (key === NONE || frame < (coveredUntil.get(key) ?? 0)) continue;
			coveredUntil.set(key, this.end[frame]);
			visit(frame, key);
		}
	}

	/**
	 * The parts of each frame's times for which one of some functions was
	 * anywhere on the stack.
	 * @param {(fn: number) => boolean} isChosen
	 */
	timesUnder(isChosen) {
		const { fn, end, parent, isFolded } = this;
		const self = new Float64Array(fn.length);
		const before = new Float64Array(fn.length + 1);
		for (let frame = 0, until = 0; frame < fn.length; frame++) {
			if (frame >= until && isChosen(fn[frame])) until = end[frame];
			const ns = frame < until ? this.frames.self[frame] : 0;
			self[isFolded[frame] ? parent[frame] : frame] += ns;
			before[frame + 1] = before[frame] + ns;
		}
		const total = self.map((_, frame) => before[end[frame]] - before[frame]);
		return { self, total };
	}

	/**
	 * For each frame, the time of some functions that are folded into it.
	 * @param {Sheet} sheet
	 * @param {(fn: number) => boolean} isChosen
	 * @param {"self" | "total"} time a wait is in its own frame's self time
	 */
	foldedTimes(sheet, isChosen, time) {
		const { fn, parent, isFolded, total } = this;
		const times = new Float64Array(fn.length);
		this.visitOutermost(
			sheet,
			(frame) =>
				isFolded[frame] && isChosen(fn[frame]) ? parent[frame] : NONE,
			(frame, caller) => {
				times[caller] += total[frame];
				if (time === "total") return;
				this.visitCallees(frame, (callee) => {
					if (!isWait(fn[callee])) return;
					times[callee] = total[callee];
					times[caller] -= total[callee];
				});
			},
		);
		return times;
	}
}
