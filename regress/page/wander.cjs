// Seeded clicks and keys on every page in the folder, looking for faults.
const { doesNotMatch } = require("node:assert/strict");
const { readdirSync } = require("node:fs");
const { LAPTOP } = require("./chromium.cjs");
const { onPage } = require("./browser.cjs");

const STEPS = 30;
const KEYS = [
	..."12345irbntfgc",
	"ArrowDown",
	"ArrowDown",
	"ArrowRight",
	"End",
	"Enter",
	"Backspace",
	"Escape",
];
const BELOW_THE_BUTTONS = 160;

for (const file of readdirSync(".").filter((name) => name.endsWith(".html")))
	onPage(file, file, async ({ page }) => {
		let seed = file.length;
		const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
		for (let step = 0; step < STEPS; step++) {
			if (below(3) === 0)
				await page.mouse.click(
					below(LAPTOP.width),
					BELOW_THE_BUTTONS + below(LAPTOP.height - BELOW_THE_BUTTONS),
				);
			else await page.keyboard.press(KEYS[below(KEYS.length)]);
			doesNotMatch(
				await page.evaluate(() => document.body.innerText),
				/NaN|undefined|Infinity/,
			);
		}
	});
