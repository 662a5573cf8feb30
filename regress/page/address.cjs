// The address holds the view, and the browser's history the steps to it.
const { deepEqual, equal, match, ok } = require("node:assert/strict");
const { onPage } = require("./browser.cjs");

async function everything(report) {
	return {
		texts: [await report.text("summary"), await report.text("matches")],
		selected: await report.text("selected"),
		search: await report.page.inputValue("#search"),
		table: await report.rows("table"),
		boxes: await report.boxTexts(),
	};
}

onPage("it opens the same elsewhere", "usual.html", async (report) => {
	await report.page.selectOption("#thread", { index: 1 });
	await report.click("Invert");
	await report.clickBox(1, 0.6);
	await report.click("Calls");
	await report.click("Calls");
	await report.press("/", "h");
	equal(
		new URL(await report.address()).hash,
		"#function=light&thread=Thread+100+%28prog%29&search=h&invert=1&sort=calls&reverse=1&zoom=light",
	);
	const other = await report.elsewhere();
	deepEqual(await everything(other), await everything(report));
	equal(await other.names("table"), "heavy light");
	ok(await other.page.isHidden("#stale"));
});

onPage(
	"so does a search that misses the selection",
	"usual.html",
	async (report) => {
		await report.press("/", "w");
		const other = await report.elsewhere();
		deepEqual(await everything(other), await everything(report));
		equal(await other.names("table"), "worker");
	},
);

onPage("odd names survive it", "odd.html", async (report) => {
	await report.clickBox(2, 0.3);
	const other = await report.elsewhere();
	deepEqual(await everything(other), await everything(report));
	ok(await other.page.isEnabled("#reset"));
});

onPage("Back undoes a search in one step", "usual.html", async (report) => {
	const { page } = report;
	await report.clickRow("table", "main");
	await report.press("/", ..."work");
	await page.waitForURL(/search=work$/);
	await report.press("Enter", "Escape");
	equal(await page.inputValue("#search"), "");
	await page.goBack();
	equal(await page.inputValue("#search"), "work");
	equal(await report.text("selected"), "worker");
	await page.goBack();
	equal(await report.text("selected"), "main");
	await page.goBack();
	equal(await page.inputValue("#search"), "");
	equal(await report.names("table"), "heavy light worker mcount main");
	await page.goBack();
	equal(await report.text("selected"), "heavy");
	await page.goForward();
	await page.goForward();
	equal(await report.names("table"), "worker");
});

onPage("a bad one opens the first view", "usual.html", async (report) => {
	const { page } = report;
	const first = await everything(report);
	const file = page.url();
	for (const bad of [
		"function=renamed&invert=1",
		"function=light&zoom=worker&zoom=heavy",
		"thread=Thread+7&search=li",
		"sort=constructor",
		"invert=%E0%A4%A",
		"__proto__=1",
	]) {
		await page.goto(`${file}#function=main&invert=1`);
		equal(await report.text("selected"), "main");
		ok(await page.isHidden("#stale"));
		await page.goto(`${file}#${bad}`);
		deepEqual(await everything(report), first, bad);
		await page.reload();
		deepEqual(await everything(report), first, bad);
		match(await report.text("stale"), /does not have the view/);
		ok(await page.isVisible("#stale"));
	}
});
