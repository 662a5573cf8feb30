// Clicks and types on waiting_run of prof/pictures.sh, with and without --wall.
const { deepEqual, equal, match, ok } = require("node:assert/strict");
const { onPage } = require("./browser.cjs");

const WALL = "wallusual.html";
const FOOT = 16;

/** What is shown for each function of the table in turn. */
async function figures(report) {
	// So high that every row is in view.
	await report.page.setViewportSize({ width: 1366, height: 1500 });
	await report.press("2", "Home");
	const seen = [await report.text("summary"), await report.text("wholes")];
	const table = await report.rows("table");
	for (let row = 0; row < table.length; row++) {
		seen.push(await report.text("facts"));
		for (const pane of ["callers", "callees", "source"])
			seen.push(await report.rows(pane));
		await report.press("ArrowDown");
	}
	await report.press("Home");
	return [seen, table, await report.boxTexts(), await report.text("legend")];
}

for (const name of ["usual", "diff", "only", "range"])
	onPage(
		`CPU time is as without --wall: ${name}`,
		`wall${name}.html`,
		async (report) => {
			const plain = await report.elsewhere();
			await plain.page.goto(plain.page.url().replace(/wall(\w+\.html)/, "$1"));
			ok(await plain.page.isHidden("#clock"));
			await report.click("CPU");
			for (const key of ["Escape", "f", "i"]) {
				await report.press(key);
				await plain.press(key);
				deepEqual(await figures(report), await figures(plain), key);
			}
		},
	);

onPage("the table and the detail", WALL, async (report) => {
	match(
		await report.text("summary"),
		/^16\.0 s of elapsed time \(3\.00 s running, 12\.0 s blocked, 1\.00 s queued\)/,
	);
	deepEqual(await report.rows("table"), [
		"read [libc.so]|7.00 s43.8%|6.00 s|7.00 s43.8%|6.00 s|",
		"pause [libc.so]|6.00 s37.5%|6.00 s|6.00 s37.5%|6.00 s|",
		"heavy|3.00 s18.8%|1.00 s|10.0 s62.5%|7.00 s|3",
		"main|||10.0 s62.5%|7.00 s|",
		"worker|||6.00 s37.5%|6.00 s|",
		"light|||2.00 s12.5%|2.00 s|",
	]);
	await report.clickRow("table", "heavy");
	match(
		await report.text("facts"),
		/^Self 3\.00 s \(18\.8%\): 2\.00 s running, 1\.00 s queued Total 10\.0 s \(62\.5%\): 3\.00 s running, 6\.00 s blocked, 1\.00 s queued/,
	);
	equal(await report.names("callees"), "read [libc.so] light");
	deepEqual(
		(await report.rows("source")).filter((row) => row.includes("%")),
		[
			"18.8%|18.8%|1.00 s|102|statement102;",
			"|31.3%|4.00 s|104|statement104;→ read [libc.so]",
			"|12.5%|2.00 s|106|statement106;→ light",
		],
	);
	await report.press("f");
	equal(
		await report.currentRow("table"),
		"heavy|8.00 s50.0%|5.00 s|10.0 s62.5%|7.00 s|3",
	);
	equal(
		await report.currentRow("source"),
		"31.3%|31.3%|4.00 s|104|statement104;",
	);
	await report.page.getByRole("button", { name: "Waited" }).first().click();
	equal(
		await (await report.elsewhere()).names("table"),
		"worker heavy light main",
	);
});

