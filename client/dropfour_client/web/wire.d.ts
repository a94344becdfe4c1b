// The messages as JSON, for the type checker alone. docs/reference/protocol*.md says what they mean.

export type Pair<T> = [T, T];
export type Rules = { columns: number; rows: number; connect: number };
export type Terms = { seat?: number; rated?: boolean; move_ms?: number; bank_ms?: number };
export type ToServer = { type: string; [field: string]: unknown };

export type Tally = { wins: number; losses: number; draws: number };
export type Standing = Tally & {
  rank: number;
  name: string;
  kind: string;
  games: number;
  online: boolean;
  rating: number;
  interval: number;
  shown: number | null;
  sparring: boolean;
  provisional: boolean;
};
export type Summary = {
  game: string;
  players: Pair<string>;
  ratings: Pair<number | null>;
  winner?: number | null;
};
export type Paused = {
  game: string;
  opponent: string;
  seat: number;
  moves: number[];
  clock: Pair<number> | null;
};
export type Ending = { winner: number | null; reason: string };
export type Thought = {
  ms: number;
  work?: number;
  score?: number;
  depth?: number;
  line?: number[];
  columns?: (number | null)[];
  labels?: (string | null)[];
  text?: string;
};
export type Finished = Ending & {
  game: string;
  players: Pair<string>;
  moves: number[];
  rated: boolean;
  opening: number;
  ended_at: number;
  thoughts: (Thought | null)[];
};

export type Verdict = {
  score: number | null;
  bounds?: Pair<number> | null;
  label: string;
  keeps: boolean | null;
  text: string;
  cause: { cells: Pair<number>[]; play: number[] } | null;
  is_slip: boolean;
};
export type Lesson = { ply: number; task: string; advice: string; deciding: number | null };
export type Analysis = {
  moves: number[];
  columns: (Verdict | null)[];
  best_line: number[];
  text: string;
  played: Verdict[];
  lessons: (Lesson | null)[];
  line: number[];
};

export type EventSummary = {
  event: number;
  terms: {
    title: string;
    format: "round-robin" | "swiss" | "knockout";
    move_ms: number;
    bank_ms: number;
    games: number;
    only: "bot" | "human" | null;
    starts_at: number | null;
  };
  state: "open" | "running" | "finished" | "cancelled";
  entrants: number;
  round: number;
  rounds: number;
  winners: string[];
};
export type EventRow = Tally & {
  rank: number;
  name: string;
  points: number;
  status: "in" | "out" | "withdrawn";
  issued_to: string | null;
};
export type Pairing = {
  players: string[];
  points: Pair<number>;
  winner: number | null;
  state: "waiting" | "playing" | "finished";
  game: string | null;
  forfeited: boolean;
  games: { game: string; winner: number | null }[];
};
export type Absence = { name: string; why: string; is_awaited: boolean; seconds: number | null };

export type Version = {
  version: number;
  file: string;
  uploaded_at: number;
  verdict: "waiting" | "accepted" | "refused";
  summary: string;
  note: string;
  rating: number | null;
  provisional: boolean;
  wins: number;
  losses: number;
  draws: number;
};
export type LeagueRow = {
  name: string;
  issued_to: string | null;
  person: string | null;
  latest: Version | null;
  handed_in: number | null;
  banned: boolean;
  most_bots: number;
  extra_days: number;
};
export type LoggedGame = {
  game: string;
  version: number;
  at: number;
  problem: string;
  record: Finished | null;
  in_event: boolean;
};

type Proposal = { seat: number | null; rated: boolean; move_ms: number; bank_ms: number };
type InGame = { game: string; moves: number[] };

export type Messages = {
  welcome: { name: string | null; operator: boolean; rules: Rules; uploads: boolean };
  pong: object;
  events: { events: EventSummary[] };
  event: {
    summary: EventSummary;
    rows: EventRow[];
    pairings: Pairing[][];
    absent: Absence[];
    breaks: { players: string[]; seconds: number }[];
  };
  event_round: { pairings: Pairing[] };
  waiting: { code: string; message: string };
  error: { code: string; message: string; game: string | null; fatal: boolean };
  offer: Proposal & { challenger: string; moves: number[] };
  withdrawn: { challenger: string };
  invitation: Proposal & { code: string; host: string; game: string | null };
  pending: { invitation: Messages["invitation"] | null; paused: Paused | null };
  start: InGame & {
    seat: number;
    opponent: string;
    rated: boolean;
    opening: number;
    event: number | null;
  };
  turn: InGame;
  position: InGame & {
    players: Pair<string>;
    rated: boolean;
    opening: number;
    move_ms: Pair<number | null>;
    bank_ms: Pair<number | null>;
    thoughts: (Thought | null)[];
    line: number[];
    clock: Pair<number> | null;
    score: Pair<number>;
    first_disc_ms: number | null;
  };
  away: { game: string; left_ms: Pair<number | null>; clock_waits: boolean };
  end: InGame & Ending;
  rating: {
    provisional: boolean;
    game: string;
    after: number;
    before: number | null;
    unchanged: string | null;
  };
  standings: { rows: Standing[]; total: number };
  live_games: { running: Summary[]; recent: Summary[]; total: number };
  profile: {
    name: string;
    kind: string;
    chart: Pair<number>[];
    opponents: (Tally & { opponent: string })[];
    standing: Standing | null;
    about: string;
  };
  analysis: Analysis;
  moves: { moves: number[] };
  hint: { game: string; analysis: Analysis };
  take_back_news: InGame & { seat: number; state: "asked" | "declined" | "done" };
  progress: { progress: string };
  puzzle: {
    progress: string;
    moves: number[];
    seat: number;
    origin: "new" | "own" | "again";
    state: "open" | "wrong" | "done";
    title: string;
    text: string;
    level: number;
    solved: number;
    is_counted: boolean;
    cells: Pair<number>[];
    line: number[];
  };
  received: { offset: number };
  uploads: {
    name: string;
    playing: number | null;
    versions: Version[];
    games: LoggedGame[];
    resting: string;
    is_hosting: boolean;
    move_ms: number;
    bank_ms: number;
    has_opponent: boolean;
    deadline: number | null;
    is_frozen: boolean;
    is_banned: boolean;
  };
  account: {
    person: string | null;
    people: string[];
    bots: string[];
    issued_to: string | null;
    may_upload: boolean;
    may_add_bot: boolean;
    may_take_name: boolean;
    deadline: number | null;
    is_frozen: boolean;
    is_operator: boolean;
  };
  qr: { rows: string[] };
  league: {
    url: string;
    join_link: string | null;
    deadline: number | null;
    rows: LeagueRow[];
    total: number;
  };
  done: object;
  bot_log: { text: string };
  upload_piece: { file: string; size: number; data: string };
  games: { games: Finished[]; cursor: number | null };
};

export type ToPlayer = {
  [Type in keyof Messages]: Messages[Type] & { type: Type; request_id?: number };
}[keyof Messages];
