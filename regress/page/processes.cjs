// Chooses among the processes of pictured_job in prof/pictures.sh.
const { deepEqual, equal, match } = require("node:assert/strict");
const { onPage } = require("./browser.cjs");

const INDENT = "\u00a0".repeat(4);

onPage("a process and its threads", "job.html", async (report) => {
	const { page } = report;
	deepEqual(await report.choices(), [
		"All processes",
		"Process 11 (prog), 7.00 s, 70.0%",
		`${INDENT}Thread 11 (prog), 6.00 s, 60.0%`,
		`${INDENT}Thread 21 (pool), 1.00 s, 10.0%`,
		"Process 12 (prog), 2.00 s, 20.0%",
		"Process 10 (prog), 1.00 s, 10.0%",
	]);
	await report.press("t", "ArrowDown");
	match(await report.address(), /process=Process\+11/);
	const other = await report.elsewhere();
	match(await other.page.inputValue("#thread"), /^Process 11/);
	equal(await other.names("table"), "heavy light main worker");
	deepEqual(await other.rows("callers"), ["main|6.00 s85.7%|3"]);
	await page.selectOption("#thread", { index: 3 });
	equal(await report.names("table"), "light worker");
	await page.selectOption("#thread", { index: 4 });
	deepEqual(await report.rows("callers"), ["main|2.00 s100.0%|50"]);
	await page.goBack();
	match(await page.inputValue("#thread"), /Thread 21/);
	await page.goto(`${page.url().split("#")[0]}#thread=Thread+12+(prog)`);
	match(await page.inputValue("#thread"), /^Process 12/);
});

onPage("the order follows the clock", "wall.html", async (report) => {
	equal(
		(await report.choices())[1],
		"Process 10 (prog), 21.0 s, 70.0%, CPU 1.00 s",
	);
	await report.page.selectOption("#thread", { index: 1 });
	await report.click("CPU");
	equal((await report.choices())[1], "Process 11 (prog), 7.00 s, 70.0%");
	match(await report.page.inputValue("#thread"), /^Process 10/);
	deepEqual(await report.rows("table"), ["main|1.00 s100.0%|1.00 s100.0%|"]);
});

onPage("a comparison", "diff.html", async (report) => {
	await report.page.selectOption("#thread", { index: 1 });
	match(await report.text("summary"), /against base.mon: \+3\.00 s/);
	match(await report.text("facts"), /^Self 6\.00 s, \+3\.00 s/);
	await report.page.selectOption("#thread", { index: 3 });
	match(await report.text("summary"), /against base.mon: unchanged/);
	await report.page.selectOption("#thread", { index: 4 });
	match(await report.text("summary"), /the base has no such process/);
});

onPage("a thousand processes", "large.html", async (report, context) => {
	let start = performance.now();
	await report.page.reload();
	await report.settle();
	context.diagnostic(`open: ${Math.round(performance.now() - start)} ms`);
	const choices = await report.choices();
	equal(choices.length, 3001);
	equal(choices[1], "Process 1000 (prog), 1.00 s, 0.2%");
	start = performance.now();
	await report.press("t", "End");
	equal(await report.text("summary"), "1.00 ms of CPU time");
	context.diagnostic(`choose: ${Math.round(performance.now() - start)} ms`);
});
