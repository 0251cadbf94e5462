// The most that threads can give: workers that each hold a share of the rows already, and never combine their results.
import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { rocAuc } from 'ranksum';

export function startOwners({ labels, scores }, threads) {
  const share = Math.ceil(labels.length / threads);
  const workers = Array.from({ length: threads }, (_, index) => {
    const own = [labels, scores].map((column) => column.slice(index * share, (index + 1) * share));
    return new Worker(new URL(import.meta.url), { workerData: own, transferList: own.map(({ buffer }) => buffer) });
  });
  const ask = (worker) => {
    worker.postMessage(null);
    return once(worker, 'message');
  };
  return {
    run: () => Promise.all(workers.map(ask)),
    stop: () => Promise.all(workers.map((worker) => worker.terminate())),
  };
}

if (!isMainThread) parentPort.on('message', () => parentPort.postMessage(rocAuc(...workerData)));
