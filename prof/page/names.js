// The names of functions: whole, cut to fit, and explained.
import { data, entryOf, isInlined } from "./data.js";

const LONGEST_LISTED_NAME = 40;
const FEWEST_LETTERS_OF_A_QUALIFIER = 3;
const FEWEST_LETTERS_FOR_TWO_PARTS = 12;

/** For each name that is not a function's: a few words, and the whole story. */
const MEANINGS = new Map([
	[
		"<no-symbol>",
		[
			"unnamed code",
			"All the code of this program or library that no symbol covers, so it may be many functions. Its debug symbols would name them.",
		],
	],
	[
		"<recursion>",
		[
			"repeats of a cycle",
			"Not a function. Stacks do not record the depth of recursion, so this stands for all the repeats of a cycle of calls. Totals stay exact.",
		],
	],
	[
		"<cycle>",
		[
			"calls within a cycle",
			"Not a function. The functions below call each other, and the counts do not tell by which way each was reached.",
		],
	],
	[
		"<outside>",
		[
			"outside the range",
			"The time of that part of its caller which lies outside the range.",
		],
	],
	[
		"<blocked>",
		[
			"asleep in the kernel",
			"Not a function. Its caller was asleep in the kernel, waiting for input, output, a lock or a timer. This counts as the caller's self time.",
		],
	],
	[
		"<queued>",
		[
			"waiting for a CPU",
			"Not a function. Its caller was ready to run, but had to wait for a CPU. This counts as the caller's self time.",
		],
	],
	["<unknown>", ["not recorded", "Callers that were not recorded."]],
	[
		"<spontaneous>",
		["start-up code", "The code that starts a program or a thread."],
	],
	["<hidden>", ["left out by --hide", "Functions that --hide left out."]],
	[
		"<other>",
		["smaller functions", "The functions that --top or --min left out."],
	],
]);

/**
 * @param {number} fn
 * @returns {string[]} as in MEANINGS; empty for an ordinary function
 */
export function meaningOf(fn) {
	return MEANINGS.get(data.functions.name[fn]) ?? [];
}

/**
 * Not a label, and not the unnamed code of an image.
 * @param {number} fn
 */
export function isOneFunction(fn) {
	return meaningOf(fn).length === 0;
}

/**
 * @param {number} fn
 * @param {string} name
 * @param {string} mark
 */
function joinLabel(fn, name, mark) {
	const { qualifier, image } = data.functions;
	const label = qualifier[fn] ? `${name} (${qualifier[fn]})` : name;
	return image[fn] ? `${label}${mark} [${image[fn]}]` : label + mark;
}

/**
 * The name with all that tells it from others, as in the text report.
 * @param {number} fn
 */
export function labelOf(fn) {
	const mark = isInlined(fn) ? " (inlined)" : "";
	return joinLabel(fn, data.functions.name[fn], mark);
}

/**
 * The same for where inlining has a mark of its own.
 * @param {number} fn
 */
export function unmarkedLabelOf(fn) {
	return joinLabel(fn, data.functions.name[fn], "");
}

/**
 * The name without parameters or a clone's suffix.
 * @param {number} fn
 */
export function stemOf(fn) {
	return data.functions.stem[fn] || data.functions.name[fn];
}

/**
 * For a link or a heading, which has room for a name but not for a signature.
 * @param {number} fn
 */
export function briefLabelOf(fn) {
	const name = data.functions.name[fn];
	const isLong = name.length > LONGEST_LISTED_NAME;
	return joinLabel(fn, isLong ? stemOf(fn) : name, "");
}

/**
 * prof makes labels unique within one run.  But if f(int) has become f(long),
 * a comparison has two functions that are both called f.
 */
function qualifyGoneNamesakes() {
	const { added = [], gone = [], qualifier } = data.functions;
	const labels = new Set(added.map(labelOf));
	for (const fn of gone)
		if (labels.has(labelOf(fn)))
			qualifier[fn] += qualifier[fn] ? ", in the base" : "in the base";
}

