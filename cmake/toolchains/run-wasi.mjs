// Runs a WASI program under Node.js 20: node --no-turbo-fast-api-calls run-wasi.mjs PROGRAM [ARGUMENT]...
// It sees the working folder, and this checkout under its absolute path.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { argv, env, exit } from 'node:process';
import { WASI } from 'node:wasi';

const checkout = resolve(argv[1], '../../..');
const preopens = { '.': '.', [checkout]: checkout };
const wasi = new WASI({ version: 'preview1', args: argv.slice(2), env, preopens });
const { instance } = await WebAssembly.instantiate(readFileSync(argv[2]), wasi.getImportObject());
exit(wasi.start(instance));
