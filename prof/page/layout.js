// The theme, and the bars that divide the window among the panes.
import { byId } from "./dom.js";

const KEY_STEP = 40;

/** @param {() => void} repaint */
export function startTheme(repaint) {
	const { dataset } = document.documentElement;
	const prefersDark = matchMedia("(prefers-color-scheme: dark)");
	/** @param {boolean} dark */
	const setDark = (dark) => {
		dataset.theme = dark ? "dark" : "light";
		byId("theme").textContent = dark ? "Light" : "Dark";
		repaint();
	};
	setDark(prefersDark.matches);
	prefersDark.addEventListener("change", () => setDark(prefersDark.matches));
	byId("theme").addEventListener("click", () =>
		setDark(dataset.theme !== "dark"),
	);
}

/**
 * Lets the bar that follows a pane resize it, by dragging or by arrow keys.
 * @param {HTMLElement} pane
 * @param {"width" | "height"} size
 */
export function addDivider(pane, size) {
	const bar = /** @type {HTMLElement} */ (pane.nextElementSibling);
	/** @param {number} pixels */
	const resize = (pixels) => {
		pane.style.flex = `0 1 ${Math.max(pixels, 0)}px`;
	};
	bar.addEventListener("pointerdown", (event) => {
		event.preventDefault();
		bar.setPointerCapture(event.pointerId);
	});
	bar.addEventListener("pointermove", (event) => {
		const { left, top } = pane.getBoundingClientRect();
		if (bar.hasPointerCapture(event.pointerId))
			resize(size === "width" ? event.clientX - left : event.clientY - top);
	});
	bar.addEventListener("keydown", ({ key }) => {
		const pixels = pane.getBoundingClientRect()[size];
		if (key === "ArrowUp" || key === "ArrowLeft") resize(pixels - KEY_STEP);
		if (key === "ArrowDown" || key === "ArrowRight") resize(pixels + KEY_STEP);
	});
}
