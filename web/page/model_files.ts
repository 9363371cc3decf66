// Shows the OBJ or STL file that the user chooses, or drops anywhere on the page.

import { find, findAll } from "./elements.js";
import { reasonOf } from "./errors.js";
import type { Reading } from "./read_model.js";
import type { Stage } from "./stage.js";

const MAX_MEGABYTES = 50;

function readInWorker(worker: Worker, file: File): Promise<Float32Array> {
    return new Promise((resolve, reject) => {
        worker.addEventListener("message", ({ data }: MessageEvent<Reading>) =>
            "corners" in data ? resolve(data.corners) : reject(new Error(data.reason)),
        );
        worker.addEventListener("error", () => reject(new Error("the reader could not be loaded")));
        worker.postMessage(file);
    });
}

function checkFile(file: File): void {
    if (!/\.(obj|stl)$/i.test(file.name)) throw new Error("its name must end in .obj or .stl");
    if (file.size === 0) throw new Error("it is empty");
    if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
}

export function acceptModelFiles({ library, panel, redraw }: Stage): void {
    const chooser = find(panel.root, "[type=file]", HTMLInputElement);
    const choice = find(panel.root, "#own-model", HTMLInputElement);
    const message = find(panel.root, "#file-message", HTMLElement);
    let worker: Worker | undefined;

    function say(text: string, isError = false): void {
        message.textContent = text;
        message.classList.toggle("error", isError);
        if (text) message.scrollIntoView({ block: "nearest" });
    }

    function show(corners: Float32Array): void {
        const address = library.mesh_reserve_file(corners.length / 9);
        new Float32Array(library.memory.buffer, address).set(corners);
        library.mesh_take_file();
        choice.disabled = false;
        choice.checked = true;
        redraw();
    }

    async function open(files: File[]): Promise<void> {
        const [file] = files;
        if (!file) return;
        location.hash = "mesh";
        worker?.terminate(); // The last file wins, and the one before never answers.
        if (files.length > 1) return say(`Drop one file at a time, not ${files.length}.`, true);
        try {
            checkFile(file);
            say(`Reading ${file.name}…`);
            worker = new Worker(new URL("read_model.js", import.meta.url), { type: "module" });
            show(await readInWorker(worker, file));
            say(`Read ${file.name}.`);
        } catch (error) {
            say(`Cannot show ${file.name}: ${reasonOf(error)}.`, true);
        }
        worker?.terminate();
    }

    for (const model of findAll(panel.root, '[name="model"]', HTMLInputElement))
        model.addEventListener("change", () => say(""));
    chooser.addEventListener("change", () => {
        void open([...(chooser.files ?? [])]);
        chooser.value = ""; // So that the same file can be chosen again.
    });
    document.addEventListener("dragover", (event) => event.preventDefault());
    document.addEventListener("drop", (event) => {
        event.preventDefault();
        void open([...(event.dataTransfer?.files ?? [])]);
    });
}
