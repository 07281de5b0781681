/** What the server sends, and the shapes that the modules share. A number that is unknown is null. */

type Numbers = (number | null)[];

interface Choice {
  fit: string;
  key: string;
  optimizer: string;
  x: string;
  y: string;
  extent: string;
}

interface Keys {
  total: number;
  found: number;
  keys: string[];
}

interface Path {
  steps: number[];
  losses: Numbers;
  excesses: Numbers;
  /** By the parameter's place. */
  values: Record<number, number[] | undefined>;
}

interface Optimizer {
  name: string;
  status: string;
  reason: string;
  /** Its reach and derived values, in words. */
  answers: string[];
  warnings: string[];
  /** These two count from the latest start of the fit, as the path does. */
  steps: number;
  convergedAt: number;
  stepsBefore: number;
  loss: number | null;
  rmse: number | null;
  r2: number | null;
  values: Numbers;
  errors: Numbers;
  /** The ends of the 95% intervals. */
  lows: Numbers;
  highs: Numbers;
  errorKind: string;
  path: Path;
}

interface Summary {
  formula: string;
  lossName: string;
  parameterCount: number;
  parameters: string[];
  truth: Numbers | null;
  rows: number;
  anomalies: number;
  changes: number;
  skipped: Record<string, number>;
  optimizers: Optimizer[];
}

interface Sample {
  target: string;
  actual: Numbers;
  predicted: Numbers;
  /** These three are there when the formula has one input. */
  input?: string;
  inputs?: number[];
  curve?: { x: number[]; fitted: Numbers; low: Numbers; high: Numbers; truth?: Numbers };
}

interface Picture {
  version: string;
  summary: Summary;
  sample: Sample;
  /** In a report: how many parameters have surfaces. */
  axes?: number;
}

interface Replay {
  steps: number[];
  x: number[];
  curves: Numbers[];
}

interface Span {
  low: number;
  high: number;
}

interface Surface {
  axes: (Span & { place: number; name: string })[];
  side: number;
  losses: Numbers;
  quadratic: boolean;
  sampledRows: number;
  heldBy: string;
  heldAtLowest: boolean;
}

interface Stored {
  fit: string;
  totalKeys: number;
  pictures: {
    key: string | null;
    axes: number;
    summary: Summary;
    samples: Sample[];
    replays: Replay[];
    surfaces: Record<string, Surface | undefined>;
  }[];
}

interface Source {
  live: boolean;
  fits(): Promise<{ name: string; trouble: string | null }[]>;
  keys(fit: string, text: string): Promise<Keys>;
  /** Null if `known` is still the current version. */
  picture(choice: Choice, known: string): Promise<Picture | null>;
  surface(choice: Choice): Promise<Surface | null>;
  replay(choice: Choice): Promise<Replay>;
}

/** An optimizer's path over the surface's parameters, as far as it is shown. */
interface Track {
  colour: string;
  x: number[];
  y: number[];
}

/** A place on a canvas. */
interface Spot {
  x: number;
  y: number;
  hidden?: boolean;
}

interface Axis extends Span {
  name: string;
  /** A log axis runs over logarithms, and a time axis over seconds since 1970. */
  kind?: "log" | "time" | "count";
}
