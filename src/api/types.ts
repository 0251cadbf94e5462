// The types that check a job's metric names, and give its result the metrics, verdict, targets and models that were asked for.
import type { BareMetricName } from '../metrics/registry.js';
import type { PlanOptions, PlanTarget } from '../options/types.js';
import type { Comparison, GateResult, Report } from '../results.js';

/** A metric's name in a report. A parameter follows an @, as in `ndcg@10`, and one class stands in brackets. */
export type MetricName = BareMetricName | 'default' | `${BareMetricName}@${string}` | `${BareMetricName}[${string}]`;

/**
 * A literal must be a metric's name. Text that is only known when the program runs is checked then.
 * `default` is what the editor sees before a name is typed, so it stands for them all.
 */
type Checked<Name extends string> =
  Record<never, never> extends Record<Name, 1> ? Name : Name extends Exclude<MetricName, 'default'> ? Name : MetricName;

/** Options whose metrics and gates the compiler reads, and whose metric names the editor completes. */
export type Asking<Options, Name extends string, Gate extends string = string> = Omit<
  Options,
  'metrics' | 'require' | 'requireEach'
> & {
  /** Names such as `rocAuc` and `ndcg@10`; `default` stands for the task's defaults. */
  metrics?: readonly Checked<Name>[];
  /** Gates such as `rocAuc>=0.7`, `rocAuc.low>0` or `candidate.pcoc<=1.05`. */
  require?: readonly Gate[];
  /** Gates that every slice of at least `minRows` rows must pass. */
  requireEach?: readonly Gate[];
};

/** Any other name. Unlike `string`, it does not swallow the literals in a union with it. */
type AnyName = string & {};

/** The defaults depend on the rows, so they may be any names. */
type MetricKey<Name> = Name extends 'default' ? AnyName : string extends Name ? AnyName : Name & string;

/** The metric in a gate, which a report has too: `pcoc` in `candidate.pcoc.high <= 1.05`. */
type GateKey<Gate> = Gate extends `${'baseline' | 'candidate' | 'difference'}.${infer Rest}`
  ? GateKey<Rest>
  : Gate extends `${infer Left}<${string}` | `${infer Left}>${string}`
    ? GateKey<Left>
    : Gate extends `${infer Left}${' ' | '.low' | '.high'}`
      ? GateKey<Left>
      : Gate extends MetricName
        ? Gate
        : Gate extends 'rows' | 'droppedShare'
          ? never
          : AnyName;

/** A list of gates that is only known when the program runs may be empty, and then there is no verdict. */
type VerdictFor<Gate> = [Gate] extends [never]
  ? unknown
  : string extends Gate
    ? unknown
    : { passed: boolean; gates: GateResult[] };

/** The report of these metrics and gates. */
export type ReportFor<Name, Gate = never> = Report<MetricKey<Name> | GateKey<Gate>> & VerdictFor<Gate>;
/** The comparison of these metrics and gates. */
export type ComparisonFor<Name, Gate = never> = Comparison<MetricKey<Name> | GateKey<Gate>> & VerdictFor<Gate>;

/** The items of an option that is a list, or `Unset` without it. */
type Items<Options, Key, Unset> = Key extends keyof Options
  ? Options[Key] extends readonly (infer Item)[]
    ? Item
    : string
  : Unset;
type Names<Options> = Items<Options, 'metrics', 'default'>;
type GateOption = 'require' | 'requireEach';
type Gates<Options> = Items<Options, GateOption, never>;

/** `Own` replaces options of the same name, but gates add up. */
type Override<Options, Own> = Omit<Options, keyof Own | GateOption> &
  Omit<Own, GateOption> & { require: (Gates<Options> | Gates<Own>)[] };

type IsComparison = { baseline: unknown } | { baselineWhere: unknown };
type ReportOrComparison<Options> = Options extends IsComparison
  ? ComparisonFor<Names<Options>, Gates<Options>>
  : ReportFor<Names<Options>, Gates<Options>>;

/** A target's models but its baseline. Where its type leaves the baseline open, each may have either kind of result. */
type TargetResult<Target> = Target extends { models: infer Models; baseline: infer Baseline extends string }
  ? {
      -readonly [Model in keyof Models as string extends Baseline
        ? Model
        : Exclude<Model, Baseline>]: ReportOrComparison<Target>;
    }
  : Target extends { models: infer Models }
    ? {
        -readonly [Model in keyof Models]:
          | ReportOrComparison<Target>
          | ('baseline' extends keyof Target ? ReportOrComparison<Target & { baseline: string }> : never);
      }
    : never;

/** Each target's options: its own, over those at the top of the plan. */
type Targets<Given extends Pick<PlanOptions, 'targets'>, Questions> = {
  -readonly [Target in keyof Given['targets']]: Override<Override<Given, Given['targets'][Target]>, Questions>;
};
type PlanVerdict<Target> = Target extends unknown ? keyof VerdictFor<Gates<Target>> : never;

/** The result of this plan. */
export type CheckResultFor<Given extends Pick<PlanOptions, 'targets'>, Questions = unknown> = {
  targets: { [Target in keyof Targets<Given, Questions>]: TargetResult<Targets<Given, Questions>[Target]> };
} & ('passed' extends PlanVerdict<Targets<Given, Questions>[keyof Given['targets']]>
  ? { passed: boolean }
  : { passed?: boolean });

/** Refuses an option that `Known` lacks, and a misspelt metric. */
type Spelled<Given, Known> = {
  [Key in keyof Given]: Key extends 'metrics'
    ? readonly Checked<Names<Given> & string>[] | undefined
    : Key extends keyof Known
      ? unknown
      : never;
};

/** A plan as it was written, with its spelling checked. */
export type AskingPlan<Given extends PlanOptions> = Given &
  NoInfer<
    Spelled<Given, PlanOptions> & {
      targets: { [Target in keyof Given['targets']]: Spelled<Given['targets'][Target], PlanTarget> };
    }
  >;

/** What an evaluator computes, by its options and by the questions that replace them. */
export type Computed<Options, Questions = unknown> =
  Options extends Pick<PlanOptions, 'targets'>
    ? CheckResultFor<Options, Questions>
    : ReportOrComparison<Override<Options, Questions>>;
