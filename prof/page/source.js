// The selected function's source, with time and calls in the margin.
import {
	data,
	entryOf,
	KIND,
	KNOWS_CALLERS,
	NO_POSITION,
	NONE,
	noveltyOf,
} from "./data.js";
import { byId, cell, element, waitCell } from "./dom.js";
import { FIGURE_KEYS, hasRow, shown } from "./figures.js";
import { List } from "./list.js";
import { briefLabelOf, isOneFunction } from "./names.js";
import { go, state, watch } from "./state.js";
import { countText, percentText, shareText } from "./words.js";

/** @typedef {import("./figures.js").LineCost} LineCost */

/**
 * A line of source or, without a number, a remark between lines.
 * @typedef {{text: string, number?: number, cost?: LineCost}} SourceRow
 */

/** As in html_source.c, which puts no more than this into the page. */
const CONTEXT_LINES = 10;
const LONGEST_IDLE_STRETCH = 60;

/**
 * @param {import("./data.js").SourceFile} file
 * @param {number} number
 */
function textOfLine({ excerpts }, number) {
	const excerpt = excerpts.findLast(({ first }) => first <= number);
	return excerpt?.lines[number - excerpt.first];
}

/**
 * Of a long stretch in which nothing happened, only the ends are shown.
 * @param {import("./data.js").SourceFile} file
 * @param {Map<number, LineCost | undefined>} costs by line number
 */
function rowsOfFile(file, costs) {
	const numbers = [...costs.keys()].sort((a, b) => a - b);
	const note = file.excerpts.length > 0 ? "" : " (prof could not read it)";
	/** @type {SourceRow[]} */
	const rows = [{ text: file.path + note }];
	let next = Math.max(numbers[0] - CONTEXT_LINES, 1);
	numbers.forEach((busy, index) => {
		const following = numbers[index + 1] ?? Infinity;
		const isFar = following - busy > LONGEST_IDLE_STRETCH;
		const end = isFar ? busy + CONTEXT_LINES + 1 : following;
		for (let number = next; number < end; number++) {
			const text = textOfLine(file, number);
			if (text !== undefined || number === busy)
				rows.push({ text: text ?? "", number, cost: costs.get(number) });
		}
		next = isFar ? following - CONTEXT_LINES : end;
		if (isFar && following < Infinity && note === "")
			rows.push({
				text: `${countText(next - end)} lines with no time or calls`,
			});
	});
	return rows;
}

/** @param {number} fn */
function sourceRowsOf(fn) {
	const { file, line } = data.positions;
	const costs = shown.now.showing(fn).lines(fn);
	/** @type {Map<number, Map<number, LineCost | undefined>>} */
	const files = new Map();
	for (const position of [data.functions.position[fn], ...costs.keys()])
		if (position !== NO_POSITION)
			entryOf(files, file[position], () => new Map()).set(
				line[position],
				costs.get(position),
			);
	const rows = [...files].flatMap(([index, lines]) =>
		rowsOfFile(data.files[index], lines),
	);
	const unplaced = costs.get(NO_POSITION)?.total;
	if (unplaced && rows.length > 0)
		rows.push({
			text: `${shareText(unplaced, shown.now.totalWhole)} has no known line`,
		});
	return rows;
}

/**
 * The bar is relative to the function, so that its hot lines stand out even if
 * it is a small part of the run.
 * @param {LineCost | undefined} cost
 * @param {"self" | "total"} key
 */
function marginCell(cost, key) {
	const ns = cost?.[key] ?? 0;
	if (ns === 0) return cell(`margin ${key}`);
	const figures = shown.now.showing(state.selected);
	const whole = hasRow(state.selected)
		? figures[`${key}Whole`]
		: figures.totalWhole;
	const made = cell(`margin ${key}`, percentText(ns, whole.ns));
	const own = figures.total[state.selected];
	made.title = `${shareText(ns, whole)}, ${percentText(ns, own)} of this function's time`;
	made.style.setProperty("--share", `${(100 * ns) / own}%`);
	return made;
}

