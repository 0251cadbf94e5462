import type { BareMetricName } from '../metrics/registry.js';

/** A metric's name in a report. A parameter follows an @, as in `ndcg@10`, and one class stands in brackets. */
export type MetricName = BareMetricName | 'default' | `${BareMetricName}@${string}` | `${BareMetricName}[${string}]`;

/** A literal must be a metric's name. Text that is only known when the program runs is checked then. */
type Checked<Name extends string> =
  Record<never, never> extends Record<Name, 1> ? Name : Name extends MetricName ? Name : MetricName;

/** Options whose metric names the compiler checks and the editor completes. */
export type WithMetrics<Options, Name extends string> = Omit<Options, 'metrics'> & {
  /** Names such as `rocAuc` and `ndcg@10`; `default` stands for the task's defaults. */
  metrics?: readonly (MetricName | Checked<Name>)[];
};
