// Under --wall the data is in elapsed time.  This takes the waits out of a run,
// so that the rest of the page can show CPU time without knowing.
import { entryOf, isWait } from "./data.js";

/** @typedef {import("./data.js").Base} Run */
/** @typedef {import("./data.js").Sheet} Sheet */

/**
 * For each frame, whether it or any of its callees ran.
 * @param {import("./data.js").Frames} frames
 */
function findRunning({ depth, fn, self }) {
	const ran = new Uint8Array(fn.length);
	// Going backwards, the first frame less deep than this one is its caller.
	let runningDepth = 0;
	for (let frame = fn.length - 1; frame >= 0; frame--)
		if (depth[frame] < runningDepth || (self[frame] && !isWait(fn[frame]))) {
			ran[frame] = 1;
			runningDepth = depth[frame];
		}
	return ran;
}

/**
 * @param {Run} run
 * @returns {Run}
 */
function withoutWaits(run) {
	const ran = findRunning(run.frames);
	/** @param {number[]} column */
	const running = (column) => column.filter((_, frame) => ran[frame]);
	const { depth, fn, position, self } = run.frames;
	const frames = {
		depth: running(depth),
		fn: running(fn),
		position: running(position),
		self: running(self),
	};
	const numbers = [0];
	ran.forEach((isKept, frame) => numbers.push(numbers[frame] + isKept));

	/** @param {Sheet} sheet */
	const sheetOf = (sheet) => {
		const { rows, waits } = sheet;
		const firstFrame = numbers[sheet.firstFrame];
		const endFrame = numbers[sheet.endFrame];
		const onlyWaited = new Set(fn.slice(sheet.firstFrame, sheet.endFrame));
		for (const one of frames.fn.slice(firstFrame, endFrame))
			onlyWaited.delete(one);
		const kept = [...rows.fn.keys()].filter(
			(row) => rows.calls[row] > 0 || !onlyWaited.has(rows.fn[row]),
		);
		return {
			...sheet,
			ns: sheet.ns - (waits?.inRange ?? 0),
			allNs: sheet.allNs - (waits ? waits.blocked + waits.queued : 0),
			waits: undefined,
			firstFrame,
			endFrame,
			rows: {
				fn: kept.map((row) => rows.fn[row]),
				self: kept.map((row) => rows.self[row] - (rows.waited?.[row] ?? 0)),
				calls: kept.map((row) => rows.calls[row]),
			},
		};
	};
	return {
		...run,
		frames,
		whole: sheetOf(run.whole),
		processes: run.processes.map((sheet) => sheet && sheetOf(sheet)),
		threads: run.threads.map((sheet) => sheet && sheetOf(sheet)),
	};
}

/** @type {Map<Run, Run>} */
const cpuRuns = new Map();

/**
 * @template {Run} Some
 * @param {Some} run
 * @param {boolean} showsCpu
 */
export function onClock(run, showsCpu) {
	return /** @type {Some} */ (
		showsCpu ? entryOf(cpuRuns, run, () => withoutWaits(run)) : run
	);
}
