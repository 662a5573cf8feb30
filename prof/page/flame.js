// The flame graph's pane: what the mouse and the keys do in it.
import { topBox } from "./boxes.js";
import { legendItems } from "./colours.js";
import { isLibrary, isWait, NONE } from "./data.js";
import { byId, element, isPlainKey } from "./dom.js";
import { FIGURE_KEYS, shown } from "./figures.js";
import { labelOf, meaningOf } from "./names.js";
import { BOX_HEIGHT, layOut, Painter } from "./paint.js";
import { matches } from "./search.js";
import { go, state, update, watch } from "./state.js";
import {
	callsText,
	changeSentence,
	percentText,
	plural,
	shareText,
	timeText,
	waitsText,
} from "./words.js";

/** @typedef {import("./boxes.js").Box} Box */
/** @typedef {import("./paint.js").Tile} Tile */

const TIP_OFFSET = 14;
const TRUNK_SHARE = 0.95;

/**
 * @param {Box} box
 * @returns {string[]} a title, and then facts
 */
function describeBox(box) {
	const { fn, times, tree } = box;
	const { totalWhole, calls, stacks } = box.figures;
	const lines = ["All stacks", shareText(box.ns, totalWhole)];
	if (fn !== NONE) {
		lines[0] = labelOf(fn);
		if (!tree.isInverted && !isWait(fn))
			lines[1] += `, self ${timeText(box.sum(({ frame }) => stacks.own[frame]))}`;
	}
	const waits = isWait(fn) ? "" : waitsText(box.ns, box.waits);
	if (waits) lines.push(waits);
	if (tree.sides.length > 1) lines.push(changeSentence(times[1], times[0], fn));
	if (calls[fn] > 0)
		lines.push(`calls from anywhere: ${callsText(fn, calls[fn])}`);
	return lines.concat(meaningOf(fn).slice(1));
}

/**
 * The functions to point out: the matches, or else a selected function that has
 * no boxes of its own because it is folded.
 * @returns {((fn: number) => boolean) | null}
 */
function markedFunctions() {
	const { ranks } = matches;
	if (ranks) return (fn) => ranks[fn] > 0;
	return shown.now.folds && isLibrary(state.selected)
		? (fn) => fn === state.selected
		: null;
}

export class Flame {
	pane = byId("flame");
	tip = byId("tip");
	painter = new Painter(/** @type {HTMLCanvasElement} */ (byId("canvas")));
	top = topBox(state);
	zoomed = this.top;
	/** The box that the arrow keys move from. */
	cursor = this.top;
	/** @type {Tile[][]} */
	rows = [];

