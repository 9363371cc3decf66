// The view of the floor plan.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { assertNear, type Place, type Visit } from "./visit.js";

const FIRST_EYE: Place = { x: 2.4, y: 10.6 }; // In units of the plan, as in glue/plan.c.

export async function cameraPlace(visit: Visit): Promise<Place> {
    const [x = NaN, y = NaN] = (await visit.marks("arc", "query"))[0]?.values ?? [];
    return { x, y };
}

/** From units of the plan to pixels. It finds the plan's corner by dragging the camera there. */
async function measurePlan(visit: Visit): Promise<(x: number, y: number) => Place> {
    const first = await cameraPlace(visit);
    await visit.drag(first, { x: 1, y: 1 });
    const corner = await cameraPlace(visit);
    const scale = (first.x - corner.x) / (FIRST_EYE.x - 0.3);
    return (x, y) => ({ x: corner.x + (x - 0.3) * scale, y: corner.y + (y - 0.3) * scale });
}

async function look(visit: Visit, from: Place, at: Place): Promise<void> {
    await visit.drag(await cameraPlace(visit), from);
    await visit.drag(at, at);
    assertNear(await cameraPlace(visit), from);
}

browserTest("portals show the rooms in sight, and walls are painted from the back", "plan", async (visit) => {
    await visit.screenshot("plan");
    const onPlan = await measurePlan(visit);

    // From the north room, at its outer wall and then through its door into the hall.
    await look(visit, onPlan(10.2, 1.5), onPlan(10.2, 0));
    assert.equal(await visit.figure("room"), 3);
    assert.equal(await visit.figure("rooms_seen"), 1);
    await look(visit, onPlan(10.2, 0.5), onPlan(10.2, 5));
    assert.equal(await visit.figure("rooms_seen"), 2);
    assert.equal(await visit.figure("frusta"), 2);

    // The hall's far wall lies behind both sides of the door, so it comes before them.
    const screen = await visit.queryBox();
    const numbers = (await visit.marks("fillText", "stage"))
        .map(({ values: [number = 0, x = 0, y = 0] }) => ({ number, x, y }))
        .filter(({ x }) => x < screen.left);
    assert.equal(numbers.length, await visit.figure("painted_count"));
    const door = onPlan(10.2, 3.5);
    const farWall = numbers.filter(({ y }) => y > onPlan(0, 9.4).y);
    const doorSides = numbers.filter(({ y }) => Math.abs(y - door.y) < 1);
    assert.ok(farWall.length >= 1 && doorSides.length >= 2);
    for (const far of farWall) for (const near of doorSides) assert.ok(far.number < near.number);

    await visit.slide("painted", 0);
    assert.equal(await visit.figure("painted_count"), 0);
    await visit.slide("levels", 1);
    assert.equal(await visit.figure("splits"), 1);
    await visit.slide("levels", 2);
    assert.equal(await visit.figure("splits"), 3);

    await visit.press("ArrowUp", 10);
    assert.equal(await visit.figure("room"), 1);
    const before = await cameraPlace(visit);
    await visit.press("ArrowLeft", 13);
    await visit.press("ArrowUp", 3);
    assert.ok((await cameraPlace(visit)).x > before.x + 10, "left of south is east");
});

browserTest("walls stop the camera, and rooms show their numbers", "plan", async (visit) => {
    const numbers = (await visit.marks("fillText", "ink")).map(({ values }) => values[0]);
    assert.deepEqual(numbers, [1, 2, 3, 4, 5, 6, 7]);
    const onPlan = await measurePlan(visit);
    await look(visit, onPlan(7.9, 1.5), onPlan(7.9, 5)); // At the wall beside the north room's door.
    await visit.press("ArrowUp", 33);
    assert.equal(await visit.figure("room"), 3);
    const { y } = await cameraPlace(visit);
    assert.ok(y > onPlan(0, 3.1).y && y < onPlan(0, 3.5).y);
});
