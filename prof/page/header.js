// What the report is of: the summary, the filters, and the warnings.
import { data, HAS_WAITS } from "./data.js";
import { byId, element, tag } from "./dom.js";
import { FIGURE_KEYS, shown } from "./figures.js";
import { state, watch } from "./state.js";
import {
	changeSentence,
	partNoun,
	plural,
	timeText,
	waitsText,
} from "./words.js";

function summaryText() {
	const { now, base } = shown;
	const { sheet, run } = now;
	const { allNs, waits } = sheet;
	const clock = state.showsCpu ? "CPU" : data.clock;
	const split = waits && waitsText(allNs, [waits.blocked, waits.queued]);

	const parts = [`${timeText(allNs)} of ${clock} time`];
	if (allNs === 0) parts[0] = `no ${clock} time recorded`;
	else if (split) parts[0] += ` (${split})`;
	else if (clock === "elapsed") parts[0] += ", waits included";
	if (sheet.ns !== sheet.allNs)
		parts[0] += `, ${timeText(sheet.ns)} of it in the range`;
	if (base)
		parts.push(
			`against ${base.run.profile}: ${changeSentence(base.sheet.allNs, sheet.allNs)}`,
		);
	else if (data.base) parts.push(`the base has no such ${partNoun(sheet)}`);
	if (now.isWhole && run.unsampled > 0)
		parts.push(`${timeText(run.unsampled)} more unsampled`);
	if (now.isWhole && run.samples > 0) parts.push(plural(run.samples, "sample"));
	if (now.isWhole && run.calls > 0) parts.push(plural(run.calls, "call"));
	if (run.isEstimate && run.knowsCallers)
		parts.push("stacks and totals are estimated");
	return parts.join(" · ");
}

/** With a range there are two wholes, so say which each percentage is of. */
function wholesText() {
	const { selfWhole, totalWhole, hasStacks } = shown.now;
	/** @param {import("./words.js").Whole} whole */
	const of = ({ name, ns }) => `% of ${name} (${timeText(ns)})`;
	if (totalWhole.name === "") return "";
	if (!hasStacks) return `Self is in ${of(selfWhole)}.`;
	return `Self is in ${of(selfWhole)}; totals and boxes are in ${of(totalWhole)}.`;
}

function showFilters() {
	const options = Object.entries(data.filters).flatMap(([name, values]) =>
		[values || []].flat().map((value) => `--${name}=${value}`),
	);
	byId("filters").hidden = options.length === 0;
	byId("filters").append(...options.map((text) => element("code", "", text)));
}

/** @param {string} warning */
function warningItem(warning) {
	const { base, run } = data;
	const isOfBase =
		base &&
		base.profile !== run.profile &&
		warning.startsWith(`${base.profile}:`);
	return element("li", "", isOfBase ? tag("base", "pill") : "", warning);
}

function showWarnings() {
	const { warnings } = data;
	const box = /** @type {HTMLDetailsElement} */ (byId("warnings"));
	box.hidden = warnings.length === 0;
	box.open = true;
	byId("warning-count").textContent = plural(warnings.length, "warning");
	byId("warning-list").append(...warnings.map(warningItem));
}

/**
 * @param {import("./data.js").IdlePlace} place
 * @param {boolean} isOfBase
 */
function idleItem({ threads, ns, stack }, isOfBase) {
	const title = `${plural(threads, "thread")}, ${timeText(ns)} in all `;
	return element(
		"div",
		"",
		element("h2", "", title, isOfBase ? tag("base", "pill") : ""),
		element("pre", "", stack.toReversed().join("\n  ")),
	);
}

function watchIdle() {
	const [now, base = 0] = [data.run.idle.threads, data.base?.idle.threads];
	const button = byId("show-idle");
	button.textContent = `${plural(now, "thread")}${data.base ? ` (${base} in the base)` : ""} never woke: left out`;
	button.addEventListener("click", () => {
		byId("idle-places").replaceChildren(
			...[data.run, data.base].flatMap((run, side) =>
				(run?.idle.places ?? [])
					.toSorted((a, b) => b.threads - a.threads || b.ns - a.ns)
					.map((place) => idleItem(place, side > 0)),
			),
		);
		/** @type {HTMLDialogElement} */ (byId("idle")).showModal();
	});
	watch(() => (button.hidden = now + base === 0 || state.showsCpu));
}

export function watchHeader() {
	document.title = `${data.program} · prof`;
	byId("program").textContent = data.program;
	showFilters();
	showWarnings();
	watchIdle();
	byId("help").classList.toggle("waitless", !HAS_WAITS);
	watch((changed) => {
		if (!changed(...FIGURE_KEYS)) return;
		byId("summary").textContent = summaryText();
		byId("wholes").textContent = wholesText();
		document.body.classList.toggle("diff", shown.base !== undefined);
		document.body.classList.toggle(
			"waits",
			shown.now.sheet.waits !== undefined,
		);
		document.body.classList.toggle(
			"longest",
			shown.now.sheet.rows.longest !== undefined,
		);
	});
}
