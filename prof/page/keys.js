// The keys that work anywhere on the page.  page.html lists them for the reader.
import { byId, isPlainKey } from "./dom.js";
import { searchField } from "./controls.js";
import { go, state, watch } from "./state.js";

const helpDialog = /** @type {HTMLDialogElement} */ (byId("help"));

function isInDialog() {
	return document.querySelector("dialog[open]") !== null;
}

/** @param {string} id */
function pressButton(id) {
	if (byId(id).offsetParent !== null) byId(id).click();
}

/**
 * The focus may have been on something that is now hidden, disabled or gone.
 * Then the table gets it, so that the keys always have a cursor to move.
 */
function keepFocus() {
	const focused = document.activeElement;
	const isUsable =
		focused instanceof HTMLElement &&
		focused.offsetParent !== null &&
		!focused.matches(":disabled");
	if (!isUsable && !isInDialog()) byId("table").focus({ preventScroll: true });
}

/**
 * @param {import("./table.js").Table} table
 * @param {import("./source.js").Source} source
 */
export function listenToKeys(table, source) {
	const chooseFirstMatch = () => {
		if (table.found.length === 0) return;
		go({ selected: table.found[0] });
		table.list.setCursor(table.list.items.indexOf(state.selected), "near");
		byId("table").focus();
	};
	/** @type {Record<string, () => void>} */
	const inSearch = {
		Enter: chooseFirstMatch,
		ArrowDown: chooseFirstMatch,
		Escape: () => byId("table").focus(),
	};
	/** @type {Record<string, () => void>} */
	const elsewhere = {
		"/": () => {
			searchField.focus();
			searchField.select();
		},
		Escape: () => (state.search ? go({ search: "" }) : pressButton("reset")),
		c: () => pressButton(state.showsCpu ? "elapsed" : "cpu"),
		f: () => pressButton("fold"),
		i: () => pressButton("invert"),
		r: () => pressButton("root"),
		b: () => pressButton("base"),
		g: () => pressButton("hide"),
		d: () => pressButton("theme"),
		t: () => byId("thread").focus(),
		n: () => source.stepHot(1),
		N: () => source.stepHot(-1),
		"?": () => helpDialog.showModal(),
	};
	["flame", "table", "callers", "callees", "source"].forEach((id, index) => {
		elsewhere[index + 1] = () => byId(id).focus();
	});

	watch(keepFocus);
	// A click on plain text leaves the focus nowhere.
	addEventListener("keydown", (event) => {
		if (event.key.startsWith("Arrow")) keepFocus();
	});
	addEventListener("keydown", (event) => {
		const actions = event.target === searchField ? inSearch : elsewhere;
		if (isInDialog() || event.isComposing || !isPlainKey(event)) return;
		if (!Object.hasOwn(actions, event.key)) return;
		event.preventDefault();
		actions[event.key]();
	});
	byId("hot").addEventListener("click", () => source.stepHot(1));
	byId("show-help").addEventListener("click", () => helpDialog.showModal());
}
