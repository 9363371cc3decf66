// Joins the C code of one view to its canvas and its panel: glue/page.h one way, glue/views.h the other.

import type { Painter } from "./painter.js";
import type { Panel } from "./panel.js";
import { instantiate, type Reactor, textAt } from "./wasm.js";

/** A module has only the functions of its own views. */
export interface Library extends Reactor {
    physics_draw(width: number, height: number, x: number, y: number): void;
    physics_press(x: number, y: number): number;
    physics_toss(): number;
    physics_drag(x: number, y: number, across: number, down: number): void;
    physics_release(): void;
    physics_restart(): void;
    particles_draw(width: number, height: number, x: number, y: number): void;
    bodies_draw(width: number, height: number, x: number, y: number): void;
    mesh_draw(width: number, height: number, x: number, y: number): void;
    mesh_turn(across: number, down: number): void;
    mesh_reserve_file(triangleCount: number): number;
    mesh_take_file(): void;
    points_draw(width: number, height: number, x: number, y: number): void;
    trees_draw(width: number, height: number, x: number, y: number): void;
    trees_insert(): void;
    trees_insert_until_split(): void;
    trees_restart(): void;
    plan_draw(width: number, height: number): void;
    plan_press(x: number, y: number): void;
    plan_drag(x: number, y: number): void;
    plan_walk(forward: number, turn: number): void;
}

export async function startLibrary(
    module: WebAssembly.Module,
    painter: Painter,
    panel: Panel,
): Promise<Library> {
    // Names are string literals in C, so an address always holds the same one.
    const names = new Map<number, string>();
    function nameAt(address: number): string {
        const name = names.get(address) ?? textAt(exports.memory, address);
        names.set(address, name);
        return name;
    }

    const page: WebAssembly.ModuleImports = {
        setting: (name: number) => panel.setting(nameAt(name)),
        set: (name: number, value: number) => panel.set(nameAt(name), value),
        slider_range: (name: number, min: number, max: number) => panel.setRange(nameAt(name), min, max),
        figure: (name: number, value: number) => panel.setFigure(nameAt(name), value),
        fail(message: number): never {
            throw new Error(textAt(exports.memory, message));
        },
        milliseconds: () => performance.now(),
        density: () => devicePixelRatio,
        color: (name: number) => painter.pixel(nameAt(name)),
        pen: (color: number, opacity: number, width: number) => painter.pen(nameAt(color), opacity, width),
        box: painter.box.bind(painter),
        circle: painter.circle.bind(painter),
        line: painter.line.bind(painter),
        label: painter.label.bind(painter),
        polygon: (corners: number, count: number, isFilled: number) =>
            painter.polygon(new Float64Array(exports.memory.buffer, corners, 2 * count), isFilled),
        picture(pixels: number, width: number, height: number): void {
            const bytes = new Uint8ClampedArray(exports.memory.buffer, pixels, 4 * width * height);
            painter.picture(new ImageData(bytes, width, height));
        },
    };
    const { exports } = await instantiate<Library>(module, { page });
    return exports;
}
