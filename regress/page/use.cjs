// Clicks and types on the made-up runs of prof/pictures.sh.
const { deepEqual, equal, match, ok } = require("node:assert/strict");
const { onPage } = require("./browser.cjs");

onPage("the summary and the warnings", "usual.html", async (report) => {
	equal(
		await report.text("summary"),
		"10.0 s of CPU time · 2.50 s more unsampled · 1,000 samples · 3,000,000,012 calls",
	);
	match(
		await report.text("warnings"),
		/2\.500 s \(20\.0%\) of CPU time is unsampled/,
	);
});

onPage("the table sorts", "usual.html", async (report) => {
	deepEqual(await report.rows("table"), [
		"heavy|4.00 s40.0%|8.00 s80.0%|3",
		"light|4.00 s40.0%|5.00 s50.0%|3,000,000,007",
		"worker|1.00 s10.0%|2.00 s20.0%|1",
		"mcount|1.00 s10.0%|1.00 s10.0%|",
		"main||8.00 s80.0%|1",
	]);
	await report.click("Calls");
	equal(await report.names("table"), "light heavy main worker mcount");
	await report.click("Function");
	equal(await report.names("table"), "heavy light main mcount worker");
	await report.click("Function");
	equal(await report.names("table"), "worker mcount main light heavy");
});

onPage("callers, callees and source", "usual.html", async (report) => {
	await report.clickRow("table", "light");
	deepEqual(await report.rows("callers"), [
		"heavy|4.00 s40.0%|3,000,000,000",
		"worker|1.00 s10.0%|7",
	]);
	equal(await report.currentRow("source"), "30.0%|30.0%|3|statement3;");
	await report.clickRow("callers", "worker");
	deepEqual(await report.rows("callees"), ["light|1.00 s10.0%|7"]);
	equal(await report.currentRow("source"), "|10.0%|7|118|statement118;→ light");
	await report.click("Next hot line");
	equal(await report.currentRow("source"), "10.0%|10.0%||121|statement121;");
	await report.clickRow("source", "→ light");
	equal(await report.text("selected"), "light");
	await report.page.goBack();
	equal(await report.text("selected"), "worker");
	await report.page.reload();
	equal(await report.text("selected"), "worker");
});

onPage("a click zooms", "usual.html", async (report) => {
	equal(
		await report.tip(2, 0.6),
		"heavy|8.00 s (80.0%), self 4.00 s|calls from anywhere: 3",
	);
	match(await report.tip(1, 0.9), /^Unsampled\|2\.50 s, 20\.0%/);
	equal(await report.tip(3, 0.6), "");
	await report.clickBox(1, 0.7);
	equal(await report.text("selected"), "worker");
	match(await report.tip(1, 0.02), /^worker/);
	match(await report.tip(2, 0.45), /^light\|1\.00 s/);
	equal(await report.tip(2, 0.55), "");
	await report.click("Reset zoom");
	match(await report.tip(1, 0.02), /^main/);
});

onPage("the graph inverts", "usual.html", async (report) => {
	await report.clickRow("table", "light");
	await report.click("Invert");
	const [light, heavy] = /^light/.test(await report.tip(1, 0.1))
		? [0, 0.32]
		: [0.32, 0];
	match(await report.tip(1, heavy + 0.1), /^heavy\|4\.00 s/);
	match(await report.tip(2, heavy + 0.1), /^main\|4\.00 s/);
	match(await report.tip(2, light + 0.1), /^heavy\|3\.00 s/);
	match(await report.tip(2, light + 0.3), /^worker\|1\.00 s/);
	await report.click("Graph from here");
	match(await report.tip(0, 0.5), /^light\|5\.00 s/);
	match(await report.tip(1, 0.9), /^worker\|1\.00 s/);
	await report.click("Invert");
	match(await report.tip(1, 0.1), /^mcount\|1\.00 s/);
});

