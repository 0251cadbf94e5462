import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { race } from '../../dist/bench/race.js';
import { python, scriptPath } from './python.mjs';

// On some processors NumPy's AVX2 code beats its AVX-512 code several times over.
const DISPATCHES = ['', 'X86_V4 AVX512_ICL AVX512_SPR'];

/** A peer under each of NumPy's CPU dispatches. */
export const withNumPy = (name) => DISPATCHES.map((off) => ({ name, off }));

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

/**
 * Races JS contenders in turn with Python peers, which are given as `{ name: variants }`. A peer's timing is that of its
 * fastest variant.
 */
export async function raceWithPeers(contenders, peers, paths) {
  const lanes = await Promise.all(
    Object.entries(peers).flatMap(([peer, variants]) =>
      variants.map(async (variant, i) => ({ peer, key: `${peer} ${i}`, ...(await start(variant, paths)) })),
    ),
  );
  try {
    const timings = await race({ ...contenders, ...Object.fromEntries(lanes.map(({ key, call }) => [key, call])) });
    const best = Object.fromEntries(Object.keys(contenders).map((name) => [name, timings[name]]));
    for (const { peer, key } of lanes) {
      const { ms, result } = timings[key];
      if (ms < (best[peer]?.ms ?? Infinity)) best[peer] = { ms, result: result.result };
    }
    return best;
  } finally {
    for (const { stop } of lanes) stop();
  }
}
