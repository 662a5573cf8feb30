// many_functions of prof/pictures.sh, with 100,000.  Times are only printed.
const { equal, match, ok } = require("node:assert/strict");
const { onPage } = require("./browser.cjs");

onPage("100,000 functions", "many.html", async (report, context) => {
	const { page } = report;
	const timed = async (what, action) => {
		const start = performance.now();
		await action();
		await page.evaluate(() => new Promise(requestAnimationFrame));
		context.diagnostic(`${what}: ${Math.round(performance.now() - start)} ms`);
	};

	await timed("open", () => page.reload());
	ok((await page.locator("*").count()) < 2000);
	await timed("sort by name", () => report.click("Function"));
	await timed("sort by calls", () => report.click("Calls"));
	match((await report.rows("table"))[0], /^function99999\|.*\|100,000$/);
	await timed("go to the last row", () => report.press("2", "End"));
	equal(await report.text("selected"), "main");
	equal(await page.getAttribute("#callees", "aria-rowcount"), "1001");
	await timed("invert", () => report.press("i"));
	match(await report.tip(1, 0.8), /^99,\d+ functions too narrow to draw/);
	await timed("search", () => page.fill("#search", "function5432"));
	match(await report.text("matches"), /^11 functions/);
	await timed("choose", () => report.clickRow("table", "function54321"));
	equal(await report.names("callers"), "function54300");
	await timed("graph from it", () => report.press("r"));
	match(await report.tip(2, 0.5), /^main\|1\.00 ms/);
	await report.press("Escape");
	equal(await report.cursor(), "table function54321");
	await report.clickRow("callers", "function54300");
	match(await report.currentRow("table"), /^function54300\|/);
	await timed("open an address", () => page.reload());
	equal(await report.cursor(), "table function54300");
});
