// Starts the Chromium that is on PATH, with a laptop's window.
const { existsSync } = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

exports.LAPTOP = { width: 1366, height: 768 };

exports.launch = () =>
	chromium.launch({
		executablePath: process.env.PATH.split(path.delimiter)
			.map((folder) => path.join(folder, "chromium"))
			.find(existsSync),
		// Chromium will not start as root with its sandbox.
		chromiumSandbox: process.getuid() !== 0,
		args: ["--disable-gpu", "--disable-quic"],
		ignoreDefaultArgs: ["--hide-scrollbars"],
	});
