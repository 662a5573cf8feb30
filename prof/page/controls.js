// The controls that choose what is shown.
import { existingZoom } from "./boxes.js";
import { onClock } from "./clock.js";
import {
	data,
	entryOf,
	HAS_WAITS,
	isLibrary,
	isWait,
	KIND,
	KNOWS_CALLERS,
	NONE,
} from "./data.js";
import { byId, element } from "./dom.js";
import { covers, FIGURE_KEYS, shown, sidesFor } from "./figures.js";
import { cutNames, labelOf } from "./names.js";
import { matches } from "./search.js";
import { endGesture, go, state, watch } from "./state.js";
import { percentText, plural, shareText, timeText } from "./words.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {import("./data.js").Sheet} Sheet */

/** An option drops ordinary spaces at its start. */
const INDENT = "\u00a0".repeat(4);
const MOST_ENTRIES = 8;
const ENTRY_LETTERS = 26;

export const searchField = /** @type {HTMLInputElement} */ (byId("search"));

/**
 * The same changes, but they also drop a selection that would have no figures.
 * @param {Partial<State>} changes
 */
function withSelection(changes) {
	const ran = sidesFor({ ...state, ...changes })
		.flatMap(({ self, total, calls }) => [self, total, calls])
		.some((of) => of[state.selected] > 0);
	return { ...changes, selected: ran ? state.selected : NONE };
}

/** The whole, and then each process with its threads, the costliest first. */
function listParts() {
	const { whole, processes, threads } = onClock(data.run, state.showsCpu);
	const isJob = processes.length > 0;
	/** @param {Sheet[]} sheets */
	const busiest = (sheets) =>
		[...sheets.entries()].sort(([, a], [, b]) => b.allNs - a.allNs);
	/** @param {Sheet} sheet */
	const textOf = ({ title, allNs, waits }) => {
		const share = percentText(allNs, whole.allNs);
		if (!isJob) return `${title}, ${share}`;
		const text = `${title}, ${timeText(allNs)}, ${share}`;
		if (!waits) return text;
		// A server's workers all have the same elapsed time, however busy they are.
		return `${text}, CPU ${timeText(allNs - waits.blocked - waits.queued)}`;
	};
	const text = isJob ? "All processes" : "All threads";
	const parts = [{ sheet: whole, process: NONE, thread: NONE, text }];

	/** @type {Map<number, typeof parts>} */
	const threadsOf = new Map();
	for (const [thread, sheet] of busiest(threads)) {
		const text = (isJob ? INDENT : "") + textOf(sheet);
		const list = isJob ? entryOf(threadsOf, sheet.process, () => []) : parts;
		list.push({ sheet, process: NONE, thread, text });
	}
	for (const [process, sheet] of busiest(processes)) {
		const own = threadsOf.get(sheet.process) ?? [];
		parts.push({ sheet, process, thread: NONE, text: textOf(sheet) });
		if (own.length > 1) parts.push(...own);
	}
	return parts;
}

function watchParts() {
	const menu = /** @type {HTMLSelectElement} */ (byId("thread"));
	/** @type {ReturnType<typeof listParts>} */
	let parts = [];
	menu.hidden = data.run.threads.length === 0;
	if (data.run.processes.length > 0) {
		menu.ariaLabel = "Process or thread";
		menu.title = `${menu.ariaLabel} (t)`;
	}
	menu.addEventListener("change", () => {
		const { process, thread } = parts[menu.selectedIndex];
		go(withSelection({ process, thread, zoom: [] }));
	});
	watch((changed) => {
		if (changed("showsCpu")) {
			parts = listParts();
			menu.replaceChildren(...parts.map(({ text }) => new Option(text)));
		}
		const { process, thread } = shown.now.sheet;
		menu.selectedIndex = parts.findLastIndex(({ sheet }) =>
			covers(sheet, process, thread),
		);
	});
}

/**
 * @param {string} id
 * @param {() => boolean} isOn
 * @param {() => Partial<State>} changes
 */
function addToggle(id, isOn, changes) {
	byId(id).addEventListener("click", () => {
		const next = { ...state, ...changes() };
		go({ ...next, zoom: existingZoom(next) });
	});
	watch(() => byId(id).setAttribute("aria-pressed", String(isOn())));
}

/** Folding keeps the zoom, less the library's boxes on the way to it. */
function toggledFold() {
	const { folds, zoom, root, isInverted } = state;
	// The outermost frame of a stack has no caller to be folded into.
	const kept = root === NONE && !isInverted ? 1 : 0;
	return {
		folds: !folds,
		zoom: zoom.filter((fn, depth) => folds || depth < kept || !isLibrary(fn)),
	};
}

