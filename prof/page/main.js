// Starts the page.  The build joins the modules in the order of rules.mk.
import { existingZoom } from "./boxes.js";
import { watchControls, watchToggles } from "./controls.js";
import { watchDetail } from "./detail.js";
import { byId } from "./dom.js";
import { chooseFigures, FIGURE_KEYS, shown } from "./figures.js";
import { Flame } from "./flame.js";
import { watchHeader } from "./header.js";
import { listenToKeys } from "./keys.js";
import { addDivider, startTheme } from "./layout.js";
import { BOX_HEIGHT } from "./paint.js";
import { findMatches } from "./search.js";
import { Source } from "./source.js";
import { startState, state, watch } from "./state.js";
import { Table } from "./table.js";
import { countText } from "./words.js";

/** Gives the style sheet the sizes that depend on the profile. */
function fitToData() {
	const { style } = document.body;
	// Shallow stacks leave their share of the window to the table.
	const rows = Math.max(shown.now.stacks.depth + 2, 4);
	let most = 0;
	for (const figures of [shown.now, shown.base])
		for (const calls of figures?.calls ?? []) most = Math.max(most, calls);
	style.setProperty("--digits", String(countText(most).length));
	style.setProperty("--graph-height", `${rows * BOX_HEIGHT}px`);
}

function startPage() {
	chooseFigures(state);
	fitToData();
	addDivider(byId("graph"), "height");
	addDivider(byId("functions"), "width");

	watch((changed) => {
		if (changed(...FIGURE_KEYS)) chooseFigures(state);
		if (changed("search")) findMatches();
	});
	watchHeader();
	const table = new Table();
	watchToggles();
	const flame = new Flame();
	watchControls(table, flame);
	watchDetail();
	listenToKeys(table, new Source());
	startTheme(() => flame.paint());
	startState((view) => existingZoom(view).length === view.zoom.length);
}

startPage();
