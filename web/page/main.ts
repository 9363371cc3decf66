// Starts the views, and switches between them and between the themes.

import { find, findAll } from "./elements.js";
import { reasonOf } from "./errors.js";
import { type Stage, startStage } from "./stage.js";
import { MODULES } from "./views.js";
import { compile } from "./wasm.js";

const loading = find(document, "#loading", HTMLElement);

function showFailure(error: unknown): void {
    find(document, "#failure", HTMLElement).textContent = `The playground stopped: ${reasonOf(error)}`;
}

const sectionOf = (name: string): HTMLElement => find(document, `[data-view="${name}"]`, HTMLElement);

const stages = new Map<string, Stage>();
const names = Object.values(MODULES).flatMap(Object.keys);

function showChosenView(): void {
    const asked = location.hash.slice(1);
    const chosen = names.includes(asked) ? asked : "physics";
    for (const name of names) sectionOf(name).hidden = name !== chosen || !stages.has(name);
    loading.hidden = stages.has(chosen);
    for (const link of findAll(document, "nav a", HTMLAnchorElement))
        link.ariaCurrent = link.hash === `#${chosen}` ? "page" : null;
}

function followTheme(): void {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const button = find(document, "#theme", HTMLButtonElement);
    function setDark(isDark: boolean): void {
        button.ariaPressed = String(isDark);
        document.documentElement.style.colorScheme = isDark ? "dark" : "light";
        for (const stage of stages.values()) stage.redraw();
    }
    button.addEventListener("click", () => setDark(button.ariaPressed !== "true"));
    system.addEventListener("change", () => setDark(system.matches));
    setDark(system.matches);
}

addEventListener("error", (event) => showFailure(event.error ?? event.message));
// Within the manual's site, the link leads there.
if (/\/playground\/(index\.html)?$/.test(location.pathname))
    find(document, "#manual", HTMLAnchorElement).href = "../index.html";

addEventListener("hashchange", showChosenView);
followTheme();
showChosenView();

await Promise.all(
    Object.entries(MODULES).map(async ([file, views]) => {
        const module = await compile(file);
        for (const [name, view] of Object.entries(views))
            stages.set(name, await startStage(sectionOf(name), module, view));
        showChosenView();
    }),
);
