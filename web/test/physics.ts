// The view of rigid bodies.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import type { Place, Visit } from "./visit.js";

const hashOf = (visit: Visit): Promise<string> => visit.section.locator('[data-shows="hash"]').innerText();

async function pause(visit: Visit): Promise<void> {
    await visit.section.locator('[name="is_playing"]').uncheck();
    await visit.drawn();
}

async function waitForStep(visit: Visit, step: number): Promise<void> {
    while ((await visit.figure("step")) < step) await visit.drawn();
}

async function playUntil(visit: Visit, step: number): Promise<void> {
    await visit.click("Play");
    await waitForStep(visit, step);
    await pause(visit);
}

export async function findBody(visit: Visit): Promise<Place> {
    for (let i = 0; i < 40; i++) {
        const at = await visit.place(0.5 + 0.03 * ((i % 5) - 2), 0.55 - 0.04 * Math.floor(i / 5));
        await visit.point(at);
        if (!Number.isNaN(await visit.figure("pointed"))) return at;
    }
    assert.fail("no body is under the pointer anywhere near the middle");
}

browserTest("shapes pile up, and the slider replays to the same hash", "physics", async (visit) => {
    await visit.slide("count", 0);
    await playUntil(visit, 50);
    const early = { step: await visit.figure("step"), hash: await hashOf(visit) };
    await playUntil(visit, early.step + 120);
    const late = { step: await visit.figure("step"), hash: await hashOf(visit) };
    assert.notEqual(early.hash, late.hash);
    assert.ok((await visit.figure("manifolds")) >= 20);
    assert.equal((await visit.marks("arc", "found")).length, await visit.figure("points"));
    await visit.screenshot("physics");

    await visit.slide("step", early.step);
    assert.equal(await hashOf(visit), early.hash);
    assert.match(await visit.text(), /the same hash as the first time/);
    await visit.slide("step", late.step);
    assert.equal(await hashOf(visit), late.hash);

    // A drag begins a new future, which replays too.
    await visit.slide("step", early.step);
    const at = await findBody(visit);
    const body = await visit.figure("pointed");
    const above = { x: at.x + 60, y: at.y - 90 };
    await visit.page.mouse.down();
    await visit.point(above);
    await waitForStep(visit, late.step);
    await visit.page.mouse.up();
    await pause(visit);
    const end = { step: await visit.figure("step"), hash: await hashOf(visit) };
    await visit.slide("step", late.step - 1);
    await visit.point(above);
    assert.equal(await visit.figure("pointed"), body, "the body has followed the pointer");
    await visit.slide("step", late.step);
    assert.notEqual(await hashOf(visit), late.hash);
    await visit.slide("step", end.step);
    assert.equal(await hashOf(visit), end.hash);

    await visit.click("Start again");
    assert.equal(await visit.figure("step"), 0);
});
