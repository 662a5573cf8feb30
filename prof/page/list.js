// A scrolling grid that makes elements only for the rows in view, so that its
// speed does not depend on its length.
import { NONE } from "./data.js";
import { element, isPlainKey, writeName } from "./dom.js";
import { cutNames } from "./names.js";

const FEWEST_LISTED_LETTERS = 6;
const PROBE = "m".repeat(10);

/**
 * Cuts the names in some rows to the room that each has.
 * @param {HTMLElement} rows
 */
function fitNames(rows) {
	const names = /** @type {HTMLElement[]} */ ([
		...rows.querySelectorAll(".name"),
	]);
	/** @param {Element} part */
	const widthOf = (part) => part.getBoundingClientRect().width;
	if (names.length === 0) return;
	// While they are measured, the names take all the room that they can.
	const probe = element("span", "", PROBE);
	names[0].append(probe);
	rows.classList.add("measuring");
	const letterWidth = widthOf(probe) / PROBE.length || 1;
	const slots = names.map((name) => ({
		fn: Number(name.dataset.fn),
		letters: Math.max(
			Math.floor(widthOf(name) / letterWidth),
			FEWEST_LISTED_LETTERS,
		),
	}));
	rows.classList.remove("measuring");
	cutNames(slots).forEach((text, index) => writeName(names[index], text));
}

/** @template Item */
export class List {
	/** @type {Item[]} */
	items = [];
	/** The row that the keys move from; NONE only if there is none. */
	cursor = NONE;
	head = element("div", "row head");
	body = element("div", "rows");
	#showsCursor = false;
	#willDraw = false;

	/**
	 * @param {HTMLElement} pane
	 * @param {object} handlers
	 * @param {(item: Item) => Node[]} handlers.cells
	 * @param {(item: Item) => void} handlers.choose on a click, or on Enter
	 * @param {(item: Item) => void} [handlers.visit] when a key moves to it
	 * @param {(item: Item) => boolean} [handlers.isChosen]
	 */
	constructor(pane, handlers) {
		this.pane = pane;
		this.handlers = handlers;
		this.head.setAttribute("role", "row");
		this.body.setAttribute("role", "rowgroup");
		pane.append(this.head, this.body);
		pane.addEventListener("scroll", () => this.#draw());
		pane.addEventListener("keydown", (event) => this.#press(event));
		// A click, which also gives the focus, must find the rows where they were.
		pane.addEventListener("focus", () => {
			if (pane.matches(":focus-visible")) this.setCursor(this.cursor, "near");
		});
		new ResizeObserver(() => this.#resize()).observe(pane);
	}

	get #rowHeight() {
		return parseFloat(getComputedStyle(this.pane).getPropertyValue("--row"));
	}

	#resize() {
		this.setCursor(this.cursor, this.#showsCursor ? "near" : "stay");
	}

	/** @param {HTMLElement[]} headings */
	setHeadings(headings) {
		for (const heading of headings)
			heading.setAttribute("role", "columnheader");
		this.head.replaceChildren(...headings);
	}

	/**
	 * @param {Item[]} items
	 * @param {string} whyEmpty
	 */
	setItems(items, whyEmpty) {
		this.items = items;
		this.body.dataset.empty = whyEmpty;
		this.pane.style.setProperty("--rows", String(items.length));
		this.pane.setAttribute("aria-rowcount", String(items.length + 1));
		this.pane.scrollTo(0, 0);
		this.setCursor(0, "stay");
	}

	get #rowsInView() {
		const room = this.pane.clientHeight - this.head.offsetHeight;
		return Math.max(Math.floor(room / this.#rowHeight), 1);
	}

	/**
	 * @param {number} index
	 * @param {"stay" | "near" | "centre" | "reveal"} scroll how to bring it into
	 *     view; "reveal" centres it only if it is out of view
	 */
	setCursor(index, scroll) {
		const { pane } = this;
		this.cursor = Math.min(Math.max(index, 0), this.items.length - 1);
		this.#drawSoon();
		if (scroll === "stay") return;
		const height = this.#rowHeight;
		const count = this.#rowsInView;
		const y = this.cursor * height;
		const nearest = Math.min(
			y,
			Math.max(pane.scrollTop, y - (count - 1) * height),
		);
		const isFar = Math.abs(nearest - pane.scrollTop) > height;
		if (scroll === "centre" || (scroll === "reveal" && isFar))
			pane.scrollTop = y - Math.floor((count - 1) / 2) * height;
		else pane.scrollTop = nearest;
	}

	/** Drawing has to measure, so one step of the reader's draws only once. */
	#drawSoon() {
		if (this.#willDraw) return;
		this.#willDraw = true;
		queueMicrotask(() => {
			this.#willDraw = false;
			this.#draw();
		});
	}

	#draw() {
		const { cursor, pane } = this;
		const first = Math.floor(pane.scrollTop / this.#rowHeight);
		const last = first + this.#rowsInView;
		const items = this.items.slice(first, last + 2);
		this.#showsCursor = first <= cursor && cursor <= last;
		this.body.replaceChildren(
			...items.map((item, offset) => this.#row(item, first + offset)),
		);
		fitNames(this.body);
		pane.setAttribute(
			"aria-activedescendant",
			cursor === NONE ? "" : `${pane.id}-${cursor}`,
		);
	}

	/**
	 * @param {Item} item
	 * @param {number} index
	 */
	#row(item, index) {
		const row = element("div", "row", ...this.handlers.cells(item));
		row.id = `${this.pane.id}-${index}`;
		row.style.top = `calc(${index} * var(--row))`;
		row.classList.toggle("cursor", index === this.cursor);
		row.setAttribute("role", "row");
		row.setAttribute("aria-rowindex", String(index + 2));
		row.setAttribute(
			"aria-selected",
			String(this.handlers.isChosen?.(item) ?? false),
		);
		row.addEventListener("click", () => {
			// Drawing the rows again would undo a drag that selected their text.
			if (getSelection()?.toString()) return;
			this.setCursor(index, "stay");
			this.handlers.choose(item);
		});
		return row;
	}

	/** @param {KeyboardEvent} event */
	#press(event) {
		const { cursor, items } = this;
		if (event.target !== this.pane || !isPlainKey(event)) return;
		if (event.key === "Enter" && cursor !== NONE)
			this.handlers.choose(items[cursor]);
		const target = new Map([
			["ArrowDown", cursor + 1],
			["ArrowUp", cursor - 1],
			["PageDown", cursor + this.#rowsInView],
			["PageUp", cursor - this.#rowsInView],
			["Home", 0],
			["End", items.length],
		]).get(event.key);
		if (target === undefined || items.length === 0) return;
		event.preventDefault();
		this.setCursor(target, "near");
		this.handlers.visit?.(items[this.cursor]);
	}
}
