// What the daemon sends. docs/api.md describes each field.

export type Srgb = [number, number, number];
export type Pair = [x: number, y: number];
export type Point = { x: number; y: number };
export type Move = [from: number, to: number];
export type Palette = [name: string, srgb: Srgb][];

export interface Board {
  rule: "water" | "ball";
  capacity: number | number[];
  tubes: string[][];
  centers?: [number, number][];
}

export interface Overlay {
  tubes: { outline: Pair[]; cells: { at: Pair; name: string; srgb: Srgb | null }[] }[];
  next: Move | null;
}

export interface Summary {
  outcome: string;
  pours: number;
  seconds: number;
  reason?: string;
}

export interface Level {
  pours: number;
  pours_left: number;
  seconds_left: number | null;
  levels_won: number;
  colours: Palette;
  board: Board | null;
  doubtful: [tube: number, level: number][];
}

export interface Check {
  name: string;
  verdict: "running" | "passed" | "warning" | "failed" | "skipped";
  found: string;
  fix?: string | null;
}

export interface Measured {
  mean_error_mm: number;
  worst_error_mm: number;
  backlash_mm: Pair;
  skew_degrees: number;
  camera_lag_ms: number;
  touch_ms: number;
}

export type State =
  | "unavailable"
  | "connecting"
  | "idle"
  | "playing"
  | "paused"
  | "needs-owner"
  | "calibrating"
  | "checking"
  | "moving"
  | "stopping";

export interface Status {
  version: string;
  state: State;
  activity: { kind: "working" | "waiting" | "recovering"; text: string; share: number | null } | null;
  problems: { part: "settings" | "motors" | "camera" | "calibration" | "buttons"; text: string }[];
  position: Pair | null;
  calibration: Measured | null;
  buttons: { restart: boolean; next: boolean };
  tablet_url: string | null;
  level: Level | null;
  overlay: Overlay | null;
  checks: Check[];
  last_run: (Summary & { id: string | null }) | null;
  last_job: { number: number; job: string; error: string | null } | null;
  simulator: { pace: number; faults: string[] } | null;
}

/** Anything on the event stream but a status. */
export interface Happening {
  event: string;
  text: string;
}

export interface Reading {
  board: Board;
  colours: Palette;
  doubtful: { tube: number; level: number; cause: string }[];
}

export interface Plan {
  status: "solved" | "hidden" | "unsolvable" | "gave-up";
  moves: Move[];
  amounts: number[];
  board: Board;
  optimal: boolean;
  lower_bound?: number | null;
  one_more_tube_helps?: boolean | null;
}

export interface RunHeading {
  id: string;
  started: number | null;
  summary: Summary | null;
  error: string | null;
}

export interface Run extends RunHeading {
  entries: { at: number; event: string; text: string; frame: string | null }[];
}

export type Setting = string | number | boolean | number[] | null;
export type Section = { [key: string]: Setting | Section };

export interface Settings {
  path: string;
  text: string;
  values: Section | null;
  error: string | null;
  examples: { name: string; text: string; values: Section }[];
}

/** A part of the page that follows the daemon's status. */
export interface Part {
  element: HTMLElement;
  update?(status: Status): void;
}

/** What a tab shows. `rest` is the part of the address after the tab's name. */
export interface View extends Part {
  enter?(rest: string): void;
  happened?(happening: Happening): void;
}
