import { Evaluator } from '../../dist/index.js';

export function evaluatorOf(options, ...batches) {
  const evaluator = new Evaluator(options);
  for (const batch of batches) evaluator.update(batch);
  return evaluator;
}

/** Merges two evaluators at random until one is left, storing and restoring some on the way. */
export function mergedAtRandom(options, shards, random) {
  const pending = shards.map((shard) => evaluatorOf(options, shard));
  const draw = () => pending.splice(random.below(pending.length), 1)[0];
  while (pending.length > 1) {
    const receiver = draw();
    receiver.merge(draw());
    pending.push(random.below(2) ? receiver : Evaluator.deserialize(receiver.serialize()));
  }
  return pending[0];
}
