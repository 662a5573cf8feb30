// Writes a view into the address after "#", and reads it back.  It names things
// and never numbers them, so it also suits a later report of the same program.
import { data, HAS_WAITS, NONE } from "./data.js";
import { labelOf } from "./names.js";

/** @typedef {import("./state.js").State} State */

/**
 * How a part of the state becomes a parameter's values.  decode gives undefined
 * for values that mean nothing in this report.
 * @template T
 * @typedef {object} Codec
 * @property {(value: T) => string[]} encode
 * @property {(texts: string[]) => T | undefined} decode
 */

/** @type {Map<string, number> | undefined} made only if an address needs it */
let functionsByLabel;

/** @param {string} label */
function functionNamed(label) {
	functionsByLabel ??= new Map(
		data.functions.name.map((_, fn) => [labelOf(fn), fn]),
	);
	return functionsByLabel.get(label);
}

/** @type {Codec<number>} */
const FUNCTION_CODEC = {
	encode: (fn) => [labelOf(fn)],
	decode: ([label]) => functionNamed(label),
};

/** @type {Codec<number[]>} */
const PATH_CODEC = {
	encode: (path) => path.map(labelOf),
	decode: (labels) => {
		const path = labels.flatMap((label) => functionNamed(label) ?? []);
		return path.length === labels.length ? path : undefined;
	},
};

/** @type {Codec<boolean>} */
const SWITCH_CODEC = {
	encode: () => ["1"],
	decode: ([text]) => text === "1" || undefined,
};

/** @type {Codec<string>} */
const TEXT_CODEC = { encode: (text) => [text], decode: ([text]) => text };

/**
 * Parts that merge short-lived ones may have one title.
 * @param {import("./data.js").Sheet[]} sheets
 * @returns {Codec<number>}
 */
function partCodec(sheets) {
	const counts = new Map();
	const names = sheets.map(({ title }) => {
		const count = (counts.get(title) ?? 0) + 1;
		counts.set(title, count);
		return count > 1 ? `${title} #${count}` : title;
	});
	return {
		encode: (index) => [names[index]],
		decode: ([name]) =>
			names.includes(name) ? names.indexOf(name) : undefined,
	};
}

/** @type {Codec<boolean>} */
const CLOCK_CODEC = {
	encode: () => ["cpu"],
	decode: ([text]) => (HAS_WAITS && text === "cpu") || undefined,
};

/** @type {Codec<string>} */
const SORT_CODEC = {
	...TEXT_CODEC,
	decode: ([key]) =>
		/^(name|longest|(self|total|calls)(-change)?|(self|total)-waited)$/.test(
			key,
		)
			? key
			: undefined,
};

/** @type {{[Key in keyof State]: [string, Codec<State[Key]>]}} */
const PARAMETERS = {
	selected: ["function", FUNCTION_CODEC],
	process: ["process", partCodec(data.run.processes)],
	thread: ["thread", partCodec(data.run.threads)],
	showsCpu: ["clock", CLOCK_CODEC],
	search: ["search", TEXT_CODEC],
	folds: ["fold", SWITCH_CODEC],
	isInverted: ["invert", SWITCH_CODEC],
	showsBase: ["base", SWITCH_CODEC],
	hidesGraph: ["nograph", SWITCH_CODEC],
	sort: ["sort", SORT_CODEC],
	isReversed: ["reverse", SWITCH_CODEC],
	root: ["from", FUNCTION_CODEC],
	zoom: ["zoom", PATH_CODEC],
};

const STATE_KEYS = /** @type {(keyof State)[]} */ (Object.keys(PARAMETERS));

/** @type {Readonly<State>} */
export const FIRST_VIEW = {
	selected: NONE,
	process: NONE,
	thread: NONE,
	showsCpu: false,
	search: "",
	folds: false,
	isInverted: false,
	showsBase: false,
	hidesGraph: false,
	sort: data.base ? "self-change" : "self",
	isReversed: false,
	root: NONE,
	zoom: [],
};

/**
 * @param {State} view
 * @returns {string} without the "#"
 */
export function addressOf(view) {
	const parameters = new URLSearchParams();
	/** @type {<Key extends keyof State>(key: Key) => void} */
	const put = (key) => {
		const [name, { encode }] = PARAMETERS[key];
		if (String(view[key]) !== String(FIRST_VIEW[key]))
			for (const text of encode(view[key])) parameters.append(name, text);
	};
	STATE_KEYS.forEach(put);
	return String(parameters).replaceAll("%3A", ":");
}

/**
 * @param {string} address without the "#"
 * @returns {State | null} null if any of it is not understood
 */
export function viewAt(address) {
	const parameters = new URLSearchParams(address);
	const view = { ...FIRST_VIEW };
	/** @type {<Key extends keyof State>(key: Key) => void} */
	const take = (key) => {
		const [name, { decode }] = PARAMETERS[key];
		if (!parameters.has(name)) return;
		const value = decode(parameters.getAll(name));
		if (value === undefined) return;
		/** @type {State} */ (view)[key] = value;
		parameters.delete(name);
	};
	STATE_KEYS.forEach(take);
	return String(parameters) === "" ? view : null;
}