qualifyGoneNamesakes();

/**
 * The end is kept, because names in one program tend to begin alike.
 * @param {string} text
 * @param {number} letters
 */
function endOf(text, letters) {
	const all = [...text];
	if (all.length <= letters) return text;
	// The last letter of a scope would only be noise.
	const end = all.slice(all.length - letters + 1).join("");
	return `…${end.replace(/^.?:+(?=.)/, "")}`;
}

/** @typedef {{fn: number, letters: number}} Slot */

/** @param {Slot} slot */
function usualCut({ fn, letters }) {
	const { name, qualifier } = data.functions;
	const label = unmarkedLabelOf(fn);
	if (label.length <= letters) return label;
	if (name[fn].length > letters) return endOf(stemOf(fn), letters);
	const room = letters - name[fn].length - " ()".length;
	if (!qualifier[fn] || room < FEWEST_LETTERS_OF_A_QUALIFIER) return name[fn];
	const all = [...qualifier[fn]];
	const kept =
		all.length > room ? `${all.slice(0, room).join("")}…` : `${qualifier[fn]})`;
	return `${name[fn]} (${kept}`;
}

/**
 * Spends up to half of the room on the word in which a label differs from the
 * one that is most like it: "Reader…next_record", or "…add (Doc…".
 * @param {Slot} slot
 * @param {Set<string>} rivals
 */
function distinctCut({ fn, letters }, rivals) {
	const label = unmarkedLabelOf(fn);
	const stem = stemOf(fn);
	const stemEnd = Math.max(label.indexOf(stem), 0) + stem.length;
	let at = 0;
	for (const rival of rivals) {
		let same = 0;
		while (same < label.length && label[same] === rival[same]) same++;
		if (rival !== label) at = Math.max(at, same);
	}
	const words = [...label.matchAll(/[([]?[\p{L}\p{N}#*&.]+[)\]]?/gu)];
	const word = words.find((word) => word.index + word[0].length > at);
	if (!word) return usualCut({ fn, letters });
	const most = Math.floor(letters / 2) - 1;
	const skipped = at - word.index < most ? 0 : at - word.index;
	const piece = [...word[0]].slice(skipped, skipped + most).join("");
	const room = letters - piece.length;
	const next = word.index + skipped + piece.length;
	if (word.index >= stemEnd)
		return `${endOf(stem, room - 2)} ${piece}${next < label.length ? "…" : ""}`;
	return piece + endOf(label.slice(next, stemEnd), room);
}

/** @param {number} number */
function superscript(number) {
	return String(number).replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);
}

/**
 * Cuts names that are seen together, so that no two functions read the same.
 * @param {Slot[]} slots
 */
export function cutNames(slots) {
	const usual = slots.map(usualCut);
	const labels = slots.map(({ fn }) => unmarkedLabelOf(fn));
	/** @type {Map<string, Set<string>>} the labels that would be cut to a text */
	const rivals = new Map();
	usual.forEach((text, index) =>
		entryOf(rivals, text, () => new Set()).add(labels[index]),
	);

	/** @type {Map<string, string>} the label that each text stands for */
	const taken = new Map(labels.map((label) => [label, label]));
	return slots.map((slot, index) => {
		const label = labels[index];
		const alike = rivals.get(usual[index]) ?? new Set();
		const hasRoom = slot.letters >= FEWEST_LETTERS_FOR_TWO_PARTS;
		const cut =
			alike.size > 1 && usual[index] !== label && hasRoom
				? distinctCut(slot, alike)
				: usual[index];
		// Where that is not enough, a raised number tells them apart.
		let text = cut;
		for (let n = 2; entryOf(taken, text, () => label) !== label; n++)
			text = endOf(cut + superscript(n), slot.letters);
		return text;
	});
}
