// The longest calls of a timed run, and the counts of a library's functions.
const { deepEqual, equal, match, ok } = require("node:assert/strict");
const { onPage } = require("./browser.cjs");

onPage("the longest calls", "stalled.html", async (report) => {
	const lastCells = async () =>
		(await report.rows("table")).map((row) => row.replace(/\|.*\|/, " "));
	deepEqual(await lastCells(), ["heavy 2.00 s", "light 500 ms", "main 6.00 s"]);
	await report.click("Longest");
	equal(await (await report.elsewhere()).names("table"), "main heavy light");
	await report.clickRow("table", "heavy");
	match(await report.text("facts"), /Calls 6,000 .* Longest call 2\.00 s/);
});

onPage("a library's function", "imports.html", async (report) => {
	await report.page.fill("#search", "atoi");
	match((await report.rows("table"))[0], /^atoi \[libc\.so\.6\]\|.*\*1,000$/);
	await report.clickRow("table", "atoi [libc.so.6]");
	match(await report.text("facts"), /libraries' own calls are not counted/);
	equal(await report.names("callers"), "main");
	ok((await report.rows("callers"))[0].includes("1,000"));
});
