// What the server sends. The Rust side of each type is in `src/server/`.

type Verdict = "AC" | "PC" | "WA" | "TLE" | "MLE" | "OLE" | "RE" | "CE" | "JE" | "UNCHECKED";
type Job = "stress" | "stress_max" | "profile" | "submit" | "debug";

interface Note {
  kind: "error" | "warning" | "note" | "compile_error" | "likely_cause";
  text: string;
  help?: string | null;
  file?: string | null;
  line?: number | null;
  case?: string | null;
}

interface State {
  revision: number;
  files_revision: number;
  catalogue_revision: number;
  folder: string;
  is_workspace: boolean;
  companion_port: number | null;
  has_editor: boolean;
  has_debugger: boolean;
  undo: string | null;
  messages: [number, Note][];
  standings: Record<string, Standing | undefined>;
  question: Question | null;
  current: Current | null;
}

interface Standing {
  verdict: Verdict | null;
  is_busy: boolean;
  online_verdict: OnlineVerdict | null;
}

interface OnlineVerdict {
  state: "pending" | "accepted" | "provisional" | "rejected" | "undecided";
  message: string;
}

interface Question {
  number: number;
  text: string;
  consent: string;
  task: Task;
}

/** A case's name, verdict, time and memory. */
type CaseRow = [string, Verdict | "running" | null, string | null, string | null];

interface Current {
  path: string;
  name: string;
  error: Note | null;
  problem: ProblemFacts | null;
  cases: CaseRow[];
  round: Round | null;
  tasks: Partial<Record<Job, Task>>;
}

interface ProblemFacts {
  title: string | null;
  url: string | null;
  time_limit_ms: number;
  memory_limit_mib: number;
  is_interactive: boolean;
  is_untouched: boolean;
  settings_file: string;
  why_no_cases: Note | null;
}

interface Round {
  number: number;
  source_version: string;
  phase: "building" | "running" | "diagnosing" | "done";
  verdict: Verdict | null;
  summary: string;
  share_done: number;
  first_failure: string | null;
  notes: Note[];
  compiler_warnings: string;
  groups: { name: string; verdict: Verdict | null; score: number | null; max: number | null }[];
}

interface Task {
  job: Job;
  number: number;
  is_running: boolean;
  outcome: "passed" | "failed" | "broken" | null;
  headline: string;
  seconds_spent: number;
  seconds_allowed: number | null;
  log: Note[];
  verdict: Verdict | null;
  search: Search | null;
  growth: Growth | null;
  profile: Profile | null;
  submission: Submission | null;
  link: string | null;
  online_verdict: OnlineVerdict | null;
  next_jobs: Job[];
  is_confirmed: boolean;
  is_outdated: boolean;
}

interface Search {
  time_limit_ms: number;
  memory_limit_kib: number;
  doubtful_crashes: number;
  failure: { case: string } | null;
}

type Trend =
  { trend: "power"; exponent: number; at_maximum: number } | { trend: "too_small" | "unclear" };

interface Growth {
  variable: string;
  maximum: number;
  points: { size: number; cpu_ms: number; memory_kib: number }[];
  time: Trend;
  memory: Trend;
}

interface Profile {
  case: string;
  too_short: boolean;
  lines: { file: string; line: number; share: number; text: string; cure: string | null }[];
}

interface Submission {
  solution: string;
  bytes: number;
  judge: string;
  site: string | null;
  judge_problem: string;
  contest: string | null;
  language: string;
}

interface Listed {
  id: string;
  path: string | null;
}

interface ContestProblem extends Listed {
  label: string;
  title: string | null;
  has_cases: boolean;
  is_started: boolean;
}

interface Overview {
  all: Listed[];
  contest_name: string;
  contest: ContestProblem[];
}

interface CaseText {
  shown: string;
  is_whole: boolean;
  size: string;
  editable: string | null;
  file: string | null;
}

interface CaseView {
  name: string;
  version: string;
  why_read_only: string | null;
  is_in_cph: boolean;
  group: string | null;
  input: CaseText;
  answer: CaseText | null;
  result: CaseResult | null;
}

interface CaseResult {
  round: number;
  verdict: Verdict;
  message: Note;
  time: string | null;
  memory: string | null;
  score: number | null;
  likely_cause: Note | null;
  output: CaseText | null;
  can_accept: boolean;
  diff: Diff | null;
  lenient_settings: string[];
  stderr: string;
  stderr_size: string;
  transcript: { by_solution: boolean; text: string }[];
  subtest: Subtest | null;
}

interface Subtest {
  number: number;
  total: number;
  line: number;
  has_known_end: boolean;
  passes_alone: boolean;
  input: CaseText;
  expected: CaseText | null;
  got: CaseText;
}

interface DiffCell {
  number: number;
  pieces: { text: string; is_wrong: boolean }[];
}

interface Diff {
  rows: { expected: DiffCell | null; got: DiffCell | null; is_equal: boolean }[];
  has_more: boolean;
}

interface Changed {
  solution: string;
  case: string | null;
  notes: Note[];
}

interface SearchSetup {
  statement: string | null;
  generator: string | null;
  brute: string | null;
  has_checker: boolean;
  language: string;
  shape: string | null;
  is_written: boolean;
  has_real_bounds: boolean;
  origin: string;
  notes: Note[];
}

// What the page keeps itself.

interface View {
  tag: string;
  properties: Record<string, unknown>;
  children: (View | string)[];
}

type Child = View | string | number | null | undefined | false | Child[];

/** A case that is being written. `original` is absent for a new one. */
interface Draft {
  original: CaseView | null;
  name: string;
  input: string;
  answer: string;
  error: Note | null;
  isSaving: boolean;
}

/** What the user has chosen or typed for one solution. */
interface Desk {
  selected: string | null;
  /** The version of the source whose first failure has been selected. */
  followedSource: string | null;
  draft: Draft | null;
  statement: string | null;
  shape: { text: string; old: string | null; check: Note | null } | null;
  dismissedTask: number | null;
}

/** This exists only in a view of VS Code. */
declare const acquireVsCodeApi: (() => { postMessage(message: unknown): void }) | undefined;
