// The view of moving bodies.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { centerOf } from "./marks.js";
import { assertNear, type Visit } from "./visit.js";

async function runFrames(visit: Visit, count: number): Promise<void> {
    const last = (await visit.figure("updates")) + count;
    await visit.click("Move");
    while ((await visit.figure("updates")) < last) await visit.drawn();
    await visit.click("Move");
}

browserTest(
    "each method finds as many pairs as brute force, and shows its structure",
    "bodies",
    async (visit) => {
        await visit.slide("count", 2);
        const methods = { Hash: /Hash cell/, Tree: /Tree box/, Automatic: /Tree box/ };
        for (const [method, key] of Object.entries(methods)) {
            await visit.click(method);
            await runFrames(visit, 3);
            assert.ok((await visit.figure("pairs")) > 100);
            assert.equal(await visit.figure("pairs"), await visit.figure("brute_pairs"));
            assert.match(await visit.text(), key);
            assert.doesNotMatch(await visit.text(), /estimated/);
            assert.ok((await visit.figure("regions")) > 1);
            assert.equal(
                (await visit.boxes("strokeRect", "structure")).length,
                await visit.figure("regions"),
            );
        }
        await visit.click("Tree");
        await visit.slide("level", 0);
        assert.equal(await visit.figure("regions"), 1);
        await visit.section.locator('[name="level"]').press("End");
        await visit.drawn();
        assert.ok((await visit.figure("regions")) >= 2000 / 8);
    },
);

browserTest("100,000 of them move, and brute force is said to be an estimate", "bodies", async (visit) => {
    await visit.screenshot("bodies");
    await visit.slide("count", 7);
    assert.equal(await visit.figure("count"), 100000);
    await runFrames(visit, 2);
    // Two boxes meet within 4 square units on average, and each has 11 to itself.
    const pairs = await visit.figure("pairs");
    assert.ok(Math.abs(pairs / ((100000 * 4) / 11 / 2) - 1) < 0.05, `${pairs} pairs`);
    const began = await visit.figure("began");
    assert.ok(began > 0 && began < pairs);
    assert.ok((await visit.figure("library_time")) > 0 && (await visit.figure("brute_time")) > 0);
    assert.match(await visit.text(), /Brute force, estimated[\s\S]*makes 0\.04\d?% of its tests/);
    await visit.screenshot("bodies-100000");
});

browserTest("the magnifier follows the mouse and the keys", "bodies", async (visit) => {
    const at = await visit.place(0.3, 0.5);
    await visit.point(at);
    assertNear(centerOf(await visit.queryBox()), at);
    const shown = [...(await visit.boxes("fillRect", "item")), ...(await visit.boxes("fillRect", "found"))];
    assert.ok(shown.length > 5);
    assert.equal(shown.length, await visit.figure("magnified"));
    await visit.press("ArrowRight", 5);
    assertNear(centerOf(await visit.queryBox()), await visit.place(0.4, 0.5));
});

browserTest("the tree's slider keeps the focus, and the picture its kind", "bodies", async (visit) => {
    await visit.click("Move");
    const slider = visit.section.locator('[name="level"]');
    await slider.press("Home");
    await visit.drawn();
    for (let frame = 0; frame < 40; frame++) {
        assert.equal(await visit.figure("regions"), 1);
        await visit.drawn();
    }
    assert.ok(await slider.evaluate((element) => element === document.activeElement));
});
