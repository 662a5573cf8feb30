// Makes elements.  Strings only ever become text nodes, never markup.
import { data, isInlined, isSignificant, KIND, noveltyOf } from "./data.js";
import { labelOf, meaningOf } from "./names.js";
import {
	percentText,
	shareText,
	signedText,
	timeText,
	waitsText,
} from "./words.js";

/** @param {string} id */
export function byId(id) {
	const found = document.getElementById(id);
	if (found === null) throw new Error(`page.html has no #${id}`);
	return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
	const made = document.createElement(tag);
	made.className = className;
	made.append(...children);
	return made;
}

/**
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function cell(className, ...children) {
	const made = element("span", className, ...children);
	made.setAttribute("role", "gridcell");
	return made;
}

/**
 * A small word beside a name.
 * @param {string} text
 * @param {string} className
 * @param {string} title
 */
export function tag(text, className, title = "") {
	const made = element("span", `tag ${className}`, text);
	made.title = title;
	return made;
}

/**
 * A function's name, in the colour of its kind and with its marks.  A list
 * fills in the text, once it knows how much room the rest has left.
 * @param {number} fn
 */
export function nameParts(fn) {
	const { kind, fullName } = data.functions;
	const [gloss, meaning = ""] = meaningOf(fn);
	const name = element("span", "name");
	const parts = [element("i", `dot ${Object.keys(KIND)[kind[fn]]}`), name];
	name.dataset.fn = String(fn);
	name.title = `${labelOf(fn)}\n${fullName[fn] || meaning}`.trim();
	if (isInlined(fn)) parts.push(tag("inlined", "inlined yields"));
	if (noveltyOf(fn)) parts.push(tag(noveltyOf(fn), `pill ${noveltyOf(fn)}`));
	if (gloss) parts.push(tag(gloss, "gloss", meaning));
	return parts;
}

/**
 * Puts a label, or what fits of it, into the element from nameParts().
 * @param {HTMLElement} name
 * @param {string} text
 */
export function writeName(name, text) {
	const own = data.functions.name[Number(name.dataset.fn)];
	const end = text.startsWith(`${own} `) ? own.length : text.length;
	name.replaceChildren(text.slice(0, end));
	if (end < text.length) name.append(element("span", "faint", text.slice(end)));
}

/**
 * A time and its percentage, over a bar of that length.
 * @param {number} ns
 * @param {import("./words.js").Whole} whole
 */
export function shareCell(ns, whole) {
	if (!(ns > 0)) return cell("share");
	const made = cell(
		"share",
		element("span", "amount", timeText(ns)),
		element("span", "percent", percentText(ns, whole.ns)),
	);
	made.style.setProperty("--share", `${(100 * ns) / whole.ns}%`);
	made.title = shareText(ns, whole);
	return made;
}

/**
 * The waits in a time, over a bar on which the whole cell stands for that time.
 * @param {number} ns
 * @param {number[]} waits
 */
export function waitCell(ns, waits) {
	const waited = waits[0] + waits[1];
	if (waited === 0) return cell("waited");
	const made = cell("waited", timeText(waited));
	made.style.setProperty("--blocked-end", `${(100 * waits[0]) / ns}%`);
	made.style.setProperty("--queued-end", `${(100 * waited) / ns}%`);
	made.title = waitsText(ns, waits);
	return made;
}

/** @param {number} change */
export function changeClass(change) {
	return change > 0 ? "more" : "less";
}

/**
 * @param {number} base
 * @param {number} now
 */
export function changeCell(base, now) {
	const isNoise = base !== now && !isSignificant(base, now);
	return cell(
		`time ${isNoise ? "faint" : changeClass(now - base)}`,
		signedText(now - base, timeText),
		element("span", "mark", isNoise ? "~" : ""),
	);
}

/**
 * Shortcuts leave the browser's own combinations alone.
 * @param {KeyboardEvent} event
 */
export function isPlainKey(event) {
	return !event.ctrlKey && !event.metaKey && !event.altKey;
}
