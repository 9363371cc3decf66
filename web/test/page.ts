// The page as a whole: tabs, themes, phones, sizes and failures.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cutSnippets, insertSnippets } from "../tools/snippets.js";
import { BUILD, browserTest, PHONE } from "./browser.js";
import { centerOf } from "./marks.js";
import { assertNeighborsAreFound } from "./particles.js";
import { findBody } from "./physics.js";
import { cameraPlace } from "./plan.js";
import { assertNearest } from "./points.js";
import { assertWindowIsAnswered } from "./trees.js";
import { assertNear, type Visit } from "./visit.js";

const MAX_MODULE_BYTES = 800_000;

test("the modules stay under 800 KB", (context) => {
    for (const path of ["web/physics.wasm", "web/playground.wasm", "web/reader.wasm"]) {
        const { size } = statSync(join(BUILD, path));
        context.diagnostic(`${path}: ${size} bytes`);
        assert.ok(size < MAX_MODULE_BYTES, `${path} has ${size} bytes`);
    }
    const whole = statSync(join(BUILD, "wasm/web/whole_library.wasm"));
    context.diagnostic(`With every public function: ${whole.size} bytes`);
});

test("marked lines of C go into the page, and a name without a partner stops the build", () => {
    const source = "hidden();\n  // Shown as a:\n  vcn_f(&x < 1);\n  // End.\nhidden();\n";
    const snippets = cutSnippets([source]);
    const page = '<pre data-code="a"></pre>';
    assert.equal(insertSnippets(page, snippets), '<pre data-code="a"><b>vcn_f</b>(&amp;x &lt; 1);</pre>');
    assert.throws(() => insertSnippets(page, new Map()), /shown as a/);
    assert.throws(() => insertSnippets("", snippets), /no place/);
});

browserTest("the keyboard reaches each view, with its code, and the other theme", "bodies", async (visit) => {
    const { keyboard } = visit.page;
    const calls = [
        "scene_hash",
        "world_update",
        "neighbor_list_update",
        "mesh_cast_ray",
        "kd_tree_nearest",
        "r_reader_window",
        "sight_look",
    ];
    const background = await visit.pixel(await visit.place(0.7, 0.4));
    for (const call of calls) {
        await keyboard.press("Tab");
        await keyboard.press("Enter");
        await visit.section.locator("pre b", { hasText: `vcn_${call}` }).waitFor();
    }
    await keyboard.press("Tab");
    await keyboard.press("Enter");
    await keyboard.press("Tab");
    await keyboard.press("Tab");
    assert.equal(await visit.page.evaluate(() => document.activeElement?.localName), "canvas");
    await visit.drawn();
    await visit.screenshot("plan-dark");

    await visit.open("Bodies");
    assert.notDeepEqual(await visit.pixel(await visit.place(0.7, 0.4)), background);
});

browserTest("a module that cannot be loaded gets a message", "bodies", async ({ page, errors }) => {
    await page.route("**/playground.wasm", (route) => route.fulfill({ status: 404 }));
    await page.reload();
    await page.getByRole("alert").getByText("playground.wasm could not be loaded").waitFor();
    errors.length = 0;
});

browserTest("it says what it is while it loads, and opens on Physics", "", async (visit) => {
    const { page } = visit;
    let arrive = (): void => {};
    const arrival = new Promise<void>((resolve) => {
        arrive = resolve;
    });
    await page.route("**/physics.wasm", (route) => arrival.then(() => route.continue()));
    await page.reload({ waitUntil: "commit" });
    await page.getByText("Loading the library").waitFor();
    assert.match(await page.locator("body").innerText(), /vicinal is a C library for collision detection/);
    assert.equal(await visit.section.count(), 0);
    arrive();
    await visit.section.getByText("Where do they touch?").waitFor();
    assert.ok(await page.locator("#loading").isHidden());
    await page.getByRole("link", { name: "Use it" }).click();
    await page.getByText("make test").waitFor();
});

browserTest("each level slider ends at its tree's last level", "bodies", async (visit) => {
    const sliders = [
        ["Bodies", "level", "regions"],
        ["Mesh", "level", "boxes"],
        ["Points", "level", "boxes"],
        ["Rooms", "levels", "splits"],
    ] as const;
    for (const [tab, name, figure] of sliders) {
        await visit.open(tab);
        const last = Number(await visit.section.locator(`[name="${name}"]`).getAttribute("max"));
        await visit.slide(name, last - 1);
        const fewer = await visit.figure(figure);
        await visit.slide(name, last);
        assert.ok((await visit.figure(figure)) > fewer, `in ${tab}, level ${last} adds nothing`);
    }
});

const TOUCHES: Record<string, (visit: Visit) => Promise<void>> = {
    async Physics(visit) {
        await visit.touch(await findBody(visit));
        while ((await visit.figure("step")) === 0) await visit.drawn();
    },
    async Particles(visit) {
        await visit.touch(await visit.place(0.5, 0.3));
        await assertNeighborsAreFound(visit);
    },
    async Bodies(visit) {
        const at = await visit.place(0.4, 0.6);
        await visit.touch(await visit.place(0.4, 0.2), at);
        assertNear(centerOf(await visit.queryBox()), at);
    },
    async Mesh(visit) {
        const before = await visit.figure("kept");
        await visit.touch(await visit.place(0.3, 0.4), await visit.place(0.4, 0.5));
        assert.notEqual(await visit.figure("kept"), before);
        assert.ok(Math.max(...(await visit.pixel({ x: 3, y: 3 }))) < 60, "the theme is dark");
    },
    async Points(visit) {
        const at = await visit.place(0.6, 0.3);
        await visit.touch(at);
        await assertNearest(visit, at, 24);
    },
    async Trees(visit) {
        const items = await visit.figure("items");
        await visit.touch(await visit.place(0.7, 0.2), await visit.place(0.4, 0.5));
        assert.equal(await visit.figure("items"), items, "a drag inserts nothing");
        await visit.touch(await visit.place(0.4, 0.5));
        assert.equal(await visit.figure("items"), items + 1);
        await assertWindowIsAnswered(visit);
    },
    async Rooms(visit) {
        const to = await visit.place(0.45, 0.35);
        await visit.touch(await cameraPlace(visit), to);
        assertNear(await cameraPlace(visit), to);
        assert.equal(await visit.figure("room"), 1);
    },
};

browserTest(
    "a phone in the dark theme fits each view, and touch works in each",
    "bodies",
    async (visit) => {
        for (const [name, touch] of Object.entries(TOUCHES)) {
            await visit.open(name);
            await touch(visit);
            assert.equal(await visit.page.evaluate(() => document.documentElement.scrollWidth), 375);
            assert.doesNotMatch(await visit.text(), /arrow keys|Click/i);
            const top = async (selector: string): Promise<number> =>
                (await visit.section.locator(selector).first().boundingBox())?.y ?? NaN;
            const below = (await top("form :is(label, fieldset):visible")) - (await top("figcaption"));
            assert.ok(below < 100, `the controls of ${name} are ${below} px below the picture`);
            await visit.screenshot(`phone-${name.toLowerCase()}`);
        }
    },
    { ...PHONE, colorScheme: "dark" },
);