	constructor() {
		const { pane } = this;
		const { canvas } = this.painter;
		canvas.addEventListener("mousemove", (event) => this.#hover(event));
		canvas.addEventListener("mouseleave", () => (this.tip.hidden = true));
		canvas.addEventListener("click", (event) => this.#click(event));
		pane.addEventListener("keydown", (event) => this.#press(event));
		pane.addEventListener("focus", () => this.#showCursor());
		for (const type of ["scroll", "focus", "blur"])
			pane.addEventListener(type, () => this.paint());
		new ResizeObserver(() => this.#arrange()).observe(pane);
		watch((changed) => {
			const isNew = changed(...FIGURE_KEYS, "root", "isInverted", "showsBase");
			if (isNew) this.top = topBox(state);
			if (isNew || changed("zoom")) return this.#zoom();
			if (changed("search", "selected")) this.#mark();
			this.paint();
		});
	}

	/** The time in the zoom for which a match of the search was on the stack. */
	get matchedTime() {
		const { tree, figures } = this.zoomed;
		const times = figures.stacks.timesUnder((fn) => !!matches.ranks?.[fn]);
		return this.zoomed.sum(({ start }) => times[tree.time][start]);
	}

	/** Unsampled time is shown only beside all the stacks of all the threads. */
	get #unsampled() {
		const { run, sheet, hasStacks, isWhole } = this.top.figures;
		const showsAll = this.zoomed.fn === NONE && this.top.ns >= sheet.allNs;
		return hasStacks && showsAll && isWhole ? run.unsampled : 0;
	}

	#zoom() {
		this.cursor = this.zoomed = this.top.descend(state.zoom);
		this.tip.hidden = true;
		this.#arrange();
		this.#scrollToBranches();
		this.#showCursor();
		this.paint();
	}

	/** Moves the cursor into the rows in view, if it is not there. */
	#showCursor() {
		const { pane } = this;
		const first = Math.ceil(pane.scrollTop / BOX_HEIGHT);
		const end = (pane.scrollTop + pane.clientHeight) / BOX_HEIGHT;
		const { depth } = this.cursor;
		const isDrawn = this.rows[depth]?.some(({ box }) => box === this.cursor);
		if (!isDrawn) this.cursor = this.zoomed;
		if (this.cursor.depth < first || this.cursor.depth + 1 > end)
			this.cursor = this.rows[first]?.[0].box ?? this.cursor;
		this.#announce();
	}

	/** Scrolls past an unbranched chain of calls, which could fill the pane. */
	#scrollToBranches() {
		const { pane, zoomed } = this;
		let last = zoomed;
		while (
			zoomed === this.top &&
			last.children[0]?.ns > TRUNK_SHARE * zoomed.ns
		)
			last = last.children[0];
		const y = last.depth * BOX_HEIGHT;
		if (y <= pane.clientHeight / 2) pane.scrollTop = 0;
		else if (y < pane.scrollTop || y > pane.scrollTop + pane.clientHeight / 2)
			pane.scrollTop = y - 2 * BOX_HEIGHT;
	}

	#arrange() {
		this.rows = layOut(this.zoomed, this.#unsampled, this.pane.clientWidth);
		byId("flame-extent").style.height = `${this.rows.length * BOX_HEIGHT}px`;
		byId("flame-empty").hidden = this.rows.length > 0;
		byId("flame-empty").textContent = !shown.now.hasStacks
			? `Estimated stacks cannot be divided among ${state.thread === NONE ? "processes" : "threads"}.`
			: "There is no time to draw.";
		this.painter.label(this.rows.flat());
		this.#mark();
		this.#showCursor();
		this.paint();
	}

	/** Works out how much of each tile is in the marked functions. */
	#mark() {
		const isMarked = markedFunctions();
		const { stacks, sheet, folds } = this.top.figures;
		const folded =
			isMarked &&
			folds &&
			stacks.foldedTimes(sheet, isMarked, this.top.tree.time);
		/** @param {Box} box */
		const markedTime = (box) => {
			if (box.fn === NONE) return 0;
			if (isMarked?.(box.fn)) return box.ns;
			if (!folded) return 0;
			return box.sum(({ frame, start, ns }) =>
				frame === start ? Math.min(folded[frame], ns) : 0,
			);
		};
		for (const tile of this.rows.flat()) {
			const boxes = tile.box ? [tile.box] : (tile.narrow ?? []);
			tile.marked = isMarked
				? boxes.reduce((sum, box) => sum + markedTime(box), 0)
				: 0;
		}
	}

	paint() {
		const { painter, pane } = this;
		const first = Math.floor(pane.scrollTop / BOX_HEIGHT);
		const end = Math.ceil((pane.scrollTop + pane.clientHeight) / BOX_HEIGHT);
		const { cursor } = this;
		painter.clear(
			pane.clientWidth,
			Math.min(pane.clientHeight, this.rows.length * BOX_HEIGHT),
		);
		this.rows.slice(first, end).forEach((row, index) => {
			const depth = first + index;
			const y = depth * BOX_HEIGHT - pane.scrollTop;
			for (const tile of row) painter.paint(tile, y, depth < this.zoomed.depth);
		});
		const tile = this.rows[cursor.depth]?.find(({ box }) => box === cursor);
		if (tile && pane === document.activeElement)
			painter.cursor(tile, cursor.depth * BOX_HEIGHT - pane.scrollTop);
		if (first > 0)
			painter.badge(`▲ ${plural(first, "row")} above`, pane.clientWidth);
		const marked = matches.ranks ? "match" : "in the selected function";
		byId("legend").replaceChildren(
			...legendItems(
				shown.base !== undefined,
				this.top.figures.sheet.waits !== undefined,
				markedFunctions() ? marked : "",
			),
		);
	}

