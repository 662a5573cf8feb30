// The selected function: its figures, its callers and its callees.
import {
	data,
	fileAndLine,
	isInlined,
	isWait,
	KIND,
	KNOWS_CALLERS,
	NO_POSITION,
	NONE,
} from "./data.js";
import {
	byId,
	cell,
	changeCell,
	element,
	nameParts,
	shareCell,
	tag,
	writeName,
} from "./dom.js";
import { FIGURE_KEYS, hasRow, shown } from "./figures.js";
import { List } from "./list.js";
import { briefLabelOf, isOneFunction, meaningOf } from "./names.js";
import { go, state, watch } from "./state.js";
import {
	callsText,
	changeSentence,
	countText,
	omissionText,
	shareText,
	signedText,
	timeText,
	waitsText,
	whyNoCalls,
	whyNoRow,
} from "./words.js";

/** @typedef {import("./figures.js").Neighbour & {baseNs: number, callee: number}} Relation */

const ROWS_THAT_SET_WIDTH = 8;
const MOST_WANTED_LETTERS = 32;
const LETTERS_OF_A_MARK = 9;

/**
 * @param {number} fn
 * @param {"callers" | "callees"} side
 * @returns {Relation[]}
 */
function relationsOf(fn, side) {
	/** @param {import("./figures.js").Figures} figures */
	const neighboursIn = (figures) =>
		(side === "callers" ? figures : figures.showing(fn)).neighbours(fn, side);
	const now = neighboursIn(shown.now);
	const base = shown.base && neighboursIn(shown.base);
	for (const [other, neighbour] of base ?? [])
		if (!now.has(other)) now.set(other, { ...neighbour, ns: 0, calls: 0 });
	return [...now.values()]
		.map((found) => ({
			...found,
			baseNs: base?.get(found.fn)?.ns ?? 0,
			callee: side === "callers" ? fn : found.fn,
		}))
		.sort(
			(a, b) =>
				Math.abs(b.ns - b.baseNs) - Math.abs(a.ns - a.baseNs) ||
				b.ns - a.ns ||
				b.calls - a.calls,
		);
}

/**
 * The marks of the text report's graph.
 * @param {Relation} relation
 */
function recursionTags({ fn, isRecursive }) {
	const cycle = data.functions.cycle[fn];
	if (fn === state.selected && isOneFunction(fn)) return [tag("itself", "")];
	if (cycle > 0)
		return [
			tag(
				`<cycle ${cycle}>`,
				"yields",
				"One of some functions that call each other",
			),
		];
	const why =
		"The callee was already on the stack, so this time is also in another caller's row";
	return isRecursive ? [tag("<recursive>", "yields", why)] : [];
}

/** @param {Relation} relation */
function relationCells(relation) {
	const { fn, ns, baseNs, calls, callee } = relation;
	return [
		cell("function", ...nameParts(fn), ...recursionTags(relation)),
		...(shown.base
			? [cell("time spare", ns > 0 ? timeText(ns) : ""), changeCell(baseNs, ns)]
			: [shareCell(ns, shown.now.totalWhole)]),
		cell("count", callsText(callee, calls)),
	];
}

/**
 * The callers and the callees share a width, each as its names and counts need.
 * @param {HTMLElement} pane
 * @param {Relation[]} relations
 */
function fitColumns(pane, relations) {
	let letters = 0;
	let calls = 0;
	for (const relation of relations) calls = Math.max(calls, relation.calls);
	for (const { fn, isRecursive } of relations.slice(0, ROWS_THAT_SET_WIDTH)) {
		const marks = Number(isRecursive) + Number(isInlined(fn));
		const name = Math.min(briefLabelOf(fn).length, MOST_WANTED_LETTERS);
		letters = Math.max(letters, name + marks * LETTERS_OF_A_MARK);
	}
	const digits = calls === 0 ? 0 : countText(calls).length;
	pane.classList.toggle("uncounted", calls === 0);
	pane.style.setProperty("--digits", String(digits));
	pane.style.setProperty("--letters", String(letters));
}

/**
 * @param {"callers" | "callees"} side
 * @param {string} title
 */
function watchRelations(side, title) {
	const list = new List(byId(side), {
		cells: relationCells,
		choose: ({ fn }) => go({ selected: fn }),
	});
	watch((changed) => {
		if (!changed(...FIGURE_KEYS, "selected") || state.selected === NONE) return;
		const { folds, hasStacks } = shown.now;
		const relations = relationsOf(state.selected, side);
		const calls = element("span", "count", folds ? "Direct" : "Calls");
		if (folds) calls.title = "Calls that did not go through folded code";
		list.setHeadings([
			element("span", "function", `${title} (${countText(relations.length)})`),
			...(shown.base
				? [
						element("span", "time spare", "Total"),
						element("span", "time", "Δ Total"),
					]
				: [element("span", "share", "Total")]),
			calls,
		]);
		fitColumns(list.pane, relations);
		list.pane.classList.toggle("untimed", !hasStacks);
		list.setItems(
			relations,
			folds ? "None, or only folded code." : "None recorded.",
		);
	});
}

