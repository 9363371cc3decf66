// All tests, in one process so that they share a browser.

import "./bodies.js";
import "./files.js";
import "./mesh.js";
import "./page.js";
import "./particles.js";
import "./physics.js";
import "./plan.js";
import "./points.js";
import "./trees.js";
import { runBrowserTests } from "./browser.js";

runBrowserTests();
