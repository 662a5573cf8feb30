// The controls that choose what is shown.
import { existingZoom } from "./boxes.js";
import { data, isLibrary, KIND, KNOWS_CALLERS, NONE } from "./data.js";
import { byId, element } from "./dom.js";
import { FIGURE_KEYS, shown, sidesFor } from "./figures.js";
import { cutNames, labelOf } from "./names.js";
import { matches } from "./search.js";
import { endGesture, go, state, watch } from "./state.js";
import { percentText, plural, shareText } from "./words.js";

/** @typedef {import("./state.js").State} State */

const MOST_ENTRIES = 8;
const ENTRY_LETTERS = 26;

export const searchField = /** @type {HTMLInputElement} */ (byId("search"));

function watchThreads() {
	const menu = /** @type {HTMLSelectElement} */ (byId("thread"));
	const { threads, whole } = data.run;
	const busiest = [...threads.keys()].sort(
		(a, b) => threads[b].allNs - threads[a].allNs,
	);
	menu.hidden = threads.length === 0;
	menu.add(new Option(whole.title, String(NONE)));
	for (const index of busiest) {
		const { title, allNs } = threads[index];
		menu.add(
			new Option(`${title}, ${percentText(allNs, whole.allNs)}`, String(index)),
		);
	}
	menu.addEventListener("change", () => {
		const thread = Number(menu.value);
		const [{ self, total, calls }] = sidesFor({ ...state, thread });
		const ran = [self, total, calls].some((of) => of[state.selected] > 0);
		go({ thread, zoom: [], selected: ran ? state.selected : NONE });
	});
	watch(() => (menu.value = String(state.thread)));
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
	watchThreads();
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
