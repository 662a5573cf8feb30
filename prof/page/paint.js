// Lays the flame graph's boxes out in rows, and paints the rows in view.
import {
	changeFill,
	functionFill,
	matchFill,
	neutralFill,
	waitStroke,
} from "./colours.js";
import { isInlined, NONE } from "./data.js";
import { cutNames, labelOf } from "./names.js";
import { state } from "./state.js";
import { countText, timeText } from "./words.js";

/** @typedef {import("./boxes.js").Box} Box */

/**
 * A rectangle in a row.  It shows a box, or all of a box's children that are
 * too narrow to draw, or the time that no sample saw.
 * @typedef {object} Tile
 * @property {number} x
 * @property {number} width
 * @property {number} ns
 * @property {Box} [box]
 * @property {Box[]} [narrow]
 * @property {string} [text]
 * @property {number} [marked] the part of ns that is in the colour of a match
 */

export const BOX_HEIGHT = 19;
const NARROWEST_BOX = 2;
const NARROWEST_TILE = 0.5;
const NARROWEST_CURSOR = 10;
const WAIT_LINE = 3;
const BOX_PADDING = 4;
const FEWEST_LETTERS = 5;

/**
 * @param {Box} zoomed fills the width, below its ancestors
 * @param {number} unsampled time to show beside its children
 * @param {number} width
 * @returns {Tile[][]}
 */
export function layOut(zoomed, unsampled, width) {
	const scale = width / (zoomed.ns + unsampled);
	/** @type {Tile[][]} */
	const rows = [];
	if (zoomed.ns + unsampled === 0) return rows;
	for (let box = /** @type {Box | null} */ (zoomed); box; box = box.parent)
		rows[box.depth] = [{ x: 0, width, ns: box.ns, box }];
	for (let depth = zoomed.depth; depth < rows.length; depth++) {
		const row = rows[depth].flatMap((tile) => childTiles(tile, scale));
		if (depth === zoomed.depth && unsampled > 0)
			row.push({
				x: zoomed.ns * scale,
				width: unsampled * scale,
				ns: unsampled,
			});
		if (row.length > 0) rows.push(row);
	}
	return rows;
}

/**
 * @param {Tile} parent
 * @param {number} scale pixels for a nanosecond
 */
function childTiles(parent, scale) {
	const children = parent.box?.children ?? [];
	/** @type {Tile[]} */
	const tiles = [];
	let { x } = parent;
	for (const box of children) {
		const width = box.ns * scale;
		if (width < NARROWEST_BOX) break;
		tiles.push({ x, width, ns: box.ns, box });
		x += width;
	}
	const narrow = children.slice(tiles.length);
	const ns = narrow.reduce((sum, box) => sum + box.ns, 0);
	if (ns * scale >= NARROWEST_TILE)
		tiles.push({ x, width: ns * scale, ns, narrow });
	return tiles;
}

/** @param {Tile} tile */
function tileFill({ box }) {
	if (!box) return neutralFill();
	return box.tree.sides.length > 1
		? changeFill(box.times[1], box.times[0])
		: functionFill(box.fn);
}

/**
 * The text of a tile that is not a function's.
 * @param {Tile} tile
 * @param {number} letters
 */
function tileText({ box, narrow, ns }, letters) {
	let choices = [`unsampled, ${timeText(ns)}`, "unsampled"];
	if (narrow) choices = [`${countText(narrow.length)} more`];
	if (box) choices = ["all"];
	return choices.find((text) => text.length <= letters) ?? "";
}

export class Painter {
	/** @param {HTMLCanvasElement} canvas */
	constructor(canvas) {
		this.canvas = canvas;
		this.pen = /** @type {CanvasRenderingContext2D} */ (
			canvas.getContext("2d")
		);
		this.ink = "";
		this.paper = "";
		this.accent = "";
		this.font = "";
	}

	get letterWidth() {
		const { fontSize, fontFamily } = getComputedStyle(this.canvas);
		this.pen.font = this.font = `${fontSize} ${fontFamily}`;
		return this.pen.measureText("m").width;
	}

