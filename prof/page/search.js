// Finds the functions whose name or library, as shown, matches what was typed.
import { data, isWait } from "./data.js";
import { labelOf, stemOf, unmarkedLabelOf } from "./names.js";
import { state } from "./state.js";

/** How well a function matches.  The table lists the better matches first. */
const RANK = { none: 0, part: 1, anyCase: 2, unscoped: 3, exact: 4 };

export const matches = {
	/** @type {Uint8Array | null} a RANK for each function; null without a search */
	ranks: null,
	problem: "",
};

/**
 * Plain text, because C++ names are full of brackets and stars, unless it is
 * between slashes.  Case matters only if there is a capital letter.
 * @param {string} text
 */
function patternOf(text) {
	const source =
		/^\/(.+)\/$/.exec(text)?.[1] ?? text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
	return new RegExp(source, text === text.toLowerCase() ? "i" : "");
}

/**
 * @param {RegExp} pattern
 * @param {number} fn
 */
function isMatch(pattern, fn) {
	const { name, qualifier, image, inlined } = data.functions;
	if (pattern.test(name[fn])) return true;
	if (!qualifier[fn] && !image[fn] && !inlined[fn]) return false;
	if ([qualifier[fn], image[fn]].some((part) => part && pattern.test(part)))
		return true;
	// "line" is not to find everything that is marked "(inlined)".
	const at = labelOf(fn).search(pattern);
	return pattern.test(unmarkedLabelOf(fn)) || (at >= 0 && at < name[fn].length);
}

/**
 * @param {string} text
 * @param {number} fn one that matches
 */
function rankOf(text, fn) {
	const stem = stemOf(fn);
	const name = data.functions.name[fn];
	if (text === name || text === stem) return RANK.exact;
	if (
		text.startsWith(name) &&
		[labelOf(fn), unmarkedLabelOf(fn)].includes(text)
	)
		return RANK.exact;
	if (stem.endsWith(text) && stem.endsWith(`::${text}`)) return RANK.unscoped;
	return stem.length === text.length && stem.toLowerCase() === text
		? RANK.anyCase
		: RANK.part;
}

export function findMatches() {
	const text = state.search.trim();
	matches.ranks = null;
	matches.problem = "";
	if (text === "") return;
	let pattern;
	try {
		pattern = patternOf(text);
	} catch {
		matches.problem = "not a valid regular expression";
		return;
	}
	const ranks = new Uint8Array(data.functions.name.length);
	for (let fn = 0; fn < ranks.length; fn++)
		if (!isWait(fn) && isMatch(pattern, fn)) ranks[fn] = rankOf(text, fn);
	matches.ranks = ranks;
}
