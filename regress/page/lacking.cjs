// The page says what a profile does not record, and shows none of it.
const { deepEqual, equal, match, ok } = require("node:assert/strict");
const { onPage } = require("./browser.cjs");

onPage("the depth of recursion", "recursive.html", async (report) => {
	deepEqual(await report.rows("callers"), [
		"light <recursive>|4.00 s100.0%|4",
		"main|4.00 s100.0%|1",
	]);
	match(await report.tip(5, 0.1), /^<recursion>.*repeats of a cycle/);
	await report.clickRow("callees", "repeats of a cycle");
	match(await report.text("remarks"), /do not record the depth of recursion/);
	await report.clickRow("table", "light");
	deepEqual(await report.rows("callers"), [
		"heavy|4.00 s100.0%|5",
		"light itself||2",
	]);
});

onPage("the way round a cycle", "cycle.html", async (report) => {
	match(await report.text("summary"), /stacks and totals are estimated/);
	deepEqual(await report.rows("callers"), [
		"<cycle> calls within a cycle|3.00 s75.0%|",
		"light <cycle 1>||4",
		"main||1",
	]);
	match(await report.tip(2, 0.1), /^<cycle>.*call each other/);
});

onPage("a classic profile's callers", "classic.html", async (report) => {
	await report.press("i", "r", "g", "g", "f", "1", "3");
	deepEqual(await report.rows("table"), [
		"heavy|3.00 s75.0%|3",
		"light|1.00 s25.0%|7",
	]);
	match(await report.text("remarks"), /no stacks, callers or totals/);
	ok(await report.page.isHidden("#flame"));
	ok(!/Total|Caller|Invert|Graph/.test(await report.page.innerText("body")));
	await report.page.fill("#search", "light");
	equal(await report.text("matches"), "1 function, self 1.00 s (25.0%)");
	equal(await report.cursor(), "search");
});
