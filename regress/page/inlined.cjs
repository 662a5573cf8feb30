// main inlines find, which inlines the C library's bsearch, which calls compare.
const { deepEqual, equal } = require("node:assert/strict");
const { onPage } = require("./browser.cjs");

onPage("it is the library's", "inlined.html", async (report) => {
	const kindOf = (name) =>
		report.page
			.locator("#table .rows .row", { hasText: name })
			.locator(".dot")
			.getAttribute("class");
	deepEqual(
		[await kindOf("bsearch"), await kindOf("find")],
		["dot library", "dot program"],
	);
	await report.clickRow("table", "compare");
	equal(await report.names("callers"), "bsearch inlined");
	await report.click("Fold libraries");
	equal((await report.names("table")).includes("bsearch"), false);
});
