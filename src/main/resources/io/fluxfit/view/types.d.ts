/** What the server sends, and the shapes that the modules share. A number that is unknown is null. */

type Numbers = (number | null)[];

interface Address {
  fit: string;
  /** Empty for none. */
  key: string;
}

/** What an address was found to name. */
interface Place extends Address {
  shows: "fit" | "fleet" | "nothing";
  keys?: Keys;
  trouble?: string | null;
  /** What is wrong with the address, and where to go instead. */
  notice?: string;
  exit?: { text: string; fit: string };
}

interface Choice extends Address {
  optimizer: string;
  x: string;
  y: string;
  extent: string;
  against: string;
  /** The version that a replay holds on to; empty for the latest. */
  held: string;
}

interface Keys {
  keyed: boolean;
  total: number;
  /** Whether the key that was asked for is there. */
  found: boolean;
  /** In a report: those that it holds. */
  listed?: string[];
}

interface Path {
  steps: number[];
  /** The rows in memory, and the number of the latest; 0 where that is the latest of all. */
  counts: number[];
  rows: number[];
  statuses: string[];
  losses: Numbers;
  excesses: Numbers;
  /** By the parameter's place. */
  values: Record<number, number[] | undefined>;
}

interface Optimizer {
  name: string;
  status: string;
  usable: boolean;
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
  predictionRmse: number | null;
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
  fixed: Record<string, number>;
  /** Whether a first-order rule runs, whose descent is there to be watched. */
  descends: boolean;
  rows: number;
  /** 0 without runs. */
  run: number;
  time: number | null;
  zone: string;
  halfLifeRows: number | null;
  halfLifeSeconds: number | null;
  anomalies: number;
  changes: number;
  skipped: Record<string, number>;
  optimizers: Optimizer[];
}

interface Sample {
  target: string;
  actual: Numbers;
  predicted: Numbers;
  /** The rows' numbers in the source and their times, and the places of the anomalies among them. */
  numbers: Numbers;
  times?: Numbers;
  anomalies: number[];
  inputs: Input[];
  /** Where the formula has one input. */
  curve?: Curve;
}

interface Input {
  name: string;
  kind?: Axis["kind"];
  /** Absent unless they were asked for. */
  values?: Numbers;
}

interface Curve {
  x: number[];
  fitted: Numbers;
  low: Numbers;
  high: Numbers;
  truth?: Numbers;
  /** The place at which it gets to its limit. */
  reach?: number;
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
    history: Chronicle;
    surfaces: Record<string, Surface | undefined>;
  }[];
}

interface Source {
  live: boolean;
  fits(): Promise<{ name: string; trouble: string | null }[]>;
  keys(fit: string, key: string): Promise<Keys>;
  /** Null if `known` is still the current version. */
  picture(choice: Choice, known: string): Promise<Picture | null>;
  surface(choice: Choice): Promise<Surface | null>;
  replay(choice: Choice): Promise<Replay>;
  fleet?(fit: string, listing: Listing): Promise<Fleet>;
  history?(address: Address): Promise<Chronicle>;
}

/** An optimizer's path over the surface's parameters, as far as it is shown. */
interface Track {
  name: string;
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
  /** A log axis runs over logarithms, a time axis over seconds since 1970, a duration over seconds. */
  kind?: "log" | "time" | "duration" | "count";
}

interface Frame {
  x: Axis;
  y: Axis;
}

interface Tick {
  value: number;
  label: string;
}

interface LegendEntry {
  text: string;
  shape: "dot" | "ring" | "line" | "dashes" | "band";
  colour: string;
}

/** What the cards draw: one optimizer of a picture, at one step. */
interface Scene {
  summary: Summary;
  sample: Sample;
  optimizer: Optimizer;
  /** Infinity for the present. */
  step: number;
  /** The optimizer's colour. */
  stroke: string;
  replay?: Replay;
}