onPage("search", "usual.html", async (report) => {
	await report.page.fill("#search", "/^(light|heavy)$/");
	equal(await report.text("matches"), "2 functions, total 9.00 s (90.0%)");
	equal(await report.names("table"), "heavy light");
	equal(await report.colour(2, 0.5), "purple");
	equal(await report.colour(1, 0.5), "orange");
	await report.page.fill("#search", "h.avy");
	equal(await report.names("table"), "");
	await report.page.fill("#search", "/(/");
	equal(await report.text("matches"), "not a valid regular expression");
});

onPage("a search totals within the zoom", "usual.html", async (report) => {
	await report.page.fill("#search", "light");
	equal(await report.text("matches"), "1 function, total 5.00 s (50.0%)");
	await report.clickBox(1, 0.7);
	equal(
		await report.text("matches"),
		"1 function, total 1.00 s (50.0% of the zoom)",
	);
	await report.page.fill("#search", "heavy");
	equal(await report.text("matches"), "1 function, no time in the zoom");
	await report.click("Invert");
	await report.clickBox(1, /^light/.test(await report.tip(1, 0.1)) ? 0.1 : 0.4);
	equal(
		await report.text("matches"),
		"1 function, total 3.00 s (75.0% of the zoom)",
	);
});

onPage("the keyboard always has a cursor", "usual.html", async (report) => {
	equal(await report.cursor(), "table heavy");
	await report.press("4");
	equal(await report.cursor(), "callees light");
	await report.press("Enter");
	equal(await report.cursor(), "callees mcount");
	await report.press("/", "w", "Escape");
	equal(await report.cursor(), "table worker");
	equal(await report.page.inputValue("#search"), "w");
	await report.press("Escape");
	equal(await report.cursor(), "table light");

	await report.press("1", "ArrowDown", "g");
	equal(await report.cursor(), "table main");
	await report.press("/", "Escape", "g");
	equal(await report.cursor(), "table main");
	await report.clickBox(1, 0.3);
	equal(await report.colour(1, 0.001), "blue");
	await report.click("Reset zoom");
	equal(await report.cursor(), "table main");
	equal(await report.colour(1, 0.001), "orange");
	await report.page.click("#summary");
	await report.press("ArrowUp");
	match(await report.cursor(), /^table \w/);
});

onPage("one thread", "usual.html", async (report) => {
	await report.page.selectOption("#thread", {
		label: "Thread 101 (pool), 20.0%",
	});
	deepEqual(await report.rows("table"), [
		"worker|1.00 s50.0%|2.00 s100.0%|1",
		"light|1.00 s50.0%|1.00 s50.0%|7",
	]);
	match(await report.tip(1, 0.95), /^worker/);
	await report.clickRow("table", "light");
	deepEqual(await report.rows("callers"), ["worker|1.00 s50.0%|7"]);
	equal(await report.currentRow("source"), "50.0%|50.0%|2|statement2;");
});

onPage("the keyboard alone", "usual.html", async (report) => {
	await report.press("1", "ArrowDown", "ArrowRight", "Enter");
	match(await report.text("flame-status"), /^worker/);
	match(await report.tip(1, 0.02), /^worker/);
	await report.press("Escape");
	match(await report.tip(1, 0.02), /^main/);
	await report.press("/", "l", "i", "Enter");
	equal(await report.text("selected"), "light");
	await report.press("Escape", "3", "Enter");
	equal(await report.text("selected"), "heavy");
	await report.press("5", "ArrowDown", "Enter");
	equal(await report.text("selected"), "light");
	await report.press("2", "End");
	equal(await report.text("selected"), "main");
	await report.press("Tab", "Enter");
	equal(await report.names("table"), "heavy light main mcount worker");
	await report.press("t", "End");
	match(await report.text("summary"), /^2\.00 s/);
	await report.press("g", "?");
	ok(await report.page.isHidden("#flame"));
	ok(await report.page.isVisible("#help"));
});

onPage(
	"light and dark",
	"usual.html",
	async (report) => {
		const paper = () =>
			report.page.$eval(
				"body",
				(body) => getComputedStyle(body).backgroundColor,
			);
		equal(await paper(), "rgb(21, 24, 29)");
		await report.click("Light");
		equal(await paper(), "rgb(255, 255, 255)");
	},
	{ colorScheme: "dark" },
);

