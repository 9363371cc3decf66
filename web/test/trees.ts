// The view of the R-tree and the interval tree. Answers are checked against all the items that were drawn.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { centerOf, overlaps, placesOf } from "./marks.js";
import { assertNear, type Visit } from "./visit.js";

export async function assertWindowIsAnswered(visit: Visit): Promise<void> {
    const window = await visit.queryBox();
    const all = await visit.boxes("fillRect", "item");
    const expected = all.filter((item) => overlaps(item, window));
    assert.equal(all.length, await visit.figure("items"));
    assert.ok(expected.length > 0 && expected.length < all.length);
    assert.deepEqual(placesOf(await visit.boxes("fillRect", "found")), placesOf(expected));
    assert.equal(await visit.figure("found"), expected.length);
}

for (const tree of ["R-tree", "Interval tree"]) {
    browserTest(`the ${tree} answers windows while inserts split its nodes`, "trees", async (visit) => {
        await visit.click(tree);
        const at = await visit.place(0.4, 0.5);
        await visit.point(at);
        await assertWindowIsAnswered(visit);
        const items = await visit.figure("items");
        const found = await visit.figure("found");
        await visit.drag(at, at);
        await visit.press("Enter");
        assert.equal(await visit.figure("items"), items + 2);
        assert.equal(await visit.figure("found"), found + 2);

        const leaves = await visit.figure("leaves");
        await visit.click("Insert until");
        assert.equal(await visit.figure("leaves"), leaves + 1);
        // The interval tree deals a full leaf out among its neighbours too.
        const parts = (await visit.boxes("strokeRect", "split")).length;
        assert.ok(tree === "R-tree" ? parts === 2 : parts >= 2);
        assert.match(await visit.text(), /split a leaf/);
        await visit.press("ArrowRight", 10);
        await assertWindowIsAnswered(visit);
        await visit.screenshot(tree.toLowerCase().replace(" ", "-"));

        await visit.section.locator("#split").focus();
        for (let i = 0; i < 100; i++) await visit.page.keyboard.press("Space");
        await visit.drawn();
        assert.equal(await visit.figure("items"), 600);
        assert.match(await visit.text(), /no room for more/);
        await assertWindowIsAnswered(visit);
        await visit.click("Start again");
        assert.equal(await visit.figure("items"), items);
    });
}

browserTest("the window stays where it was put when the mouse goes to a button", "trees", async (visit) => {
    const at = await visit.place(0.3, 0.4);
    await visit.point(at);
    await visit.page.waitForTimeout(200);
    // The events of one unbroken move, which a busy machine could not be trusted to make.
    await visit.canvas.evaluate((canvas, y) => {
        const { left, top, width } = canvas.getBoundingClientRect();
        const move = (share: number): PointerEventInit => ({
            clientX: left + share * width,
            clientY: top + y,
            isPrimary: true,
            pointerType: "mouse",
        });
        const events = [0.5, 0.7, 0.9, 0.99].map((share) => new PointerEvent("pointermove", move(share)));
        events.push(new PointerEvent("pointerleave", move(1.1)));
        for (const event of events) canvas.dispatchEvent(event);
    }, at.y);
    await visit.click("Insert until");
    assertNear(centerOf(await visit.queryBox()), at);
    const window = await visit.queryBox();
    assert.ok((await visit.boxes("strokeRect", "split")).some((leaf) => overlaps(leaf, window)));
});
