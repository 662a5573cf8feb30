// Clicks and types on library_run of prof/pictures.sh.
const { deepEqual, equal, match, ok } = require("node:assert/strict");
const { onPage } = require("./browser.cjs");

const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true };
const RECORD = "process_the_very_next_record_of_the_whole_file";

onPage("it opens on the costliest row", "libraries.html", async (report) => {
	equal(await report.text("selected"), "_int_malloc [libc.so]");
});

onPage("who spends most in malloc", "libraries.html", async (report) => {
	match(await report.tip(3, 0.1), /^std::sort\|/);
	equal(await report.colour(3, 0.1), "green");
	await report.click("Fold libraries");
	await report.click("malloc");
	deepEqual(await report.rows("callers"), [
		"app::load|4.00 s20.0%",
		"app::score_all|2.00 s10.0%",
		"app::score|1.00 s5.0%",
	]);
	equal(await report.currentRow("table"), "malloc [libc.so]||7.00 s35.0%|");
	equal(await report.colour(2, 0.74), "purple");
	equal(await report.colour(2, 0.5), "orange");
	const other = await report.elsewhere();
	deepEqual(await other.rows("callers"), await report.rows("callers"));
});

onPage("folding moves time to callers", "libraries.html", async (report) => {
	await report.press("f");
	await report.clickRow("table", "app::less");
	equal(await report.names("callers"), "app::score_all");
	await report.click("Self");
	await report.click("Self");
	deepEqual((await report.rows("table")).slice(0, 2), [
		"app::score_all|6.00 s30.0%|9.00 s45.0%|",
		"app::load|6.00 s30.0%|6.00 s30.0%|",
	]);
	ok(!/malloc|sort|symbol/.test(await report.names("table")));
	ok(!/malloc|sort|symbol/.test(await report.boxTexts()));
	match(await report.tip(3, 0.12), /^app::less\|1\.00 s/);

	await report.clickBox(2, 0.1);
	await report.page.fill("#search", "malloc");
	equal(
		await report.text("matches"),
		"2 functions, total 3.00 s (33.3% of the zoom)",
	);
	await report.press("Escape", "f");
	equal(
		await report.text("matches"),
		"2 functions, total 3.00 s (33.3% of the zoom)",
	);
});

onPage("an exact name is first", "libraries.html", async (report) => {
	for (const text of ["app::score", "score"]) {
		await report.press("/", ...text, "Enter");
		equal(await report.text("selected"), "app::score");
		equal(await report.names("table"), "app::score app::score_all");
	}
	await report.press("/", ..."malloc [libc.so]", "Enter");
	equal(await report.text("selected"), "malloc [libc.so]");
});

onPage("cut names stay distinct", "libraries.html", async (report) => {
	for (const width of [1366, 1024, 500]) {
		await report.page.setViewportSize({ width, height: 700 });
		const boxes = (await report.boxTexts()).filter((text) =>
			/le²?$/.test(text),
		);
		equal(new Set(boxes).size, 2, `${boxes}`);
	}
	await report.page.setViewportSize({ width: 1366, height: 768 });
	match(String(await report.boxTexts()), /Reader…\w+file,Writer…\w+file/);
	match(await report.names("table"), /Reader…\w+file Writer…\w+file/);
});

onPage(
	"what is empty or unnamed is explained",
	"libraries.html",
	async (report) => {
		match(await report.text("table-note"), /^Calls is empty: .*moncc -p/);
		await report.clickRow("table", "unnamed code");
		match(await report.text("remarks"), /that no symbol covers/);
		match(await report.tip(3, 0.7), /^<no-symbol>.*that no symbol covers/);
	},
);

onPage(
	"a phone",
	"libraries.html",
	async (report) => {
		const rows = await report.rows("table");
		equal(rows[0], "_int_malloc [libc.so]|4.00 s20.0%|4.00 s20.0%|");
		ok(rows.some((row) => row.includes(`${RECORD.slice(12)}|`)));
		deepEqual(
			await report.page.$$eval("html, #table, #table .row > *", (all) =>
				all
					.filter((one) => one.scrollWidth > one.clientWidth)
					.map((one) => one.outerHTML),
			),
			[],
		);
	},
	PHONE,
);

onPage("new and gone", "renamed.html", async (report) => {
	deepEqual((await report.rows("table")).slice(0, 2), [
		"core::mix new|1.00 s|+1.00 s|1.00 s|+1.00 s||",
		"core::mix (in the base) gone||−1.00 s||−1.00 s||",
	]);
	match(await report.text("facts"), /^Self 1\.00 s, \+1\.00 s \(new\)/);
	await report.press("ArrowDown", "b");
	const other = await report.elsewhere();
	match(await other.text("facts"), /^Self 0, −1\.00 s \(gone\)/);
	equal(await report.page.locator("#table .pill").count(), 2);
});

onPage("filters", "only.html", async (report) => {
	equal(await report.text("filters"), "Filtered by--only=app::load--top=5");
	await report.clickRow("callers", "main");
	equal(await report.currentRow("table"), "main|filtered out");
	equal(await report.text("facts"), "In the stacks shown 6.00 s (30.0%)");
	match(await report.text("remarks"), /only part of its time/);
});

onPage("a range has two wholes", "range.html", async (report) => {
	equal(
		await report.text("wholes"),
		"Self is in % of the range (3.00 s); totals and boxes are in % of all time (20.0 s).",
	);
	equal(
		(await report.rows("table"))[0],
		"app::score_all|2.00 s66.7%|9.00 s45.0%|",
	);
	match(
		await report.text("facts"),
		/^Self 2\.00 s \(66\.7% of the range\) Total 9\.00 s \(45\.0% of all time\)/,
	);
	match(await report.tip(2, 0.5), /9\.00 s \(45\.0% of all time\)/);
	await report.press("/", ..."less", "Enter");
	equal(await report.currentRow("table"), "app::less|outside the range");
});
