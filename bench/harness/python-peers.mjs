import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { race } from '../../dist/bench/race.js';
import { python, scriptPath } from './python.mjs';

// On some processors NumPy's AVX2 code beats its AVX-512 code several times over.
const DISPATCHES = ['', 'X86_V4 AVX512_ICL AVX512_SPR'];

/** Each way to write one thing with NumPy, under each of its CPU dispatches. */
export const withNumPy = (...names) => names.flatMap((name) => DISPATCHES.map((off) => ({ name, off })));

/** A peer of bench/python/peers.py in a process of its own. It times its own calls, so the pipe costs it nothing. */
async function start({ name, off = '' }, paths) {
  const child = spawn(python(), [scriptPath('peers.py'), name, ...paths], {
    env: { ...process.env, NPY_DISABLE_CPU_FEATURES: off },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const nextLine = async () => {
    const { done, value } = await lines.next();
    if (done) throw new Error(`The peer ${name} stopped`);
    return value;
  };
  await nextLine();
  const call = async () => {
    child.stdin.write('\n');
    const { ms, result } = JSON.parse(await nextLine());
    return { overriddenDuration: ms, result };
  };
  return { call, stop: () => child.stdin.end() };
}

/** Races JS contenders in turn with a Python peer's variants. The fastest variant is the timings' `peer`. */
export async function raceWithPeer(contenders, variants, paths) {
  const peers = await Promise.all(variants.map((variant) => start(variant, paths)));
  try {
    const timings = await race({ ...contenders, ...peers.map(({ call }) => call) });
    const [fastest] = peers.map((_, index) => timings[index]).sort((a, b) => a.ms - b.ms);
    const own = Object.keys(contenders).map((name) => [name, timings[name]]);
    return { ...Object.fromEntries(own), peer: { ms: fastest.ms, result: fastest.result.result } };
  } finally {
    for (const { stop } of peers) stop();
  }
}
