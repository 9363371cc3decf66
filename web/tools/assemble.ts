// Completes the page beside its compiled scripts: node assemble.js WEB_FOLDER MODULE_FOLDER PAGE_FOLDER

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cutSnippets, insertSnippets } from "./snippets.js";

const [web, modules, page] = process.argv.slice(2);
if (!web || !modules || !page)
    throw new Error("Give the web folder, the modules' folder and the page's folder.");

const glue = readdirSync(join(web, "glue")).sort();
const snippets = cutSnippets(glue.map((name) => readFileSync(join(web, "glue", name), "utf8")));
writeFileSync(
    join(page, "index.html"),
    insertSnippets(readFileSync(join(web, "page/index.html"), "utf8"), snippets),
);
for (const name of ["style.css", "icon.svg"]) copyFileSync(join(web, "page", name), join(page, name));
copyFileSync(join(web, "../README.md"), join(page, "README.txt"));
for (const name of ["physics.wasm", "playground.wasm", "reader.wasm"])
    copyFileSync(join(modules, name), join(page, name));
