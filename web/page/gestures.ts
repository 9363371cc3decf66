// Turns the mouse, touch and the keyboard on a canvas into one pointer and a few gestures.

export interface Point {
    x: number;
    y: number;
}

export interface Gestures {
    press?(at: Point): void;
    drag?(to: Point, by: Point): void;
    release?(): void;
    /** A click, a tap, Enter or Space. */
    tap?(): void;
    /** The arrow keys, as a step of -1, 0 or 1. Without this, or with Shift, they move the pointer. */
    arrow?(step: Point): void;
    /** The wheel, or + and -. */
    zoom?(steps: number): void;
}

const ARROWS: Record<string, Point> = {
    ArrowLeft: { x: -1, y: 0 },
    ArrowRight: { x: 1, y: 0 },
    ArrowUp: { x: 0, y: -1 },
    ArrowDown: { x: 0, y: 1 },
};
const ZOOM_KEYS: Record<string, number> = { "+": 1, "=": 1, "-": -1 };
const KEY_STEP = 0.02; // Of the canvas.
const TAP_SLACK_PIXELS = 8;
const REST_MILLISECONDS = 150;
const RIM = 0.15; // Of the canvas.

const withinCanvas = (share: number): number => Math.min(Math.max(share, 0), 1);

/** Keeps `pointer` up to date, in shares of the canvas, and calls `changed` after each event. */
export function watchGestures(
    canvas: HTMLCanvasElement,
    pointer: Point,
    gestures: Gestures,
    changed: () => void,
): void {
    let held: { last: Point; travel: number } | undefined;

    let rested = { ...pointer };
    let movedAt = -Infinity;

    function noteRest(event: PointerEvent): void {
        if (event.timeStamp - movedAt >= REST_MILLISECONDS) rested = { ...pointer };
        movedAt = event.timeStamp;
    }

    function follow(event: PointerEvent): Point {
        noteRest(event);
        const at = { x: event.offsetX, y: event.offsetY };
        pointer.x = withinCanvas(at.x / canvas.clientWidth);
        pointer.y = withinCanvas(at.y / canvas.clientHeight);
        changed();
        return at;
    }

    function actOnKey({ key, shiftKey }: KeyboardEvent): boolean {
        const step = ARROWS[key];
        const zoomSteps = ZOOM_KEYS[key];
        if (step && gestures.arrow && !shiftKey) gestures.arrow(step);
        else if (step) {
            pointer.x = withinCanvas(pointer.x + step.x * KEY_STEP);
            pointer.y = withinCanvas(pointer.y + step.y * KEY_STEP);
        } else if (zoomSteps && gestures.zoom) gestures.zoom(zoomSteps);
        else if ((key === "Enter" || key === " ") && gestures.tap) gestures.tap();
        else return false;
        return true;
    }

    canvas.addEventListener("pointerdown", (event) => {
        if (!event.isPrimary || event.button !== 0) return;
        canvas.setPointerCapture(event.pointerId);
        held = { last: follow(event), travel: 0 };
        rested = { ...pointer };
        gestures.press?.(held.last);
    });
    canvas.addEventListener("pointermove", (event) => {
        if (!event.isPrimary) return;
        const at = follow(event);
        if (!held) return;
        const by = { x: at.x - held.last.x, y: at.y - held.last.y };
        held = { last: at, travel: held.travel + Math.hypot(by.x, by.y) };
        gestures.drag?.(at, by);
    });
    canvas.addEventListener("pointerup", (event) => {
        if (!event.isPrimary) return;
        if (held && held.travel < TAP_SLACK_PIXELS) gestures.tap?.();
        held = undefined;
        gestures.release?.();
        changed();
    });
    canvas.addEventListener("pointercancel", () => {
        held = undefined;
        gestures.release?.();
    });
    // On its way to a button, a mouse would take the pointer along to the edge. So that goes back to its last rest.
    canvas.addEventListener("pointerleave", (event) => {
        noteRest(event);
        if (
            event.pointerType !== "mouse" ||
            Math.min(pointer.x, pointer.y, 1 - pointer.x, 1 - pointer.y) > RIM
        )
            return;
        Object.assign(pointer, rested);
        changed();
    });
    canvas.addEventListener("keydown", (event) => {
        if (event.altKey || event.ctrlKey || event.metaKey || !actOnKey(event)) return;
        event.preventDefault();
        changed();
    });
    canvas.addEventListener("wheel", (event) => {
        if (!gestures.zoom || event.ctrlKey) return;
        event.preventDefault();
        gestures.zoom(-Math.sign(event.deltaY));
        changed();
    });
}
