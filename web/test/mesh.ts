// The view of a mesh.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";

browserTest("it turns by mouse and by keys, and shows its BVH level by level", "mesh", async (visit) => {
    await visit.screenshot("mesh");
    const [from, to] = [await visit.place(0.3, 0.3), await visit.place(0.45, 0.3)];
    const first = await visit.figure("kept");
    await visit.drag(from, to);
    assert.notEqual(await visit.figure("kept"), first);
    await visit.drag(to, from);
    assert.equal(await visit.figure("kept"), first);
    await visit.press("ArrowUp", 4);
    assert.notEqual(await visit.figure("kept"), first);

    await visit.slide("level", 0);
    assert.equal(await visit.figure("boxes"), 1);
    await visit.section.locator('[name="level"]').press("End");
    await visit.drawn();
    assert.ok((await visit.figure("boxes")) >= (await visit.figure("triangles")) / 8);
});

browserTest(
    "rays pick the side that is drawn, and a sphere's detail follows its size",
    "mesh",
    async (visit) => {
        await visit.click("Sphere");
        await visit.click("Show that level");
        const middle = await visit.place(0.5, 0.5);
        const beside = await visit.place(0.55, 0.55);
        await visit.point(middle);
        const triangles = await visit.figure("triangles");
        const fronts = await visit.figure("kept");
        // The eye is 3.6 radii from the centre.
        assert.ok(Math.abs((await visit.figure("distance")) - 2.6) < 0.02);
        assert.match(await visit.text(), /On its\s+front/);
        const frontColor = await visit.pixel(beside);

        await visit.click("Back");
        assert.equal(await visit.figure("kept"), triangles - fronts);
        assert.ok(fronts < triangles / 2);
        assert.ok(Math.abs((await visit.figure("distance")) - 4.6) < 0.02);
        assert.match(await visit.text(), /On its\s+back/);
        assert.notDeepEqual(await visit.pixel(beside), frontColor);
        await visit.screenshot("sphere-backs");
        await visit.click("Both");
        assert.equal(await visit.figure("kept"), triangles);
        assert.deepEqual(await visit.pixel(beside), frontColor);

        await visit.press("Shift+ArrowLeft", 20);
        assert.equal(await visit.figure("picked"), NaN);

        await visit.press("-", 14);
        const fewer = await visit.figure("triangles");
        await visit.slide("size", 3);
        assert.ok(fewer < triangles && (await visit.figure("triangles")) < fewer);
        await visit.point(middle);
        await visit.page.mouse.wheel(0, -100);
        await visit.section.getByText("8%", { exact: true }).waitFor();
    },
);
