// The colours of the flame graph, and its legend.
import { data, isSignificant, KIND, NONE, WAITS } from "./data.js";
import { element } from "./dom.js";

function isDark() {
	return document.documentElement.dataset.theme === "dark";
}

/**
 * A fill that the theme's text can be read on.
 * @param {number} hue
 * @param {number} saturation
 * @param {number} strength from 0, near the background, to 1
 */
function fill(hue, saturation, strength) {
	return isDark()
		? `hsl(${hue} ${saturation * 0.7}% ${22 + 17 * strength}%)`
		: `hsl(${hue} ${saturation}% ${92 - 24 * strength}%)`;
}

export function neutralFill() {
	return fill(220, 8, 0.25);
}

export function matchFill() {
	return fill(295, 85, 0.85);
}

/** For each of WAITS.  page.css has the same. */
const WAIT_HUES = [205, 258];

/**
 * For the line along the foot of a box, which shows on any fill.
 * @param {number} wait an index in WAITS
 */
export function waitStroke(wait) {
	return `hsl(${WAIT_HUES[wait]} 80% ${isDark() ? 66 : 48}%)`;
}

/**
 * @param {number} kind
 * @param {number} shade from 0 to 1, to tell neighbours apart
 */
function kindFill(kind, shade) {
	if (kind === KIND.program) return fill(18 + 22 * shade, 92, 0.75);
	if (kind === KIND.library) return fill(135 + 35 * shade, 45, 0.7);
	if (kind >= KIND.blocked)
		return fill(WAIT_HUES[kind - KIND.blocked], 80, 0.6);
	return kind === KIND.profiler ? fill(220, 20, 0.7) : neutralFill();
}

/** @param {number} fn */
export function functionFill(fn) {
	if (fn === NONE) return neutralFill();
	let hash = 0;
	for (const letter of data.functions.name[fn].slice(-24))
		hash = (hash * 31 + letter.charCodeAt(0)) % 101;
	return kindFill(data.functions.kind[fn], hash / 100);
}

/** @param {number} change from -1, all gone, to 1, all new */
function slopeFill(change) {
	return fill(change > 0 ? 4 : 212, 90, 0.15 + 0.85 * Math.abs(change));
}

/**
 * @param {number} base
 * @param {number} now
 */
export function changeFill(base, now) {
	return isSignificant(base, now)
		? slopeFill((now - base) / Math.max(base, now))
		: neutralFill();
}

/**
 * @param {string} text
 * @param {string} className
 * @param {string[]} fills
 */
function legendItem(text, className, ...fills) {
	const swatches = fills.map((colour) => {
		const swatch = element("i", className);
		swatch.style.backgroundColor = colour;
		return swatch;
	});
	return element("span", "", ...swatches, text);
}

/**
 * @param {boolean} isDiff
 * @param {boolean} showsWaits
 * @param {string} marked what has the colour of a match, if anything has
 */
export function legendItems(isDiff, showsWaits, marked) {
	const { kind } = data.functions;
	const items = isDiff
		? [
				legendItem("faster", "", slopeFill(-1), slopeFill(-0.3)),
				legendItem("no clear change", "", neutralFill()),
				legendItem("slower", "", slopeFill(0.3), slopeFill(1)),
			]
		: Object.entries(KIND)
				.filter(([, value]) => value < KIND.label && kind.includes(value))
				.map(([name, value]) => legendItem(name, "", kindFill(value, 0.5)));
	if (showsWaits)
		WAITS.forEach((wait, index) => {
			const text = wait === "queued" ? "queued for a CPU" : wait;
			const box = isDiff ? neutralFill() : kindFill(KIND[wait], 0);
			const item = legendItem(text, "stroked", box);
			item.style.setProperty("--stroke", waitStroke(index));
			items.push(item);
		});
	if (data.functions.inlined.includes(1))
		items.push(legendItem("inlined", "dashed", neutralFill()));
	if (marked) items.unshift(legendItem(marked, "", matchFill()));
	return items;
}
