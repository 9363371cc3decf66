// The view of the neighbour list. Its answers are checked against all the discs that were drawn.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import type { Place, Visit } from "./visit.js";

async function discs(visit: Visit, color: string): Promise<(Place & { radius: number })[]> {
    return (await visit.marks("arc", color)).map(({ values: [x = 0, y = 0, radius = 0] }) => ({
        x,
        y,
        radius,
    }));
}

export async function assertNeighborsAreFound(visit: Visit): Promise<void> {
    const own = await discs(visit, "structure");
    const images = await discs(visit, "item");
    const [reach] = await discs(visit, "query");
    assert.ok(reach);
    const countNear = (at: Place, among: Place[]): number =>
        among.filter(
            ({ x, y }) => (x !== at.x || y !== at.y) && Math.hypot(x - at.x, y - at.y) <= reach.radius,
        ).length;
    const total = (among: Place[]): number => own.reduce((sum, at) => sum + countNear(at, among), 0) / 2;
    assert.equal(own.length, await visit.figure("count"));
    assert.ok(total(images) > 0);
    assert.equal(await visit.figure("wrapped"), total(images));
    assert.equal(await visit.figure("pairs"), total(own) + total(images));
    assert.equal(await visit.figure("found"), countNear(reach, [...own, ...images]));
}

browserTest("pairs reach across a tilted cell, and the skin spares rebuilds", "particles", async (visit) => {
    await assertNeighborsAreFound(visit);
    await visit.slide("tilt", -40);
    await visit.slide("cutoff", 2.2);
    await visit.click("Move");
    while ((await visit.figure("updates")) < 30) await visit.drawn();
    await visit.click("Move");
    await visit.point(await visit.place(0.5, 0.14));
    await assertNeighborsAreFound(visit);
    assert.ok((await visit.figure("rebuilds")) < (await visit.figure("updates")) / 2);
    await visit.screenshot("particles");
});