for (const colorScheme of ["light", "dark"])
	onPage(
		`colours, ${colorScheme}`,
		WALL,
		async (report) => {
			const colours = async (row, fractions, y) => {
				const found = [];
				for (const at of fractions) found.push(await report.colour(row, at, y));
				return found.join(" ");
			};
			await report.clickRow("table", "main");
			match(await report.text("legend"), /blocked queued for a CPU/);
			equal(await colours(3, [0.2, 0.47, 0.9]), "green purple blue");
			equal(await colours(1, [0.3, 0.4, 0.6], FOOT), "blue purple orange");
			await report.click("Fold libraries");
			equal(await colours(3, [0.2, 0.4]), "blue purple");
			await report.click("Invert");
			equal(await colours(1, [0.5, 0.97]), "blue purple");
			match(
				await report.tip(2, 0.1),
				/^worker\|6\.00 s \(37\.5%\)\|6\.00 s blocked/,
			);
			await report.click("Graph from here");
			equal(await colours(0, [0.5, 0.65], FOOT), "blue purple");
		},
		{ colorScheme },
	);

onPage("a wait is not a function", WALL, async (report) => {
	const rows = await report.rows("table");
	await report.page.fill("#search", "e");
	equal(
		await report.names("table"),
		"read [libc.so] pause [libc.so] heavy worker",
	);
	await report.page.fill("#search", "");
	match(
		await report.tip(3, 0.9),
		/^<blocked>\|6\.00 s \(37\.5%\)\|Not a function/,
	);
	await report.clickBox(3, 0.9);
	deepEqual(await report.rows("table"), rows);
	equal(await report.text("facts"), "Total 12.0 s (75.0%)");
	match(await report.text("remarks"), /asleep in the kernel/);
	await report.press("r", "c");
	equal(await report.text("selected"), "heavy");
	match(await report.tip(0, 0.5), /^All stacks\|3\.00 s/);
});

onPage("the switch", WALL, async (report) => {
	await report.page.fill("#search", "read");
	equal(await report.text("matches"), "1 function, total 7.00 s (43.8%)");
	await report.click("Invert");
	equal(await report.text("matches"), "1 function, total 7.00 s (43.8%)");
	await report.click("CPU");
	match(await report.address(), /&clock=cpu&/);
	const other = await report.elsewhere();
	equal(await other.text("matches"), "1 function, total 1.00 s (33.3%)");
	deepEqual(await other.choices(), [
		"All threads",
		"Thread 100 (prog), 100.0%",
		"Thread 101 (pool), 0.0%",
	]);
	await report.page.goBack();
	match(await report.text("summary"), /^16\.0 s of elapsed/);
	equal((await report.choices())[2], "Thread 101 (pool), 37.5%");
	await other.page.goto(other.page.url().replace(WALL, "usual.html"));
	ok(await other.page.isVisible("#stale"));
});

onPage("a comparison", "walldiff.html", async (report) => {
	deepEqual((await report.rows("table")).slice(0, 2).sort(), [
		"heavy|3.00 s|−3.00 s|1.00 s|10.0 s||7.00 s|3|",
		"read [libc.so]|7.00 s|+3.00 s|6.00 s|7.00 s|+3.00 s|6.00 s||",
	]);
	await report.click("Base widths");
	match(
		await report.tip(1, 0.1),
		/\|6\.00 s running, 3\.00 s blocked, 1\.00 s queued\|/,
	);
});

onPage("threads that never woke", WALL, async (report) => {
	await report.click("3 threads never woke");
	equal(
		await report.text("idle-places"),
		"3 threads, 30.0 s in all pause [libc.so] worker at prog.c:120",
	);
	await report.press("Escape", "c");
	ok(await report.page.isHidden("#idle"));
	ok(await report.page.isHidden("#show-idle"));
});

for (const file of [WALL, "walldiff.html"])
	onPage(`nothing overflows in ${file}`, file, async (report) => {
		for (const width of [1366, 1024, 375]) {
			await report.page.setViewportSize({ width, height: 700 });
			await report.settle();
			deepEqual(
				await report.page.$$eval("html, nav, #table, #table .row > *", (all) =>
					all
						.filter((one) => one.scrollWidth > one.clientWidth)
						.map((one) => one.outerHTML),
				),
				[],
			);
		}
	});
