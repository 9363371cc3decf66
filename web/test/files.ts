// Models that the user drops or chooses, good and bad.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import type { Visit } from "./visit.js";

// Far from the origin, where float could not tell its corners apart.
const CUBE = `${[0, 1, 2, 3, 4, 5, 6, 7].map((i) => `v ${1e9 + (i & 1)} ${(i >> 1) & 1} ${i >> 2}`).join("\n")}
f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n`;

const TEXT_STL = `solid one\nfacet normal 0 0 1\nouter loop
vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n`;

function binaryStl(triangleCount: number): Buffer {
    const bytes = Buffer.alloc(84 + 50 * triangleCount);
    bytes.writeUInt32LE(triangleCount, 80);
    for (let i = 0; i < triangleCount; i++)
        for (const [at, value] of [0, 0, i, 1, 0, i, 0, 1, i].entries())
            bytes.writeFloatLE(value, 84 + 50 * i + 12 + 4 * at);
    return bytes;
}

async function answerAbout(visit: Visit, name: string): Promise<string> {
    const message = visit.page.locator("#file-message", { hasText: name, hasNotText: "Reading" });
    const text = await message.innerText();
    await visit.drawn();
    const top = (await message.boundingBox())?.y ?? NaN;
    assert.ok(top >= 0 && top < (visit.page.viewportSize()?.height ?? 0), "the message is in sight");
    return text;
}

async function choose(visit: Visit, name: string, content: string | Buffer): Promise<string> {
    await visit.page
        .locator("[type=file]")
        .setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
    return answerAbout(visit, name);
}

/** The file holds `text`, and then `filler` so many times. */
async function drop(visit: Visit, name: string, text: string, filler = "", times = 0): Promise<string> {
    const dataTransfer = await visit.page.evaluateHandle(
        (file) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([file.text, file.filler.repeat(file.times)], file.name));
            return transfer;
        },
        { name, text, filler, times },
    );
    await visit.page.dispatchEvent("h1", "drop", { dataTransfer });
    return answerAbout(visit, name);
}

browserTest(
    "an OBJ that is dropped on any view, or an STL that is chosen, is shown",
    "points",
    async (visit) => {
        assert.equal(await drop(visit, "cube.obj", CUBE), "Read cube.obj.");
        assert.equal(await visit.figure("triangles"), 12);
        assert.equal(await visit.figure("kept"), 12);
        await visit.point(await visit.place(0.5, 0.5));
        assert.match(await visit.text(), /On its\s+front/);
        await visit.screenshot("file");

        await choose(visit, "text.stl", TEXT_STL);
        assert.equal(await visit.figure("triangles"), 1);
        await choose(visit, "BINARY.STL", binaryStl(3));
        assert.equal(await visit.figure("triangles"), 3);
        await choose(visit, "speck.obj", "v 1 1 1\nf 1 1 1\nf 1 1 1\n");
        assert.equal(await visit.figure("triangles"), 2);
    },
);

browserTest("a bad file gets a message, and the model stays", "mesh", async (visit) => {
    const triangles = await visit.figure("triangles");
    await visit.page.locator("footer").scrollIntoViewIfNeeded();
    const cases: [string, string | Buffer, RegExp][] = [
        ["empty.obj", "", /it is empty/],
        ["photo.png", "PNG", /must end in \.obj or \.stl/],
        ["index.obj", "v 0 0 0\nf 1 2 9\n", /^Cannot show index.obj: line 2: .*vertex/],
        ["word.obj", "v 0 <b>x</b> 0\n", /line 1: .*<b>x<\/b>/],
        ["<img src=x>.obj", "v 0 0 0\n", /<img src=x>\.obj: there are no triangles/],
        ["huge.obj", "v 1e300 0 0\n", /1e18/],
        ["short.stl", binaryStl(3).subarray(0, 200), /counts 3 triangles/],
        ["noise.obj", Buffer.from([0xff, 0, 1, 2, 0x80]), /^Cannot show/],
    ];
    for (const [name, content, reason] of cases) assert.match(await choose(visit, name, content), reason);
    assert.match(await drop(visit, "large.obj", " ", " ".repeat(100), 500000), /larger than 50 MB/);
    assert.match(await drop(visit, "many.obj", CUBE, "f 1 2 3\n", 499989), /500001 triangles/);
    assert.equal(await visit.page.locator("#file-message.error").count(), 1);
    assert.equal(await visit.figure("triangles"), triangles);
    await visit.screenshot("bad-file");
    await visit.click("Sphere");
    assert.equal(await visit.page.locator("#file-message").innerText(), "");
    assert.equal(await choose(visit, "good.obj", CUBE), "Read good.obj.");
});

browserTest("an STL stands with z up, and is seen even if it faces away", "mesh", async (visit) => {
    const spire = TEXT_STL.replace(
        /vertex[\s\S]*endloop/,
        "vertex 1 0 0\nvertex -1 0 0\nvertex 0 0 8\nendloop",
    );
    await choose(visit, "spire.stl", spire);
    for (const down of [0.3, 0.8]) {
        await visit.point(await visit.place(0.5, down));
        assert.match(await visit.text(), /On its\s+back/);
    }
    await visit.point(await visit.place(0.55, 0.3));
    assert.ok(Number.isNaN(await visit.figure("picked")), "its tip is at the top");
});
