// What the reader has chosen.  The address holds all of it, so a view can be
// sent to someone else, and Back works.
import { addressOf, FIRST_VIEW, viewAt } from "./address.js";
import { byId } from "./dom.js";

/**
 * A new member needs a parameter in address.js.
 * @typedef {object} State
 * @property {number} selected a function, or NONE until the table has chosen
 * @property {number} process an index in run.processes, or NONE for all
 * @property {number} thread an index in run.threads, or NONE for all
 * @property {boolean} showsCpu the waits are taken out
 * @property {string} search
 * @property {boolean} folds library frames are folded into their callers
 * @property {boolean} isInverted
 * @property {boolean} showsBase the widths are those of the base
 * @property {boolean} hidesGraph
 * @property {string} sort the key of a column of the table
 * @property {boolean} isReversed
 * @property {number} root the function that the graph starts from, or NONE
 * @property {number[]} zoom the functions from the top to the zoomed box
 */

/** @typedef {(changed: (...keys: (keyof State)[]) => boolean) => void} Watcher */

/** Browsers limit how often the history may be written. */
const SAVE_DELAY_MS = 300;

/** @type {State} */
export const state = { ...FIRST_VIEW };

/** @type {Watcher[]} */
const watchers = [];
let saveTimer = 0;
/** The gesture that made the current entry of the history, while it lasts. */
let openGesture = "";

/**
 * Watchers run in the order in which they were added.
 * @param {Watcher} watcher
 */
export function watch(watcher) {
	watchers.push(watcher);
}

/** @param {Partial<State>} changes */
function apply(changes) {
	const before = { ...state };
	Object.assign(state, changes);
	for (const watcher of watchers)
		watcher((...keys) =>
			keys.some((key) => String(before[key]) !== String(state[key])),
		);
}

function cancelSave() {
	clearTimeout(saveTimer);
	saveTimer = 0;
}

/** @param {"pushState" | "replaceState"} how */
function save(how) {
	const url = new URL(location.href);
	url.hash = addressOf(state);
	cancelSave();
	history[how](null, "", url);
}

/**
 * Changes the state within the current entry of the history.
 * @param {Partial<State>} changes
 */
export function update(changes) {
	apply(changes);
	cancelSave();
	saveTimer = setTimeout(() => save("replaceState"), SAVE_DELAY_MS);
}

/**
 * Changes the state and adds an entry to the history, so that Back undoes it.
 * @param {Partial<State>} changes
 * @param {string} gesture steps with the same one, such as typing, share an entry
 */
export function go(changes, gesture = "") {
	if (gesture !== "" && gesture === openGesture) return update(changes);
	if (JSON.stringify({ ...state, ...changes }) === JSON.stringify(state))
		return;
	if (saveTimer !== 0) save("replaceState");
	byId("stale").hidden = true;
	apply(changes);
	save("pushState");
	openGesture = gesture;
}

export function endGesture() {
	openGesture = "";
}

/**
 * Shows the view that the address names, and follows the address from now on.
 * @param {(view: State) => boolean} exists whether the report has such a view
 */
export function startState(exists) {
	const addressedView = () => {
		const view = viewAt(location.hash.slice(1));
		const isGood = view !== null && exists(view);
		byId("stale").hidden = isGood;
		return isGood ? view : FIRST_VIEW;
	};
	Object.assign(state, addressedView());
	for (const watcher of watchers) watcher(() => true);
	addEventListener("popstate", () => {
		cancelSave();
		endGesture();
		apply(addressedView());
	});
}
