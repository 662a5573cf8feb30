// Numbers as the reader sees them.
import {
	data,
	isInlined,
	isSignificant,
	KIND,
	NONE,
	noveltyOf,
	OMISSIONS,
	WAITS,
} from "./data.js";

/**
 * What a percentage is of.  The name is empty if it goes without saying.
 * @typedef {{ns: number, name: string}} Whole
 */

const GROUPED = new Intl.NumberFormat("en-US");

/** @type {[number, string][]} */
const UNITS = [
	[1e9, "s"],
	[1e6, "ms"],
	[1e3, "µs"],
];

/**
 * Three digits, in the unit that suits.
 * @param {number} ns
 */
export function timeText(ns) {
	const [size, unit] = UNITS.find(([size]) => ns >= size * 0.9995) ?? [1, "ns"];
	const value = ns / size;
	if (ns === 0) return "0";
	return `${value >= 99.95 ? GROUPED.format(Math.round(value)) : value.toPrecision(3)} ${unit}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percentText(part, whole) {
	const percent = whole > 0 ? (100 * part) / whole : 0;
	return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/**
 * @param {number} ns
 * @param {Whole} whole
 */
export function shareText(ns, whole) {
	const of = whole.name && ` of ${whole.name}`;
	return ns === 0 ? "0" : `${timeText(ns)} (${percentText(ns, whole.ns)}${of})`;
}

/**
 * How a time divides; empty if none of it is a wait.
 * @param {number} ns
 * @param {number[]} waits
 */
export function waitsText(ns, waits) {
	const running = ns - waits[0] - waits[1];
	if (running === ns) return "";
	return [running, ...waits]
		.flatMap((part, index) =>
			part > 0 ? `${timeText(part)} ${["running", ...WAITS][index]}` : [],
		)
		.join(", ");
}

/** @param {import("./data.js").Sheet} sheet not the whole */
export function partNoun(sheet) {
	return sheet.thread === NONE ? "process" : "thread";
}

/**
 * A count past 2^53 has lost its last digits, so it must not look exact.
 * @param {number} count
 */
export function countText(count) {
	return Number.isSafeInteger(count)
		? GROUPED.format(count)
		: count.toExponential(3);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
	return `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Empty if none was counted: the function may not have been compiled for it.
 * @param {number} fn
 * @param {number} calls
 */
export function callsText(fn, calls) {
	if (calls === 0) return "";
	return (data.functions.partial[fn] ? "*" : "") + countText(calls);
}

/**
 * What the counts of some functions leave out; empty if they are whole.
 * @param {number[]} functions
 */
export function omissionText(functions) {
	const kinds = new Set(functions.map((fn) => data.functions.partial[fn]));
	const omitted = OMISSIONS.filter((text, kind) => text && kinds.has(kind));
	return omitted.length > 0 ? `${omitted.join(" and ")} are not counted` : "";
}

/** @param {number} fn one that has no count */
export function whyNoCalls(fn) {
	if (noveltyOf(fn) === "gone") return "none in this run";
	if (isInlined(fn)) return "not counted where it is inlined";
	return data.run.calls === 0 && data.functions.kind[fn] === KIND.program
		? "not counted; build with moncc -p"
		: "none counted";
}

/** Why a function that is in the stacks has no row in the table. */
export function whyNoRow() {
	const { only, image, top, min } = data.filters;
	const { ns, allNs } = data.run.whole;
	if (only.length + image.length + top + min === 0) return "outside the range";
	return ns === allNs ? "filtered out" : "filtered out or outside the range";
}

/**
 * @param {number} change
 * @param {(size: number) => string} write
 */
export function signedText(change, write) {
	return change === 0 ? "" : (change > 0 ? "+" : "−") + write(Math.abs(change));
}

/**
 * @param {number} base
 * @param {number} now
 * @param {number} fn that the times belong to, if any
 */
export function changeSentence(base, now, fn = NONE) {
	if (base === now) return noveltyOf(fn) || "unchanged";
	let remark =
		noveltyOf(fn) ||
		(base === 0
			? "from 0"
			: `${signedText(now - base, (size) => percentText(size, base))} on ${timeText(base)}`);
	if (!isSignificant(base, now)) remark += ", within the sampling error";
	return `${signedText(now - base, timeText)} (${remark})`;
}
