const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** How long a job gets to clean up. It may be waiting for input that never comes. */
const GRACE_MS = 3000;

function endBySignal(name: (typeof SIGNALS)[number]): never {
  // A shell stops its script only if the child was killed by the signal, so the last exit handler sends it again.
  // Not on Windows, where sending SIGHUP throws, and sending the others would turn the status into 1.
  if (process.platform !== 'win32') {
    process.once('exit', () => process.removeAllListeners(name).kill(process.pid, name));
  }
  process.exit(128 + process.getBuiltinModule('node:os').constants.signals[name]);
}

/** Runs a job that Ctrl-C and the like abort. The process then ends as soon as the job has cleaned up. */
export async function interruptibly<Value>(job: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
  const controller = new AbortController();
  let received: (typeof SIGNALS)[number] | undefined;
  for (const name of SIGNALS) {
    // A second signal does not cut the clean-up short: npm and npx pass on the one that the terminal also sent.
    process.on(name, () => {
      received ??= name;
      controller.abort();
      setTimeout(endBySignal, GRACE_MS, received);
    });
  }
  try {
    return await job(controller.signal);
  } finally {
    if (received) endBySignal(received);
  }
}
