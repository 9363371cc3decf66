// What a user does in the view that is showing, and what they can read there.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { type Box, boxOf, findMarks, type Mark } from "./marks.js";

/** In pixels from the top left of the canvas. */
export interface Place {
    x: number;
    y: number;
}

export class Visit {
    readonly section: Locator;
    readonly canvas: Locator;

    /** `errors` collects those that the page throws. */
    constructor(
        readonly page: Page,
        private readonly pictureFolder: string,
        readonly errors: string[],
    ) {
        this.section = page.locator("section:not([hidden])");
        this.canvas = this.section.locator("canvas");
    }

    /** Waits until what was done so far has been drawn. */
    async drawn(): Promise<void> {
        await this.page.evaluate(
            () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
        );
    }

    /** NaN for a dash. */
    async figure(name: string): Promise<number> {
        const text = await this.section.locator(`[data-shows="${name}"]`).textContent();
        assert.ok(text, `${name} is not shown`);
        return Number(text.replaceAll(",", ""));
    }

    async text(): Promise<string> {
        return this.section.innerText();
    }

    async marks(call: string, color: string): Promise<Mark[]> {
        return JSON.parse(await this.page.evaluate(findMarks, { call, color }));
    }

    async boxes(call: "fillRect" | "strokeRect", color: string): Promise<Box[]> {
        return (await this.marks(call, color)).map(boxOf);
    }

    /** The last outline in the colour of queries. */
    async queryBox(): Promise<Box> {
        const box = (await this.boxes("strokeRect", "query")).at(-1);
        assert.ok(box);
        return box;
    }

    /** Red, green and blue. */
    async pixel(at: Place): Promise<number[]> {
        return this.canvas.evaluate((canvas: HTMLCanvasElement, { x, y }) => {
            const image = canvas
                .getContext("2d")
                ?.getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1);
            return [...(image?.data.slice(0, 3) ?? [])];
        }, at);
    }

    async place(across: number, down: number): Promise<Place> {
        const { width, height } = await this.bounds();
        return { x: Math.round(across * width), y: Math.round(down * height) };
    }

    async click(label: string): Promise<void> {
        await this.section.locator("label, button").filter({ hasText: label }).first().click();
        await this.drawn();
    }

    async open(tab: string): Promise<void> {
        await this.page.getByRole("link", { name: tab }).click();
        await this.page.locator("[aria-current]", { hasText: tab }).waitFor();
        await this.section.waitFor();
        await this.drawn();
    }

    async slide(name: string, position: number): Promise<void> {
        await this.section.locator(`[name="${name}"]`).fill(String(position));
        await this.drawn();
    }

    async press(key: string, times = 1): Promise<void> {
        await this.canvas.focus();
        for (let i = 0; i < times; i++) await this.page.keyboard.press(key);
        await this.drawn();
    }

    async point(at: Place): Promise<void> {
        const { x, y } = await this.onPage(at);
        await this.page.mouse.move(x, y);
        await this.drawn();
    }

    async drag(from: Place, to: Place): Promise<void> {
        await this.point(from);
        await this.page.mouse.down();
        await this.point(to);
        await this.page.mouse.up();
        await this.drawn();
    }

    /** One finger along the path; a tap if that is one place. */
    async touch(...path: Place[]): Promise<void> {
        const session = await this.page.context().newCDPSession(this.page);
        for (const [i, at] of path.entries()) {
            const touchPoints = [await this.onPage(at)];
            await session.send("Input.dispatchTouchEvent", {
                type: i ? "touchMove" : "touchStart",
                touchPoints,
            });
        }
        await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
        await this.drawn();
    }

    async screenshot(name: string): Promise<void> {
        await this.page.screenshot({ path: join(this.pictureFolder, `${name}.png`), fullPage: true });
    }

    private async bounds(): Promise<Place & { width: number; height: number }> {
        const bounds = await this.canvas.boundingBox();
        assert.ok(bounds);
        return bounds;
    }

    private async onPage(at: Place): Promise<Place> {
        await this.canvas.evaluate((canvas) => canvas.scrollIntoView({ block: "nearest" }));
        const { x, y } = await this.bounds();
        return { x: x + at.x, y: y + at.y };
    }
}

export function assertNear(actual: Place, expected: Place): void {
    const distance = Math.hypot(actual.x - expected.x, actual.y - expected.y);
    assert.ok(distance < 1.5, `${JSON.stringify(actual)} is not at ${JSON.stringify(expected)}`);
}
