// What the gestures and buttons of each view do.

import { find } from "./elements.js";
import { acceptModelFiles } from "./model_files.js";
import type { Stage, View } from "./stage.js";

const TURN_KEY_PIXELS = 15;
const ZOOM_STEPS = 5;
const STRIDE = 0.4; // In units of the plan.
const TURN_RADIANS = 0.12;

/** It starts switched on, unless the user prefers a page that keeps still. */
function motionSwitch({ panel }: Stage, name: string): HTMLInputElement {
    const motion = panel.input(name);
    motion.checked = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    return motion;
}

function physics(stage: Stage): View {
    const { library, panel } = stage;
    const playing = motionSwitch(stage, "is_playing");
    function playIf(hasMetBody: number): void {
        if (hasMetBody) playing.checked = true;
    }
    panel.input("step").addEventListener("input", () => {
        playing.checked = false;
    });
    find(panel.root, "button", HTMLButtonElement).addEventListener("click", library.physics_restart);
    return {
        draw: library.physics_draw,
        isMoving: () => playing.checked,
        press: (at) => playIf(library.physics_press(at.x, at.y)),
        drag: (to, by) => library.physics_drag(to.x, to.y, by.x, by.y),
        release: library.physics_release,
        tap: () => playIf(library.physics_toss()),
        firstPointer: { x: 0.5, y: 0.55 },
    };
}

function particles(stage: Stage): View {
    const motion = motionSwitch(stage, "is_moving");
    return {
        draw: stage.library.particles_draw,
        isMoving: () => motion.checked,
        firstPointer: { x: 0.5, y: 0.15 },
    };
}

function bodies(stage: Stage): View {
    const { library } = stage;
    const motion = motionSwitch(stage, "is_moving");
    return { draw: library.bodies_draw, isMoving: () => motion.checked, firstPointer: { x: 0.7, y: 0.4 } };
}

function mesh(stage: Stage): View {
    const { library, panel } = stage;
    acceptModelFiles(stage);
    return {
        draw: library.mesh_draw,
        drag: (_to, by) => library.mesh_turn(by.x, by.y),
        arrow: (step) => library.mesh_turn(step.x * TURN_KEY_PIXELS, step.y * TURN_KEY_PIXELS),
        zoom: (steps) => panel.input("size").stepUp(steps * ZOOM_STEPS),
        firstPointer: { x: 0.48, y: 0.4 },
    };
}

function points({ library }: Stage): View {
    return { draw: library.points_draw };
}

function trees({ library, panel }: Stage): View {
    find(panel.root, "#split", HTMLButtonElement).addEventListener("click", library.trees_insert_until_split);
    find(panel.root, "#restart", HTMLButtonElement).addEventListener("click", library.trees_restart);
    return { draw: library.trees_draw, tap: library.trees_insert, firstPointer: { x: 0.56, y: 0.3 } };
}

function plan({ library }: Stage): View {
    return {
        draw: library.plan_draw,
        press: (at) => library.plan_press(at.x, at.y),
        drag: (to) => library.plan_drag(to.x, to.y),
        arrow: (step) => library.plan_walk(-step.y * STRIDE, step.x * TURN_RADIANS),
    };
}

/** By the file that holds their C code, and then by the name in the address. */
export const MODULES: Record<string, Record<string, (stage: Stage) => View>> = {
    "physics.wasm": { physics, plan },
    "playground.wasm": { bodies, particles, mesh, points, trees },
};