for (const file of ["usual.html", "diff.html"])
	onPage(`${file} fits a laptop`, file, async (report) => {
		for (const width of [1024, 1280]) {
			await report.page.setViewportSize({ width, height: 640 });
			await report.settle();
			deepEqual(
				await report.page.$$eval(
					"html, nav, #table, #callers, #callees",
					(all) =>
						all
							.filter((one) => one.scrollWidth > one.clientWidth)
							.map((one) => one.id || one.tagName),
				),
				[],
			);
		}
	});

onPage("callers and source have room", "usual.html", async (report) => {
	await report.page.setViewportSize({ width: 1024, height: 700 });
	await report.clickRow("table", "light");
	equal(await report.names("callers"), "heavy worker");
	const size = (id) => report.page.locator(id).boundingBox();
	ok((await size("#callers")).height >= 3 * 20);
	ok((await size("#source")).height >= 10 * 20);
	ok((await size("#source")).width >= 600);
});

onPage("a comparison", "diff.html", async (report) => {
	await report.page.setViewportSize({ width: 1366, height: 680 });
	deepEqual((await report.rows("table")).slice(0, 2), [
		"light|4.00 s|−4.00 s|5.00 s|−4.00 s|3,000,000,007|−3,000,000,005",
		"heavy|4.00 s|+3.00 s|8.00 s||3|",
	]);
	deepEqual(await report.rows("callers"), [
		"heavy|−3.00 s|3,000,000,000",
		"main|−1.00 s|",
		"worker||7",
	]);
	equal(await report.colour(3, 0.2), "blue");
	equal(await report.colour(2, 0.5), "grey");
	match(await report.tip(3, 0.2), /−3\.00 s \(−42\.9% on 7\.00 s\)/);
	await report.click("Base widths");
	match(await report.tip(2, 0.63), /^light.*−1\.00 s \(−100\.0% on 1\.00 s\)/);
	await report.click("Base widths");
	await report.click("Invert");
	deepEqual([await report.colour(1, 0.2), await report.colour(1, 0.5)].sort(), [
		"blue",
		"red",
	]);
});

onPage("a comparison of one thread", "diff.html", async (report) => {
	await report.page.selectOption("#thread", { index: 1 });
	match(await report.text("summary"), /against base.mon: −1\.00 s/);
	equal(await report.text("selected"), "light");
	match(await report.text("facts"), /^Self 3\.00 s, −4\.00 s/);
	await report.page.selectOption("#thread", { index: 2 });
	match(await report.text("facts"), /^Self 1\.00 s, unchanged/);
});

onPage("the base's warnings", "diff.html", async (report) => {
	const warning = report.page.locator("#warning-list li", {
		hasText: "base.mon: 2.500 s",
	});
	match(await warning.innerText(), /^base\s*base\.mon: .* unsampled/);
	ok(await warning.isVisible());
});

onPage("names and source stay text", "odd.html", async (report) => {
	equal(
		await report.text("selected"),
		String.raw`</script><!--"<b>&amp;\n'\xe9\x01`,
	);
	equal(
		await report.currentRow("source"),
		String.raw`40.0%|40.0%||102|</script><img src=x> "\" café \xe9\x00\x1b`,
	);
	match(await report.tip(2, 0.5), /^<\/script>/);
	equal(await report.page.locator("b, img").count(), 0);
});

onPage("an empty profile", "empty.html", async (report) => {
	await report.press(
		"i",
		"r",
		"n",
		"1",
		"ArrowDown",
		"Enter",
		"2",
		"End",
		"Enter",
	);
	equal(await report.text("flame-empty"), "There is no time to draw.");
	match(await report.text("warnings"), /the times are empty/);
	ok(!/NaN|undefined|Infinity/.test(await report.page.innerText("body")));
});

onPage("the SVG image", "diff.svg", async (report) => {
	equal(await report.page.locator("parsererror").count(), 0);
	const overflows = await report.page.$$eval("g:has(title) text", (texts) =>
		texts.map(
			(text) => text.getBBox().width > text.previousSibling.getBBox().width,
		),
	);
	deepEqual(overflows, Array(7).fill(false));
});