/**
 * @param {string} title
 * @param {string} value
 */
function fact(title, value) {
	return element("span", "", element("span", "faint", `${title} `), value);
}

/**
 * A function's own code and its inlined copies are two rows.  This links them.
 * @param {number} fn
 */
function twinLinks(fn) {
	const { name, qualifier, image } = data.functions;
	/** @param {number} other one of the same name */
	const isTwin = (other) =>
		isInlined(other) !== isInlined(fn) &&
		[qualifier, image].every((texts) => texts[other] === texts[fn]);
	let twin = name.indexOf(name[fn]);
	while (twin !== NONE && !isTwin(twin))
		twin = name.indexOf(name[fn], twin + 1);
	if (twin === NONE) return [];
	const title = isInlined(twin) ? "Inlined copies" : "Not inlined";
	const link = element(
		"button",
		"link",
		`${title}: ${timeText(shown.now.total[twin])}`,
	);
	link.addEventListener("click", () => go({ selected: twin }));
	return [link];
}

/**
 * Whether a function's times leave out some of its stacks.  prof drops those
 * that have no function of the range, or none that --only and --image chose.
 * @param {number} fn
 */
function isOnlyPart(fn) {
	const { only, image } = data.filters;
	const { ns, allNs } = data.run.whole;
	return !hasRow(fn) && (only.length > 0 || image.length > 0 || ns !== allNs);
}

/** @param {number} fn */
function timeFacts(fn) {
	const now = shown.now.showing(fn);
	const base = shown.base?.showing(fn);
	/** @param {"self" | "total"} key */
	const time = (key) => {
		const ns = now[key][fn];
		const waits = isWait(fn) ? "" : waitsText(ns, now.waitsOf(fn)[key]);
		const text = base
			? `${timeText(ns)}, ${changeSentence(base[key][fn], ns, fn)}`
			: shareText(ns, now[`${key}Whole`]);
		return waits ? `${text}: ${waits}` : text;
	};
	if (isOnlyPart(fn)) return [fact("In the stacks shown", time("total"))];
	if (isWait(fn)) return [fact("Total", time("total"))];
	const self = fact(now.folds ? "Self, with libraries" : "Self", time("self"));
	return now.hasStacks ? [self, fact("Total", time("total"))] : [self];
}

/** @param {number} fn */
function callFacts(fn) {
	const { now, base } = shown;
	const omission = omissionText([fn]);
	const calls = now.calls[fn];
	let count = callsText(fn, calls) || whyNoCalls(fn);
	if (base && base.calls[fn] !== calls)
		count += `, ${signedText(calls - base.calls[fn], countText)}`;
	if (calls > 0 && omission) count += ` (${omission})`;
	const [title, ns] = now.hasStacks
		? ["Total per call", now.total[fn]]
		: ["Self per call", now.self[fn]];
	const facts = [fact("Calls", count)];
	if (calls > 0 && ns > 0 && !omission)
		facts.push(fact(title, timeText(ns / calls)));
	if (now.longest[fn] > 0)
		facts.push(fact("Longest call", timeText(now.longest[fn])));
	return facts;
}

/** @param {number} fn */
function factsOf(fn) {
	const position = data.functions.position[fn];
	return [
		...timeFacts(fn),
		...(hasRow(fn) ? callFacts(fn) : []),
		...(position === NO_POSITION ? [] : [fact("At", fileAndLine(position))]),
		...twinLinks(fn),
	];
}

/**
 * What the reader must know to understand a function's figures.
 * @param {number} fn
 */
function remarksOn(fn) {
	const remarks = meaningOf(fn).slice(1);
	const kind = data.functions.kind[fn];
	if (kind === KIND.profiler)
		remarks.push("The time that the profiler took to count calls.");
	if (isOnlyPart(fn) && kind < KIND.label)
		remarks.push(
			`This may be only part of its time. It is ${whyNoRow()}, so only the stacks that it shares with the table's functions are here.`,
		);
	if (!KNOWS_CALLERS)
		remarks.push(
			`The ${data.run.knowsCallers ? "base" : "profile"} does not record who called whom, so there are no stacks, callers or totals.`,
		);
	return remarks.join(" ");
}

export function watchDetail() {
	byId("relations").hidden = !KNOWS_CALLERS;
	watch((changed) => {
		const fn = state.selected;
		byId("detail").hidden = fn === NONE;
		if (fn === NONE || !changed(...FIGURE_KEYS, "selected")) return;
		const { name, fullName } = data.functions;
		const parts = nameParts(fn);
		const full = fullName[fn] || name[fn];
		writeName(parts[1], briefLabelOf(fn));
		byId("selected").replaceChildren(...parts);
		byId("full-name").textContent = byId("full-name").title = full;
		byId("full-name").hidden = briefLabelOf(fn).startsWith(full);
		byId("facts").replaceChildren(...factsOf(fn));
		byId("remarks").textContent = remarksOn(fn);
		document.title = `${name[fn]} · ${data.program} · prof`;
	});
	watchRelations("callers", "Callers");
	watchRelations("callees", "Callees");
}