	/** @param {MouseEvent} event */
	#tileAt({ offsetX, offsetY }) {
		const depth = Math.floor((offsetY + this.pane.scrollTop) / BOX_HEIGHT);
		return this.rows[depth]?.find(
			({ x, width }) => x <= offsetX && offsetX < x + width,
		);
	}

	/** @param {Tile} tile */
	#describe({ box, narrow, ns }) {
		const whole = this.top.figures.totalWhole;
		if (box) return describeBox(box);
		if (narrow)
			return [
				`${plural(narrow.length, "function")} too narrow to draw`,
				shareText(ns, whole),
			];
		return [
			"Unsampled",
			`${timeText(ns)}, ${percentText(ns, whole.ns + ns)} of all ${this.top.figures.sheet.waits ? "elapsed" : "CPU"} time`,
			"No sample saw it, so the other percentages leave it out.",
		];
	}

	/** @param {MouseEvent} event */
	#hover(event) {
		const { tip } = this;
		const tile = this.#tileAt(event);
		tip.hidden = !tile;
		this.painter.canvas.style.cursor = tile?.box ? "pointer" : "";
		if (!tile) return;
		tip.replaceChildren(
			...this.#describe(tile).map((line) => element("div", "", line)),
		);
		const right = document.documentElement.clientWidth - tip.offsetWidth - 4;
		const bottom = innerHeight - tip.offsetHeight - 4;
		tip.style.left = `${Math.min(event.clientX + TIP_OFFSET, right)}px`;
		tip.style.top = `${Math.min(event.clientY + TIP_OFFSET, bottom)}px`;
	}

	/** @param {MouseEvent} event */
	#click(event) {
		const tile = this.#tileAt(event);
		const box = tile?.box ?? tile?.narrow?.[0].parent;
		// The first click of a double one has already moved the boxes.
		if (box && event.detail < 2) this.#enter(box);
	}

	/** @param {Box} box */
	#enter(box) {
		go({ zoom: box.path, selected: box.fn === NONE ? state.selected : box.fn });
	}

	/** @param {KeyboardEvent} event */
	#press(event) {
		const { cursor } = this;
		const row = (this.rows[cursor.depth] ?? []).flatMap(({ box }) => box ?? []);
		const below = this.rows[cursor.depth + 1] ?? [];
		/** @type {Record<string, () => void>} */
		const actions = {
			ArrowLeft: () => this.#move(row[row.indexOf(cursor) - 1]),
			ArrowRight: () => this.#move(row[row.indexOf(cursor) + 1]),
			ArrowUp: () => this.#move(cursor.parent),
			ArrowDown: () =>
				this.#move(below.find(({ box }) => box?.parent === cursor)?.box),
			Home: () => this.#move(this.top),
			Enter: () => this.#enter(cursor),
			Backspace: () => this.#enter(this.zoomed.parent ?? this.top),
		};
		if (!isPlainKey(event) || !Object.hasOwn(actions, event.key)) return;
		event.preventDefault();
		this.#scrollTo(cursor);
		actions[event.key]();
	}

	/** @param {Box} box */
	#scrollTo({ depth }) {
		const { pane } = this;
		const y = depth * BOX_HEIGHT;
		pane.scrollTop = Math.min(
			y,
			Math.max(pane.scrollTop, y + BOX_HEIGHT - pane.clientHeight),
		);
	}

	/** @param {Box | null | undefined} box */
	#move(box) {
		if (!box) return;
		this.cursor = box;
		this.#scrollTo(box);
		this.#announce();
		update({ selected: box.fn === NONE ? state.selected : box.fn });
	}

	#announce() {
		byId("flame-status").textContent =
			this.rows.length > 0 ? describeBox(this.cursor).join(" · ") : "";
	}
}