export function watchToggles() {
	const isRoot = () => state.root === state.selected;
	for (const showsCpu of [false, true])
		addToggle(
			showsCpu ? "cpu" : "elapsed",
			() => state.showsCpu === showsCpu,
			() => ({
				...withSelection({ showsCpu }),
				root: showsCpu && isWait(state.root) ? NONE : state.root,
			}),
		);
	byId("clock").hidden = !HAS_WAITS;
	addToggle("fold", () => shown.now.folds, toggledFold);
	addToggle(
		"invert",
		() => state.isInverted,
		() => ({ isInverted: !state.isInverted, zoom: [] }),
	);
	addToggle(
		"base",
		() => state.showsBase,
		() => ({ showsBase: !state.showsBase }),
	);
	addToggle(
		"hide",
		() => state.hidesGraph,
		() => ({ hidesGraph: !state.hidesGraph }),
	);
	addToggle("root", isRoot, () => ({
		root: isRoot() ? NONE : state.selected,
		hidesGraph: false,
		zoom: [],
	}));
	byId("reset").addEventListener("click", () => go({ zoom: [], root: NONE }));
	byId("graph-buttons").hidden = byId("root").hidden = !KNOWS_CALLERS;
	byId("fold").hidden = !data.functions.kind.includes(KIND.library);
	watch(() => {
		const isZoomed = state.zoom.length > 0 || state.root !== NONE;
		byId("reset").toggleAttribute("disabled", !isZoomed);
		byId("fold").toggleAttribute("disabled", !shown.now.hasStacks);
		byId("base").hidden = shown.base === undefined;
		byId("graph").hidden = state.hidesGraph || !KNOWS_CALLERS;
	});
}

/**
 * @param {number} fn
 * @param {string} name
 */
function entryButton(fn, name) {
	const { total, totalWhole } = shown.now;
	const share = element("span", "faint", percentText(total[fn], totalWhole.ns));
	const button = element("button", "", element("code", "", name), " ", share);
	button.title = `${labelOf(fn)}: ${shareText(total[fn], totalWhole)}`;
	button.addEventListener("click", () => go({ selected: fn }));
	return button;
}

/** Keeps malloc and its like one click away while they have no rows or boxes. */
function watchFoldedEntries() {
	/** @type {number[]} */
	let entries = [];
	watch((changed) => {
		if (changed(...FIGURE_KEYS)) {
			entries = shown.now.folds
				? shown.now.libraryEntries().slice(0, MOST_ENTRIES)
				: [];
			const names = cutNames(
				entries.map((fn) => ({
					fn,
					// Room for the name and a raised number, but not for the library.
					letters: Math.min(data.functions.name[fn].length + 3, ENTRY_LETTERS),
				})),
			);
			byId("folded").hidden = entries.length === 0;
			byId("entries").replaceChildren(
				...entries.map((fn, index) => entryButton(fn, names[index])),
			);
		}
		entries.forEach((fn, index) =>
			byId("entries").children[index].setAttribute(
				"aria-pressed",
				String(fn === state.selected),
			),
		);
	});
}

/**
 * @param {number[]} found the table's rows
 * @param {import("./flame.js").Flame} flame
 */
function matchText(found, flame) {
	if (!matches.ranks) return matches.problem;
	const count = plural(found.length, "function");
	const { zoomed } = flame;
	const { self, selfWhole, totalWhole, hasStacks } = zoomed.figures;
	if (!hasStacks) {
		const ns = found.reduce((sum, fn) => sum + self[fn], 0);
		return `${count}, self ${shareText(ns, selfWhole)}`;
	}
	const whole =
		zoomed.fn === NONE ? totalWhole : { ns: zoomed.ns, name: "the zoom" };
	const ns = flame.matchedTime;
	if (ns === 0 && zoomed.fn !== NONE) return `${count}, no time in the zoom`;
	const side = zoomed.figures === shown.base ? " in the base" : "";
	return `${count}, total ${shareText(ns, whole)}${side}`;
}

/**
 * @param {import("./table.js").Table} table
 * @param {import("./flame.js").Flame} flame
 */
export function watchControls(table, flame) {
	watchParts();
	watchFoldedEntries();
	searchField.addEventListener("input", () =>
		go({ search: searchField.value }, "typing"),
	);
	searchField.addEventListener("blur", endGesture);
	watch((changed) => {
		if (searchField.value !== state.search) searchField.value = state.search;
		if (
			changed(
				...FIGURE_KEYS,
				"search",
				"zoom",
				"root",
				"isInverted",
				"showsBase",
			)
		)
			byId("matches").textContent = matchText(table.found, flame);
	});
}
