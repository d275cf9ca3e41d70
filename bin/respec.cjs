#!/usr/bin/env node
const { join } = require("node:path");
const { start } = require("./load.cjs");

// A bundle is read whole, so `mine` has one without the code that compares.
start(join(__dirname, "../dist", process.argv[2] === "mine" ? "mine.cjs" : "respec.cjs"));
