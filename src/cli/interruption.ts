import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** How long a job gets to clean up. It may be waiting for input that never comes. */
const GRACE_MS = 3000;

function dieOf(name: (typeof SIGNALS)[number]): never {
  // A shell leaves its loop or script only if the child died of the signal itself, so the last exit handler sends it again.
  // Windows has no such death: there, sending SIGHUP throws, and sending the others would replace the status with 1.
  if (process.platform !== 'win32') {
    process.once('exit', () => process.removeAllListeners(name).kill(process.pid, name));
  }
  process.exit(128 + constants.signals[name]);
}

/** Runs a job that Ctrl-C and the like abort. The process then ends as soon as the job has cleaned up. */
export async function interruptibly(job: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  let received: (typeof SIGNALS)[number] | undefined;
  for (const name of SIGNALS) {
    // A second signal does not cut the clean-up short: npm and npx pass on the one that the terminal also sent.
    process.on(name, () => {
      received ??= name;
      controller.abort();
      setTimeout(dieOf, GRACE_MS, received);
    });
  }
  try {
    await job(controller.signal);
  } finally {
    if (received) dieOf(received);
  }
}
