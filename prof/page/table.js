// The table of functions.
import { data, isLibrary, isWait, KIND, NONE } from "./data.js";
import {
	byId,
	cell,
	changeCell,
	changeClass,
	element,
	nameParts,
	shareCell,
	waitCell,
} from "./dom.js";
import { FIGURE_KEYS, hasRow, shown } from "./figures.js";
import { List } from "./list.js";
import { matches } from "./search.js";
import { go, state, update, watch } from "./state.js";
import {
	callsText,
	countText,
	omissionText,
	signedText,
	timeText,
	whyNoCalls,
	whyNoRow,
} from "./words.js";

/**
 * @typedef {object} Column
 * @property {string} key as in the state and the address
 * @property {string} title
 * @property {string} className
 * @property {(fn: number) => HTMLElement} cell
 * @property {(a: number, b: number) => number} compare in its usual order
 */

/** @type {Column} */
const NAME_COLUMN = {
	key: "name",
	title: "Function",
	className: "function",
	cell: (fn) => cell("function", ...nameParts(fn)),
	compare: (a, b) => {
		const { name } = data.functions;
		return Number(name[a] > name[b]) - Number(name[a] < name[b]);
	},
};

/**
 * @param {string} title
 * @param {string} className
 * @param {(fn: number) => number} value
 * @param {Column["cell"]} makeCell
 * @returns {Column}
 */
function numberColumn(title, className, value, makeCell) {
	const key = title.replace(/Δ (.*)/, "$1-change").toLowerCase();
	const compare = /** @type {Column["compare"]} */ (
		(a, b) => value(b) - value(a)
	);
	return { key, title, className, cell: makeCell, compare };
}

/**
 * @param {string} title
 * @param {"self" | "total"} key
 */
function timeColumns(title, key) {
	const { now, base } = shown;
	const ns = now[key];
	if (!base)
		return [
			numberColumn(
				title,
				"share",
				(fn) => ns[fn],
				(fn) => shareCell(ns[fn], now[`${key}Whole`]),
			),
		];
	return [
		numberColumn(
			title,
			"time spare",
			(fn) => ns[fn],
			(fn) => cell("time spare", ns[fn] > 0 ? timeText(ns[fn]) : ""),
		),
		numberColumn(
			`Δ ${title}`,
			"time",
			(fn) => Math.abs(ns[fn] - base[key][fn]),
			(fn) => changeCell(base[key][fn], ns[fn]),
		),
	];
}

/** @param {"self" | "total"} key */
function waitColumns(key) {
	const { now } = shown;
	/** @param {number} fn */
	const waits = (fn) => now.waitsOf(fn)[key];
	const column = numberColumn(
		"Waited",
		"waited",
		(fn) => waits(fn)[0] + waits(fn)[1],
		(fn) => waitCell(now[key][fn], waits(fn)),
	);
	return now.sheet.waits ? [{ ...column, key: `${key}-waited` }] : [];
}

/** @param {number} fn */
function callsCell(fn) {
	const made = cell("count spare", callsText(fn, shown.now.calls[fn]));
	if (shown.now.calls[fn] === 0) made.title = `Calls: ${whyNoCalls(fn)}`;
	else if (data.functions.partial[fn])
		made.title = `Calls: ${omissionText([fn])}`;
	return made;
}

function callColumns() {
	const { now, base } = shown;
	const calls = numberColumn(
		"Calls",
		"count spare",
		(fn) => now.calls[fn],
		callsCell,
	);
	if (!base) return [calls];
	/** @param {number} fn */
	const change = (fn) => now.calls[fn] - base.calls[fn];
	return [
		calls,
		numberColumn(
			"Δ Calls",
			"count",
			(fn) => Math.abs(change(fn)),
			(fn) =>
				cell(
					`count ${changeClass(change(fn))}`,
					signedText(change(fn), countText),
				),
		),
	];
}

/** A comparison has no room for it. */
function longestColumns() {
	const { now, base } = shown;
	/** @param {number} fn */
	const text = (fn) => (now.longest[fn] > 0 ? timeText(now.longest[fn]) : "");
	if (base || !now.sheet.rows.longest) return [];
	return [
		numberColumn(
			"Longest",
			"time spare",
			(fn) => now.longest[fn],
			(fn) => cell("time spare", text(fn)),
		),
	];
}

/** The functions that have a row for the chosen process or thread. */
function listedFunctions() {
	const { now, base } = shown;
	const rows = new Set(now.sheet.rows.fn.concat(base?.sheet.rows.fn ?? []));
	// A part's rows lack the functions with only callees' time. Add those.
	if (!now.isWhole)
		for (const fn of data.run.whole.rows.fn.concat(
			data.base?.whole.rows.fn ?? [],
		))
			if (now.total[fn] > 0 || base?.total[fn]) rows.add(fn);
	// A library's time may have been folded into a label, such as <unknown>.
	if (now.folds)
		data.functions.kind.forEach((kind, fn) => {
			if (kind === KIND.label && (now.self[fn] || base?.self[fn])) rows.add(fn);
		});
	return rows;
}

