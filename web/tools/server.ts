// Serves the files of one flat folder to this computer alone.

import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
};

// With these, browsers give the page a finer clock.
const ISOLATION = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
};

async function answer(folder: string, url: string, response: ServerResponse): Promise<void> {
    const name = url.slice(1).split("?")[0] || "index.html";
    if (!(await readdir(folder)).includes(name)) {
        response.writeHead(404).end("Not found\n");
        return;
    }
    const body = await readFile(join(folder, name));
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-cache", ...ISOLATION }).end(body);
}

/** Port 0 takes a free one. */
export async function serve(folder: string, port: number): Promise<{ server: Server; url: string }> {
    const server = createServer((request, response) => {
        answer(folder, request.url ?? "/", response).catch(() =>
            response.writeHead(500).end("Cannot read it\n"),
        );
    });
    await once(server.listen(port, "127.0.0.1"), "listening");
    return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