/** @param {LineCost | undefined} cost */
function calleesOf(cost) {
	return [...(cost?.callees ?? [])]
		.filter((fn) => data.functions.kind[fn] <= KIND.library)
		.sort((a, b) => shown.now.total[b] - shown.now.total[a]);
}

/** @param {number} fn */
function calleeLink(fn) {
	const link = element("a", "", `→ ${briefLabelOf(fn)}`);
	link.addEventListener("click", (event) => {
		event.stopPropagation();
		go({ selected: fn });
	});
	return link;
}

/** @param {SourceRow} row */
function sourceCells({ text, number, cost }) {
	if (number === undefined) return [cell("remark", element("bdi", "", text))];
	// An indirect call may have thousands; the list of callees has them all.
	const links = calleesOf(cost).slice(0, 4).map(calleeLink);
	return [
		marginCell(cost, "self"),
		marginCell(cost, "total"),
		waitCell(cost?.total ?? 0, cost?.waits.total ?? [0, 0]),
		cell("count", cost?.calls ? countText(cost.calls) : ""),
		cell("number", String(number)),
		cell("code", element("code", "", text), ...links),
	];
}

/** @param {number} fn */
function whyNoSource(fn) {
	const kind = data.functions.kind[fn];
	if (kind > KIND.library || !isOneFunction(fn)) return "";
	if (noveltyOf(fn) === "gone")
		return "It ran only in the base, whose source is not shown.";
	return data.functions.image[fn]
		? `No source lines are known. They need the debug information of ${data.functions.image[fn]}.`
		: "No source lines are known. They need the program's debug information (-g).";
}

export class Source {
	/** @type {number[]} the rows that have time, the costliest first */
	hot = [];
	/** @type {List<SourceRow>} */
	list = new List(byId("source"), {
		cells: sourceCells,
		choose: () => {},
		isChosen: (row) => row === this.list.items[this.list.cursor],
	});

	constructor() {
		const { list } = this;
		list.setHeadings([
			element("span", "margin self", "Self"),
			element("span", "margin total", "Total"),
			element("span", "waited", "Waited"),
			element("span", "count", "Calls"),
			element("span", "number", "Line"),
			element("span", "code", "Source"),
		]);
		list.pane.addEventListener("keydown", ({ key }) => {
			const [callee] = calleesOf(list.items[list.cursor]?.cost);
			if (key === "Enter" && callee !== undefined) go({ selected: callee });
		});
		watch((changed) => {
			if (changed(...FIGURE_KEYS, "selected") && state.selected !== NONE)
				this.#show();
		});
	}

	#show() {
		const rows = sourceRowsOf(state.selected);
		/** @param {number} index */
		const time = (index) => rows[index].cost?.total ?? 0;
		this.hot = [...rows.keys()]
			.filter((index) => time(index) > 0)
			.sort((a, b) => time(b) - time(a));
		const { classList } = this.list.pane;
		classList.toggle("untimed", !KNOWS_CALLERS);
		classList.toggle("uncounted", !rows.some(({ cost }) => cost?.calls));
		// Without any text, the callers and callees have more use for the room.
		byId("detail").classList.toggle(
			"sourceless",
			!rows.some(({ text, number }) => number !== undefined && text !== ""),
		);
		this.list.setItems(rows, whyNoSource(state.selected));
		this.list.setCursor(
			this.hot[0] ?? rows.findIndex(({ cost }) => cost),
			"centre",
		);
		byId("hot").toggleAttribute("disabled", this.hot.length === 0);
	}

	/** @param {number} step 1 for the next costliest line, or -1 to go back */
	stepHot(step) {
		const { hot, list } = this;
		if (hot.length === 0) return;
		const rank = hot.indexOf(list.cursor);
		const next = rank === NONE ? 0 : (rank + step + hot.length) % hot.length;
		list.setCursor(hot[next], "centre");
	}
}
