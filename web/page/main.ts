// Starts the views, and switches between them and between the themes.

import { find, findAll } from "./elements.js";
import { reasonOf } from "./errors.js";
import { type Stage, startStage } from "./stage.js";
import { VIEWS } from "./views.js";
import { compile } from "./wasm.js";

const loading = find(document, "#loading", HTMLElement);

function showFailure(error: unknown): void {
    loading.hidden = true;
    find(document, "#failure", HTMLElement).textContent = `The playground stopped: ${reasonOf(error)}`;
}

const sectionOf = (name: string): HTMLElement => find(document, `[data-view="${name}"]`, HTMLElement);

function showChosenView(): void {
    const asked = location.hash.slice(1);
    const chosen = Object.hasOwn(VIEWS, asked) ? asked : "physics";
    for (const name of Object.keys(VIEWS)) sectionOf(name).hidden = name !== chosen;
    for (const link of findAll(document, "nav a", HTMLAnchorElement))
        link.ariaCurrent = link.hash === `#${chosen}` ? "page" : null;
}

function followTheme(stages: Stage[]): void {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const button = find(document, "#theme", HTMLButtonElement);
    function setDark(isDark: boolean): void {
        button.ariaPressed = String(isDark);
        document.documentElement.style.colorScheme = isDark ? "dark" : "light";
        for (const stage of stages) stage.redraw();
    }
    button.addEventListener("click", () => setDark(button.ariaPressed !== "true"));
    system.addEventListener("change", () => setDark(system.matches));
    setDark(system.matches);
}

addEventListener("error", (event) => showFailure(event.error ?? event.message));
// Within the manual's site, the link leads there.
if (/\/playground\/(index\.html)?$/.test(location.pathname))
    find(document, "#manual", HTMLAnchorElement).href = "../index.html";

const module = await compile("playground.wasm");
const starts = Object.entries(VIEWS).map(([name, view]) => startStage(sectionOf(name), module, view));
followTheme(await Promise.all(starts));
loading.hidden = true;
addEventListener("hashchange", showChosenView);
showChosenView();
