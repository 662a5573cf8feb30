// Opens a report in Chromium, and reads it as a user sees it.
const assert = require("node:assert/strict");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { LAPTOP, launch } = require("./chromium.cjs");

const BOX_HEIGHT = 19;

const launched = launch();
after(async () => (await launched).close());

class Report {
	constructor(page) {
		this.page = page;
	}

	/**
	 * The page redraws for a scroll or a new size late in the next frame, after
	 * that frame's callbacks.  So every step first waits for two.
	 */
	async settle() {
		await this.page.evaluate(async () => {
			await new Promise(requestAnimationFrame);
			await new Promise(requestAnimationFrame);
		});
	}

	async press(...keys) {
		for (const key of keys) {
			await this.settle();
			await this.page.keyboard.press(key);
		}
	}

	async click(name) {
		await this.settle();
		await this.page
			.getByRole("button", { name: new RegExp(`^${name}`) })
			.click();
	}

	async clickRow(pane, text) {
		await this.settle();
		await this.page
			.locator(`#${pane} .rows`)
			.getByText(text, { exact: true })
			.click();
	}

	async text(id) {
		await this.settle();
		return (await this.page.innerText(`#${id}`)).replace(/\s+/g, " ").trim();
	}

	/**
	 * The rows in view, with a bar between cells.  They are found and read in one
	 * step, unlike with $$eval, since a redraw replaces them.
	 */
	async rows(pane, filter = "") {
		await this.settle();
		return this.page.evaluate(
			(selector) =>
				[...document.querySelectorAll(selector)].map((row) =>
					[...row.children]
						.filter((cell) => cell.checkVisibility())
						.map((cell) => cell.innerText.replace(/\s+/g, " ").trim())
						.join("|"),
				),
			`#${pane} .rows .row${filter}`,
		);
	}

	async currentRow(pane) {
		return (await this.rows(pane, "[aria-selected=true]"))[0];
	}

	/** The texts of the flame graph's boxes, as they are painted next. */
	async boxTexts() {
		await this.settle();
		return this.page.$eval("#canvas", (canvas) => {
			const pen = canvas.getContext("2d");
			const texts = [];
			pen.fillText = (text) => texts.push(text);
			canvas.closest("#flame").dispatchEvent(new Event("scroll"));
			delete pen.fillText;
			return texts;
		});
	}

	/** The pane with the focus, and the first cell of its row if that is in view. */
	async cursor() {
		await this.settle();
		return this.page.evaluate(() => {
			const pane = document.activeElement;
			const row = pane.querySelector(".cursor");
			if (!row || getComputedStyle(row).outlineStyle === "none") return pane.id;
			const { top, bottom } = row.getBoundingClientRect();
			const outer = pane.getBoundingClientRect();
			return top > outer.top && bottom <= outer.bottom + 1
				? `${pane.id} ${row.firstChild.innerText.trim()}`
				: pane.id;
		});
	}

	/** page.url() hears of a change only some time after it. */
	address() {
		return this.page.evaluate(() => location.href);
	}

	/** Opens the address in a browser that has never seen the page. */
	async elsewhere() {
		const browser = this.page.context().browser();
		const page = await browser.newPage({ viewport: LAPTOP });
		await page.goto(await this.address());
		return new Report(page);
	}

	choices() {
		return this.page.locator("#thread option").allTextContents();
	}

	async names(pane) {
		return (await this.rows(pane)).map((row) => row.split("|")[0]).join(" ");
	}

	/** A place in the flame graph: a row, and a fraction of the width. */
	async #point(row, fraction) {
		await this.settle();
		const { x, y, width } = await this.page.locator("#canvas").boundingBox();
		return [x + width * fraction, y + (row + 0.5) * BOX_HEIGHT];
	}

	async clickBox(row, fraction) {
		await this.page.mouse.click(...(await this.#point(row, fraction)));
	}

	/** Empty if there is no box there. */
	async tip(row, fraction) {
		await this.page.mouse.move(...(await this.#point(row, fraction)));
		if (!(await this.page.isVisible("#tip"))) return "";
		return (await this.page.innerText("#tip")).replaceAll("\n", "|");
	}

	/** A word for the colour that is painted there. */
	async colour(row, fraction, y = 2) {
		await this.settle();
		const [red, green, blue] = await this.page.$eval(
			"#canvas",
			(canvas, [x, y]) => [
				...canvas.getContext("2d").getImageData(canvas.width * x, y, 1, 1).data,
			],
			[fraction, row * BOX_HEIGHT + y],
		);
		if (Math.max(red, green, blue) - Math.min(red, green, blue) < 16)
			return "grey";
		if (Math.min(red, blue) > green + 16) return "purple";
		if (green > Math.max(red, blue)) return "green";
		if (blue > red) return "blue";
		return green > blue + 16 ? "orange" : "red";
	}
}

/** A test on a file, which fails too if the page errs or asks for anything. */
function onPage(title, file, body, options = {}) {
	test(title, async (context) => {
		const page = await (
			await launched
		).newPage({ viewport: LAPTOP, ...options });
		const url = pathToFileURL(file).href;
		const faults = [];
		page.on("pageerror", (error) => faults.push(error.stack));
		page.on("console", (message) => {
			if (message.type() === "error") faults.push(message.text());
		});
		page.on("request", (request) => {
			if (request.url().split("#")[0] !== url) faults.push(request.url());
		});
		try {
			await page.goto(url);
			await body(new Report(page), context);
		} finally {
			await page.close();
			assert.deepEqual(faults, []);
		}
	});
}

module.exports = { onPage };
