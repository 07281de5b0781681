/** What the server sends of a fleet and of a key's history. Times are in seconds since 1970. */

interface Trouble {
  concern: string;
  text: string;
  /** About when it began, by time or else by row; neither if that is not known. */
  since?: number | null;
  sinceRow?: number;
}

interface FleetEntry {
  key: string;
  status: string;
  /** The gravest first. */
  troubles: Trouble[];
  rows: number;
  /** When a live source last delivered a row, and the time of its latest row. */
  heard: number | null;
  latest: number | null;
  values: Numbers;
  /** Half the widths of the 95% intervals. */
  margins: Numbers;
  /** SVG paths in a box of 200 by 50. */
  sparklines: string[];
  rmse: number | null;
  errorRatio: number | null;
  limit: string | null;
}

/** The part of the table that is asked for. */
interface Listing {
  text: string;
  /** A column's name, after a minus sign for the descending order. */
  sort: string;
  page: number;
}

interface Fleet {
  formula: string;
  zone: string;
  parameters: string[];
  parameterCount: number;
  /** Whose figures these are; empty if there is only one. */
  optimizer: string;
  limit: number | null;
  /** How many keys there are, how many are in the table yet, and how many of those match. */
  keys: number;
  read: number;
  found: number;
  rowsWithoutKey: number;
  refused: number;
  medianError: number | null;
  /** How many keys have each as their gravest. */
  concerns: Record<string, number>;
  /** Counts from 0, with so many entries before it. */
  page: number;
  before: number;
  entries: FleetEntry[];
  /** The seconds by which it may be behind the fit, and the server's time. */
  lag: number;
  now: number;
}

/** Where in its source something was. */
interface RowPlace {
  row: number;
  time: number | null;
}

interface Moment extends RowPlace {
  restarts: number;
  values: Numbers;
  margins: Numbers;
  /** These four are of the residuals of the rows since the moment before. */
  judged: number;
  anomalies: number;
  mean: number | null;
  deviation: number | null;
}

interface Mark extends RowPlace {
  cause: "anomaly" | "change" | "run" | "reset" | "clock" | "gap";
  /** An anomaly's residual, or a run's number. */
  value: number | null;
}

interface Chronicle {
  byTime: boolean;
  parameters: string[];
  parameterCount: number;
  optimizer: string;
  /** For each parameter, the ends of the range to draw. */
  frames: Numbers[];
  moments: Moment[];
  marks: Mark[];
  marksLetGo: number;
  troubles: Trouble[];
}
