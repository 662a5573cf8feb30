// What prof writes into the page.  A table is an object of parallel arrays,
// which parses faster than an array of objects.  Times are in nanoseconds.

/**
 * @typedef {object} Data
 * @property {string} program
 * @property {string} clock "CPU" or "elapsed"
 * @property {string[]} warnings
 * @property {Filters} filters
 * @property {Functions} functions
 * @property {{file: number[], line: number[]}} positions number 0 is no line
 * @property {SourceFile[]} files
 * @property {Run} run
 * @property {Base | null} base what --diff compares it with
 */

/**
 * The options of those names.  A number is 0 if its option was not given.
 * @typedef {object} Filters
 * @property {string[]} only
 * @property {string[]} image
 * @property {string[]} hide
 * @property {number} top
 * @property {number} min
 */

/**
 * Under --diff, a function has one number for both runs.
 * @typedef {object} Functions
 * @property {string[]} name
 * @property {string[]} qualifier empty unless it is needed to tell namesakes apart
 * @property {string[]} fullName empty if it is the name
 * @property {string[]} stem what a narrow box shows; empty if it is the name
 * @property {string[]} image empty for the only program
 * @property {number[]} kind one of KIND
 * @property {number[]} inlined 1 if it stands for the inlined copies
 * @property {number[]} partial an index in OMISSIONS
 * @property {number[]} cycle its number in an estimated graph, or 0
 * @property {number[]} position of its first line
 * @property {number[]} [added] a list of those that the base lacks altogether
 * @property {number[]} [gone] and of those that only the base has
 */

/**
 * @typedef {object} SourceFile
 * @property {string} path
 * @property {string} name
 * @property {{first: number, lines: string[]}[]} excerpts none if unreadable
 */

/**
 * @typedef {object} Run
 * @property {string} profile
 * @property {number} unsampled
 * @property {number} samples
 * @property {number} period under --diff, the time that one sample stands for
 * @property {number} calls
 * @property {boolean} isEstimate the stacks were worked out from the counts
 * @property {boolean} knowsCallers if not, its stacks and arcs mean nothing
 * @property {Frames} frames
 * @property {Arcs} arcs
 * @property {Sheet} whole
 * @property {Sheet[]} processes none if there is only one
 * @property {Sheet[]} threads likewise
 * @property {number[]} processOf for each thread, as sheets number both
 * @property {{threads: number, places: IdlePlace[]}} idle those that never woke
 */

/** @typedef {{threads: number, ns: number, stack: string[]}} IdlePlace */

/**
 * Each part is the partner of the run's with that index, if it has one.
 * @typedef {"processes" | "threads"} Parts
 * @typedef {Omit<Run, Parts> & Record<Parts, (Sheet | null)[]>} Base
 */

/**
 * The tree of stacks, depth first: a frame's callees follow it.  Under --wall a
 * wait is a frame too, as if the function that waited had called it.
 * @typedef {object} Frames
 * @property {number[]} depth
 * @property {number[]} fn
 * @property {number[]} position of the call that it makes, or of its own time
 * @property {number[]} self
 */

/**
 * @typedef {object} Arcs
 * @property {number[]} thread
 * @property {number[]} caller
 * @property {number[]} callee
 * @property {number[]} position
 * @property {number[]} calls
 */

/**
 * The whole run, one process or one thread.  Total times are left to the page,
 * which adds them up from the frames.
 * @typedef {object} Sheet
 * @property {string} title
 * @property {number} process NONE for the whole
 * @property {number} thread as in Arcs; NONE for the whole or a process
 * @property {number} ns the time inside the range, which self times are of
 * @property {number} allNs all sampled time, which total times are of
 * @property {number} firstFrame
 * @property {number} endFrame
 * @property {Record<Wait | "inRange", number>} [waits] only under --wall: the
 *     parts of allNs that are each kind, and the part of ns that is either
 * @property {Rows} rows
 */

/**
 * @typedef {object} Rows
 * @property {number[]} fn
 * @property {number[]} self
 * @property {number[]} calls
 * @property {number[]} [waited] under --wall: a part of self
 * @property {number[]} [longest] in a timed run: of one call, or 0 if unknown
 */

/** @typedef {"blocked" | "queued"} Wait */

export const NONE = -1;
export const NO_POSITION = 0;
export const KIND = {
	program: 0,
	library: 1,
	profiler: 2,
	label: 3,
	blocked: 4,
	queued: 5,
};

/** The calls that a count leaves out. */
export const OMISSIONS = ["", "inlined calls", "libraries' own calls"];

/** @type {Wait[]} A list of waits has a time for each of these. */
export const WAITS = ["blocked", "queued"];

/** @type {Data} */
export const data = JSON.parse(
	document.getElementById("data")?.textContent ?? "",
);

/** Whether there are callers, stacks and totals to show. */
export const KNOWS_CALLERS =
	data.run.knowsCallers && (data.base?.knowsCallers ?? true);

/** Whether times are elapsed, and their waits can be taken out. */
export const HAS_WAITS = [data.run, data.base].every(
	(run) => !run || run.whole.waits,
);

/**
 * @template Key, Value
 * @param {Map<Key, Value>} map
 * @param {Key} key
 * @param {() => Value} make
 */
export function entryOf(map, key, make) {
	let entry = map.get(key);
	if (entry === undefined) map.set(key, (entry = make()));
	return entry;
}

/** @param {number} fn */
export function isInlined(fn) {
	return data.functions.inlined[fn] === 1;
}

/** @param {number} fn */
export function isLibrary(fn) {
	return data.functions.kind[fn] === KIND.library;
}

/** @param {number} fn */
export function isWait(fn) {
	return data.functions.kind[fn] >= KIND.blocked;
}

const addedFunctions = new Set(data.functions.added);
const goneFunctions = new Set(data.functions.gone);

/**
 * In a comparison, the word for a function that only one of the runs has.
 * @param {number} fn
 */
export function noveltyOf(fn) {
	if (addedFunctions.has(fn)) return "new";
	return goneFunctions.has(fn) ? "gone" : "";
}

/** @param {number} position */
export function fileAndLine(position) {
	const { file, line } = data.positions;
	return `${data.files[file[position]].name}:${line[position]}`;
}

/**
 * Whether a change in time is more than sampling alone gives one time in
 * twenty.  This is the test behind the ~ of the text report.
 * @param {number} base
 * @param {number} now
 */
export function isSignificant(base, now) {
	const variance = base * (data.base?.period ?? 0) + now * data.run.period;
	return Math.abs(now - base) > 2 * Math.sqrt(variance);
}