/** @param {number} fn */
function isFoldedAway(fn) {
	const { now, base } = shown;
	return isLibrary(fn) && !now.self[fn] && !base?.self[fn];
}

/** @param {number[]} listed */
function callsNote(listed) {
	if (data.run.calls === 0)
		return "Calls is empty: only a build with moncc -p counts calls.";
	const { calls } = shown.now;
	const notes = [];
	if (listed.some((fn) => calls[fn] === 0))
		notes.push("Blank Calls: inlined, or not compiled for profiling.");
	const omission = omissionText(listed);
	if (omission) notes.push(`* Partial: ${omission}.`);
	return notes.join(" ");
}

export class Table {
	/** @type {Column[]} */
	columns = [];
	/** @type {number[]} every row, in order, whether or not it matches */
	sorted = [];
	/** @type {number[]} those that the search and the fold let through */
	found = [];
	/** @type {Set<number>} the same as sorted */
	listed = new Set();
	/** @type {List<number>} */
	list = new List(byId("table"), {
		cells: (fn) => this.#cells(fn),
		choose: (fn) => go({ selected: fn }),
		visit: (fn) => update({ selected: fn }),
		isChosen: (fn) => fn === state.selected,
	});

	constructor() {
		watch((changed) => {
			const isNew = changed(...FIGURE_KEYS);
			const isResorted = changed("sort", "isReversed");
			if (isNew) this.#makeColumns();
			if (isNew || isResorted) this.#sort();
			if (isNew || isResorted || changed("search")) this.#filter();
			if (state.selected === NONE) state.selected = this.list.items[0] ?? NONE;
			// Whoever sorts or types a search wants to see the top rows.
			const isTyped = changed("search") && matches.ranks !== null;
			if (isTyped && !this.found.includes(state.selected)) return;
			if (isNew || changed("selected") || (changed("search") && !isTyped))
				this.#follow();
		});
	}

	/** @param {number} fn */
	#cells(fn) {
		if (
			this.listed.has(fn) ||
			data.functions.kind[fn] === KIND.label ||
			hasRow(fn)
		)
			return this.columns.map((column) => column.cell(fn));
		return [NAME_COLUMN.cell(fn), cell("aside", whyNoRow())];
	}

	#makeColumns() {
		this.listed = listedFunctions();
		this.columns = [
			NAME_COLUMN,
			...timeColumns("Self", "self"),
			...waitColumns("self"),
			...(shown.now.hasStacks ? timeColumns("Total", "total") : []),
			...waitColumns("total"),
			...callColumns(),
			...longestColumns(),
		];
		this.list.setHeadings(this.columns.map((column) => this.#heading(column)));
		byId("table-note").textContent = callsNote(shown.now.sheet.rows.fn);
	}

	/** The state may name a column that this thread or this report lacks. */
	get #sortColumn() {
		const [column] = [
			state.sort,
			state.sort.replace(/-.*/, ""),
			"self",
		].flatMap((wanted) => this.columns.filter(({ key }) => key === wanted));
		return column;
	}

	/** @param {Column} column */
	#heading(column) {
		const button = element("button", "", column.title);
		button.addEventListener("click", () =>
			go({
				sort: column.key,
				isReversed: this.#sortColumn === column && !state.isReversed,
			}),
		);
		return element("span", column.className, button);
	}

	#sort() {
		const { total } = shown.now;
		const column = this.#sortColumn;
		const sign = state.isReversed ? -1 : 1;
		const headings = this.list.head.children;
		this.sorted = [...this.listed].sort(
			(a, b) => sign * column.compare(a, b) || total[b] - total[a],
		);
		for (const heading of headings) heading.removeAttribute("aria-sort");
		headings[this.columns.indexOf(column)].setAttribute(
			"aria-sort",
			state.isReversed === (column === NAME_COLUMN)
				? "descending"
				: "ascending",
		);
	}

	/**
	 * A search also finds the functions that are folded, or only in the stacks.
	 * It puts the best matches first.
	 */
	#filter() {
		const { ranks } = matches;
		this.found = this.sorted;
		if (ranks) this.found = this.sorted.filter((fn) => ranks[fn] > 0);
		else if (shown.now.folds)
			this.found = this.sorted.filter((fn) => !isFoldedAway(fn));
		ranks?.forEach((rank, fn) => {
			if (rank > 0 && shown.now.total[fn] > 0 && !this.listed.has(fn))
				this.found.push(fn);
		});
		if (ranks) this.found.sort((a, b) => ranks[b] - ranks[a]);
		this.list.setItems(
			this.found,
			ranks ? "No function matches." : "No function has time or calls.",
		);
	}

	/** Brings the selected function's row into view, at the top if it has no place. */
	#follow() {
		const { list } = this;
		const { selected } = state;
		if (selected === NONE) return;
		if (isWait(selected)) return list.setCursor(list.cursor, "stay");
		if (!list.items.includes(selected)) {
			list.setItems([selected, ...this.found], "");
		}
		list.setCursor(list.items.indexOf(selected), "reveal");
	}
}