	/**
	 * Gives their texts to the tiles that have room for one.
	 * @param {Tile[]} tiles
	 */
	label(tiles) {
		const { letterWidth } = this;
		/** @type {{tile: Tile, fn: number, letters: number}[]} */
		const named = [];
		for (const tile of tiles) {
			const fn = tile.box?.fn ?? NONE;
			const room = tile.width - 1 - 2 * BOX_PADDING;
			const letters = Math.floor(room / letterWidth);
			if (letters < FEWEST_LETTERS) continue;
			if (fn === NONE) tile.text = tileText(tile, letters);
			else if (labelOf(fn).length <= letters && isInlined(fn))
				tile.text = labelOf(fn);
			else named.push({ tile, fn, letters });
		}
		cutNames(named).forEach((text, index) => (named[index].tile.text = text));
	}

	/**
	 * @param {number} width
	 * @param {number} height
	 */
	clear(width, height) {
		const { canvas, pen } = this;
		const style = getComputedStyle(canvas);
		canvas.width = Math.round(width * devicePixelRatio);
		canvas.height = Math.round(height * devicePixelRatio);
		canvas.style.width = `${width}px`;
		canvas.style.height = `${height}px`;
		pen.scale(devicePixelRatio, devicePixelRatio);
		this.ink = style.color;
		this.paper = style.getPropertyValue("--paper");
		this.accent = style.getPropertyValue("--accent");
		pen.strokeStyle = this.ink;
		pen.textBaseline = "middle";
	}

	/**
	 * @param {Tile} tile
	 * @param {number} y
	 * @param {boolean} isAncestor of the zoomed box, so not to scale
	 */
	paint(tile, y, isAncestor) {
		const { pen } = this;
		const { box, x } = tile;
		const width = Math.max(tile.width - 1, NARROWEST_TILE);
		const isDashed = box !== undefined && isInlined(box.fn);
		const marked = (tile.marked ?? 0) / tile.ns;

		pen.globalAlpha = isAncestor ? 0.45 : 1;
		pen.fillStyle = tileFill(tile);
		if (marked !== 1) pen.fillRect(x, y, width, BOX_HEIGHT - 1);
		if (marked > 0) {
			// At the right, where a box's self time is.
			const part = Math.max(width * marked, 1);
			pen.fillStyle = matchFill();
			pen.fillRect(x + width - part, y, part, BOX_HEIGHT - 1);
		}
		// A wait's own box may be rows out of sight, or not in this tree at all.
		let left = x;
		box?.waits.forEach((ns, wait) => {
			const part = (width * ns) / box.ns;
			if (ns === 0) return;
			pen.fillStyle = waitStroke(wait);
			pen.fillRect(left, y + BOX_HEIGHT - 1 - WAIT_LINE, part, WAIT_LINE);
			left += part;
		});
		pen.fillStyle = this.ink;
		if (isDashed) {
			pen.globalAlpha = 0.55;
			for (let dash = 0; dash < width; dash += 6)
				pen.fillRect(x + dash, y, Math.min(3, width - dash), 1);
		}
		pen.globalAlpha = 1;
		if (box && box.fn !== NONE && box.fn === state.selected)
			pen.strokeRect(x + 0.5, y + 0.5, Math.max(width - 1, 0), BOX_HEIGHT - 2);
		if (!tile.text) return;
		pen.font = (isDashed ? "italic " : "") + this.font;
		// The maximum width makes wide letters, such as Chinese ones, fit too.
		pen.fillText(
			tile.text,
			x + BOX_PADDING,
			y + BOX_HEIGHT / 2,
			width - 2 * BOX_PADDING,
		);
	}

	/**
	 * A note over the top row, since some systems hide their scroll bars.
	 * @param {string} text
	 * @param {number} right
	 */
	badge(text, right) {
		const { pen } = this;
		const width = text.length * this.letterWidth + 2 * BOX_PADDING;
		pen.fillStyle = this.paper;
		pen.globalAlpha = 0.85;
		pen.fillRect(right - width, 0, width, BOX_HEIGHT - 1);
		pen.globalAlpha = 1;
		pen.fillStyle = this.ink;
		pen.fillText(text, right - width + BOX_PADDING, BOX_HEIGHT / 2);
	}

	/**
	 * The keyboard's cursor.  It is as wide as it must be to be seen.
	 * @param {Tile} tile
	 * @param {number} y
	 */
	cursor(tile, y) {
		const extra = Math.max(NARROWEST_CURSOR - tile.width, 0);
		const x = Math.max(tile.x - extra / 2, 0);
		this.pen.strokeStyle = this.accent;
		this.pen.lineWidth = 3;
		this.pen.strokeRect(x + 1, y, tile.width + extra - 3, BOX_HEIGHT - 1);
	}
}
