// The calls that `engine/src/calls.rs` takes, and their replies. HTML in a reply has been escaped there.

export type Status = "computed" | "proved" | "bounded" | "conjectured" | "refuted" | "unknown";
export type Remedy = "time" | "conjecture" | "search" | "digits";

export type Binding = string | { name: string; text: string };

export interface Options {
  bindings: Binding[];
  value?: string;
  mover?: string;
  method?: string;
  digits?: number;
  conjecture?: boolean;
  /** In seconds. */
  time?: number;
}

export interface Question {
  rules: string;
  options: Options;
}

export interface Problem {
  kind: "warning" | "bad input" | "false claim" | "out of reach";
  message: string;
  /** In code points, and from 1. */
  place?: { source: string; line: number; column: number; length: number } | null;
  notes?: string[];
  helps?: string[];
  remedies?: Remedy[];
}

export interface Name {
  name: string;
  state: boolean;
  kind: "integer" | "boolean" | "tuple" | "list" | "string" | "grid";
  alphabet: string[] | null;
  separator: string | null;
  default: string | null;
}

export interface Outline {
  names: Name[];
  values: string[];
  value: string;
  partisan: boolean;
  solo: boolean;
  scored: boolean;
  /** Whether the rules describe a judge's input. */
  format: boolean;
}

export interface Vocabulary {
  reserved: string[];
  statements: string[];
  functions: [name: string, arity: number][];
}

/** A grid is its rows, and any other value is written as in a binding. */
export type Position = Record<string, string | string[]>;

export interface Choice {
  html: string;
  part: number;
  pieces: Position[];
}

export interface Standing {
  mover: string;
  parts: Position[];
  position: string;
  moves: Choice[];
  more: boolean;
}

export interface Turn extends Standing {
  yours: boolean;
  verdict: string | null;
  points: [yours: string, mine: string];
  made?: { html: string; chance: string | null };
  hint?: { html: string; move: number | null };
}

export interface Shade {
  label: string;
  fill: string;
  ink: string;
}

export interface Row {
  label: string;
  indent: number;
  /** The values of the ranged names in the first cell. The last rises by 1 with each cell. */
  first: string[];
  cells: (number | null)[];
}

export interface Panel {
  title: string;
  columns: string[];
  rows: Row[];
}

export interface Layout {
  names: string[];
  down: string;
  across: string;
  panels: Panel[];
  shades: Shade[];
  legend: Shade[];
}

export interface Report<Json = object> {
  json: { status: Status } & Json;
  html: string;
}

export interface Odds {
  patterns: string[];
  reply: string | null;
  win: string[];
}

export type Step = { move: string } | "reply" | "hint" | "undo";

interface Size {
  columns: number;
  rows: number;
}

/** For each command, its arguments and its result. */
export interface Commands {
  vocabulary: [object, Vocabulary];
  read: [{ name: string; bytes: number[] }, string];
  check: [{ rules: string }, { outline: Outline; warnings: Problem[] }];
  solve: [
    { question: Question },
    Report<{ value: string }> & { warnings: Problem[]; thermograph: string | null },
  ];
  moves: [{ question: Question; most: number }, Standing];
  table: [
    { question: Question } & Size,
    { status: Status; html: string; cells?: number; layout?: Layout | null },
  ];
  picture: [{ question: Question; csv: boolean } & Size, string];
  law: [{ question: Question; strategy?: boolean }, Report<{ claim: string | null }>];
  prove: [{ question: Question; claim: string }, Report];
  export: [
    { question: Question; language: string; main: boolean },
    { status: Status; code: string },
  ];
  run: [{ question: Question; input: string }, { status: Status; output: string }];
  race: [
    { letters: string; patterns: string[]; reply: boolean },
    { html: string; json: Odds; rounded: Odds },
  ];
  begin: [{ question: Question; first: boolean; seed: number }, Turn];
  play: [{ step: Step }, Turn];
}

export type Command = keyof Commands;
export type Call<C extends Command> = { command: C } & Commands[C][0];
export type Result<C extends Command> = Commands[C][1];
export type Reply<T> = { result: T } | { problem: Problem };

export interface Progress {
  done: number;
  /** 0 when it is unknown. */
  total: number;
}

export interface ToWorker {
  module: WebAssembly.Module;
  call: string;
}

/** A worker is spent once it has crashed, or holds much memory, which it cannot give back. */
export type FromWorker = { progress: Progress } | { reply: Reply<unknown>; isSpent: boolean };
