// Made from the daemon's Rust types by src/web/types.rs. Do not edit.

import type { Check, Section, Setting } from "./types.js";

export type Status = { version: string,
/**
 * The game being played, or else the one last chosen.
 */
game: string, screen: ScreenKind, state: State, activity: Activity | null, problems: Array<Problem>, position: [number, number] | null, calibration: Measured | null, buttons: KnownButtons, tablet_url: string | null, level: Level | null,
/**
 * The game's own.
 */
overlay: any, checks: Array<Check>,
/**
 * Whether the settings have changed since `checks`.
 */
checks_stale: boolean,
/**
 * The run in hand, or else the last.
 */
run: RunProgress | null, last_run: FinishedRun | null, last_job: FinishedJob | null, simulator: SimulatorStatus | null, };

/**
 * What the rig is being used for.
 *
 * ```text
 * Unavailable <-> Connecting <-> Idle <-> Calibrating, Checking, Moving
 *                                 ^
 *                                 v
 *                    Paused <-> Playing <-> NeedsOwner
 * ```
 *
 * Stop takes any job through `Stopping` to rest.
 */
export type State = "unavailable" | "connecting" | "idle" | "playing" | "paused" | "needs-owner" | "calibrating" | "checking" | "moving" | "stopping";

/**
 * The stored rig file.
 */
export type Settings = { path: string, values: Section | null, error: string | null,
/**
 * Where the daemon listens until it is started again.
 */
listening: string, examples: Array<Example>, text: string,
/**
 * Changes with the text.
 */
revision: number, };

/**
 * The body of `PUT /api/settings`: a whole file, changes to the stored one, or changes to the one given.
 */
export type SettingsEdit = { text?: string,
/**
 * By dotted key. Null takes a key or a whole section out.
 */
changes?: Record<string, Setting>,
/**
 * That of the file which was edited. If another has been stored since, nothing is.
 */
revision?: number, };

export type StoredText = { text: string,
/**
 * Changes with the text.
 */
revision: number, };

export type Example = { name: string, text: string, values: Section, };

/**
 * What an edit would store.
 */
export type Draft = { text: string, values: Section | null, error: string | null,
/**
 * The setting at fault, and what is said of it.
 */
key: string | null, complaint: string | null,
/**
 * The file as it is stored now.
 */
from: StoredText, };

/**
 * What is plugged in.
 */
export type Devices = { pi_cameras: Array<string>, cameras: Array<Device>, ports: Array<Device>, phones: Array<Phone>, };

export type Device = { name: string, path: string, };

export type Phone = { name: string, serial: string, };

/**
 * What the games are played on.
 */
export type ScreenKind = "rig" | "window" | "android";

export type Activity = { kind: ActivityKind, text: string,
/**
 * How much of the job is done, from 0 to 1.
 */
share: number | null, };

export type ActivityKind = "working" | "waiting" | "recovering";

export type Problem = { part: RigPart, text: string, };

/**
 * In the order in which they must be put right.
 */
export type RigPart = "screen" | "settings" | "motors" | "camera" | "calibration" | "buttons";

export type Measured = { mean_error_mm: number, worst_error_mm: number, backlash_mm: [number, number], skew_degrees: number, camera_lag_ms: number, touch_ms: number, };

export type KnownButtons = { restart: boolean, next: boolean,
/**
 * All of the chosen game's.
 */
taught: Array<ButtonName>, };

export type ButtonName = { id: number, name: string, };

/**
 * The level being played.
 */
export type Level = {
/**
 * Counts from 1 in each run.
 */
number: number, moves: number,
/**
 * Null while the end of the level cannot be foreseen.
 */
moves_left: number | null, seconds_left: number | null, levels_won: number,
/**
 * The places of the board that the robot asks about.
 */
doubtful: Array<[number, number]>,
/**
 * Those that the owner has answered, and can answer again while the robot still waits.
 */
answered: Array<[number, number]>, };

export type RunProgress = {
/**
 * The name of its record, unless none could be made.
 */
id: string | null, game: string,
/**
 * Null for no limit.
 */
levels_wanted: number | null, totals: Totals,
/**
 * The latest levels that have ended.
 */
levels: Array<LevelResult>, };

export type FinishedRun = { id: string | null, outcome: string, reason?: string,
/**
 * The same as `moves`, under the name that it first had.
 */
pours: number, levels_played: number, levels_won: number, moves: number, seconds: number, };

export type FinishedJob = { number: number, job: string, error: string | null, };

export type SimulatorStatus = { pace: number, faults: Array<string>, };

/**
 * Anything on the event stream but a status.
 */
export type Happening = { event: string, text: string,
/**
 * Seconds since 1970.
 */
time: number, run: string | null,
/**
 * Counts from 1 in each run.
 */
level: number | null, };

/**
 * How one level of a run ended.
 */
export type LevelResult = {
/**
 * Counts from 1.
 */
number: number, outcome: string, moves: number, seconds: number, reason: string | null, };

/**
 * The sum of the levels that have ended.
 */
export type Totals = { levels_played: number, levels_won: number, moves: number, seconds: number, };

/**
 * A whole run: its totals, and how its last level ended.
 */
export type RunSummary = { outcome: string, reason?: string,
/**
 * The same as `moves`, under the name that it first had.
 */
pours: number, levels_played: number, levels_won: number, moves: number, seconds: number, };

export type RunList = { runs: Array<RunHeading>, };

export type RunHeading = { id: string,
/**
 * Seconds since 1970.
 */
started: number | null, game: string, totals: Totals,
/**
 * Null while it is running, and if it was cut short.
 */
summary: RunSummary | null, running: boolean,
/**
 * Why its record cannot be read.
 */
error: string | null, };

export type Run = { levels: Array<LevelResult>, entries: Array<RunEntry>, id: string,
/**
 * Seconds since 1970.
 */
started: number | null, game: string, totals: Totals,
/**
 * Null while it is running, and if it was cut short.
 */
summary: RunSummary | null, running: boolean,
/**
 * Why its record cannot be read.
 */
error: string | null, };

export type RunEntry = {
/**
 * Seconds into the run.
 */
at: number, level: number, event: string, text: string, frame: string | null, };

/**
 * A whole number, or `unlimited`.
 */
export type Limit = number | "unlimited";

/**
 * A place that may hold something else. Both numbers count from 1.
 */
export type DoubtfulTubeCell = { tube: number, level: number, cause: string, };

export type TubeReadReply = { doubtful: Array<DoubtfulTubeCell>, board: import("./games/tubes/types.js").Board, colours: Array<[string, [number, number, number]]>,
/**
 * How many tubes stand in each row.
 */
rows: Array<number>, };

export type TubePlanReply = { status: "solved" | "hidden" | "unsolvable" | "gave-up", moves: Array<[number, number]>,
/**
 * The cells that each move carries.
 */
amounts: Array<number>, optimal: boolean, lower_bound: number | null, one_more_tube_helps?: boolean,
/**
 * The tube and level of the hidden cell that the last move uncovers.
 */
uncovers?: [number, number],
/**
 * At a dead end, how many pours to take back.
 */
undo?: number,
/**
 * At a dead end, the board to plan from after restarting the level.
 */
restart?: import("./games/tubes/types.js").Board, board: import("./games/tubes/types.js").Board, colours: Array<[string, [number, number, number]]>,
/**
 * How many tubes stand in each row.
 */
rows: Array<number>, };

/**
 * The body of `POST /api/solve`.
 */
export type Solve = { game?: string, levels?: Limit,
/**
 * Seconds.
 */
patience?: Limit, };

/**
 * A point of the live picture.
 */
export type Spot = { at: [number, number], };

/**
 * The body of `POST /api/game`.
 */
export type GameChoice = { game: string, };

/**
 * The body of `POST /api/buttons`.
 */
export type Lesson = { name: string,
/**
 * In the live picture's pixels.
 */
at: [number, number], };

/**
 * The game that a picture surely shows.
 */
export type Recognised = { game: string | null, };

/**
 * The body of `POST /api/sim/deal`.
 */
export type DealRequest = { game?: string, seed?: number, };

/**
 * The body of `POST /api/sim/fault`.
 */
export type FaultRequest = { fault: string, seconds?: number, };

/**
 * The body of `POST /api/sim/pace`.
 */
export type Pace = { pace: number, };

/**
 * A line of the list of puzzles.
 */
export type JigsawHeading = {
/**
 * When it was made, in milliseconds since 1970.
 */
id: number, name: string, photos: number, pieces: number, solved: boolean, };

export type JigsawPuzzle = { id: number, name: string,
/**
 * Goes up when photos or wrong joins change.
 */
revision: number, photos: Array<JigsawPhotoHeading>, wrong_joins: Array<[number, number]>,
/**
 * The piece that the owner has come to.
 */
step: number | null, solved: boolean,
/**
 * The share done, while it is being solved.
 */
progress: number | null,
/**
 * Why solving failed.
 */
error: string | null, };

export type JigsawPhotoHeading = { id: number,
/**
 * The number of its first piece.
 */
first: number, pieces: number, flaws: number, };

/**
 * What was found in a photo, in its pixels as it was sent.
 */
export type JigsawPhoto = { width: number, height: number, pieces: Array<JigsawShape>,
/**
 * The corners of a box round each trouble.
 */
flaws: Array<[[number, number], [number, number], [number, number], [number, number]]>, advice: Array<string>, };

/**
 * A piece in its photo.
 */
export type JigsawShape = { center: [number, number], outline: Array<[number, number]>, };

export type JigsawSolution = { whole: boolean, summary: string, rows: number | null, columns: number | null,
/**
 * How many pieces each group has. One alone is left over.
 */
groups: Array<number>,
/**
 * The order in which to lay the pieces.
 */
order: Array<number>,
/**
 * The width and height of the assembled picture, in piece sizes.
 */
extent: [number, number], pieces: Array<JigsawPlacement>, };

export type JigsawPlacement = {
/**
 * Its photo's place in the puzzle's list, from 1.
 */
photo: number, shape: JigsawShape, group: number, row: number, column: number, turn: number,
/**
 * Top, right, bottom and left.
 */
sides: Array<"flat" | "tab" | "socket">, neighbours: [number | null, number | null, number | null, number | null],
/**
 * From its photo to the assembled picture, as SVG has it.
 */
matrix: [number, number, number, number, number, number], };

/**
 * A side of a piece as it lies assembled.
 */
export type JigsawSide = "top" | "right" | "bottom" | "left";

/**
 * A piece that may go against a side.
 */
export type JigsawFit = { piece: number,
/**
 * Its side that would meet.
 */
side: JigsawSide,
/**
 * Degrees clockwise from how it lies in its photo.
 */
turn: number, likelihood: number, };

/**
 * A card: its variation of each of [`Trait::ALL`], from 0. Traits that its deck lacks are 0.
 */
export type SetCard = [number, number, number, number, number];

/**
 * One card for each combination of variations. A set has as many cards as a trait has variations.
 */
export type SetDeck = { traits: number, variations: number, };

/**
 * A way in which cards differ. A deck of n traits has the first n.
 */
export type SetTrait = "number" | "colour" | "shape" | "shading" | "border";

/**
 * How good the opponent is.
 */
export type SetSkill = "beginner" | "casual" | "regular" | "expert" | "master";

/**
 * A card as the page draws it over the camera's picture.
 */
export type SetOverlayCard = { card: SetCard, corners: [[number, number], [number, number], [number, number], [number, number]], sure: boolean,
/**
 * Whether it is in the set being tapped.
 */
chosen: boolean, };

/**
 * A way to play.
 */
export type SetMode = "practice" | "versus" | "robot" | "time-trial" | "find-all" | "complete";

/**
 * A kind of match. Each has its own record.
 */
export type SetSettings = {
/**
 * The way to play.
 */
mode: SetMode,
/**
 * The cards.
 */
deck: SetDeck,
/**
 * The match ends after this many sets, or when the deck holds no more.
 */
sets: number,
/**
 * The opponent's, where there is one.
 */
skill: SetSkill, };

/**
 * Who plays.
 */
export type SetSeat = "person" | "opponent";

/**
 * What came of a claim.
 */
export type SetRuling = "taken" | "false" | "repeated" | "late";

/**
 * A claim, and what came of it.
 */
export type SetClaim = {
/**
 * Counts the match's claims from 1.
 */
number: number,
/**
 * Who made it.
 */
by: SetSeat,
/**
 * The cards.
 */
cards: Array<SetCard>,
/**
 * What came of it.
 */
ruling: SetRuling,
/**
 * The traits that are neither all alike nor all different.
 */
broken: Array<SetTrait>, };

/**
 * One player's count.
 */
export type SetTally = {
/**
 * Sets taken.
 */
sets: number,
/**
 * Claims that were no set.
 */
false_claims: number,
/**
 * The score, as the [`Mode`] counts it.
 */
points: number, };

/**
 * All that the players may see of a match.
 */
export type SetView = {
/**
 * Its kind.
 */
settings: SetSettings,
/**
 * The cards that can be picked.
 */
table: Array<SetCard>,
/**
 * Cards that are part of every claim, and need not be picked.
 */
given: Array<SetCard>,
/**
 * The sets taken so far.
 */
found: Array<Array<SetCard>>,
/**
 * The match ends after this many sets, at the latest.
 */
goal: number,
/**
 * The person's count.
 */
person: SetTally,
/**
 * The opponent's count.
 */
opponent: SetTally,
/**
 * The time played, with penalties.
 */
seconds: number,
/**
 * After one hint, how many sets there are.
 */
hinted_sets: number | null,
/**
 * After more, one more card of a set each.
 */
hinted_cards: Array<SetCard>,
/**
 * What the robot has tapped so far.
 */
robot_selection: Array<SetCard>,
/**
 * The latest claim.
 */
last_claim: SetClaim | null,
/**
 * Whether it has ended.
 */
over: boolean, };

/**
 * The best result of one kind of match: most points, then least time.
 */
export type SetRecord = {
/**
 * The kind.
 */
settings: SetSettings,
/**
 * The person's score.
 */
points: number,
/**
 * The time, with penalties.
 */
seconds: number,
/**
 * The match that set it.
 */
id: number, };

/**
 * The body of `POST /api/games/set/matches`.
 */
export type SetStart = { settings: SetSettings, seed?: number, };

/**
 * The body of `POST /api/games/set/matches/ID`.
 */
export type SetAction = { "action": "wait" } | { "action": "pause" } | { "action": "hint" } | { "action": "claim", cards: Array<SetCard>, } | { "action": "robot-tap", card: SetCard, };

/**
 * How a match stands.
 */
export type SetStanding = { id: number, view: SetView,
/**
 * The best result of its kind. It has this match's id if this match set it.
 */
record: SetRecord | null,
/**
 * Why the file could not be written. Play goes on without it.
 */
unsaved: string | null, };

/**
 * The cards in a picture.
 */
export type SetReading = {
/**
 * The picture's width and height.
 */
size: [number, number],
/**
 * The number of the camera's frame, or 0 for a photo.
 */
frame: number, cards: Array<SetPlacedCard>, };

export type SetPlacedCard = {
/**
 * The same from frame to frame.
 */
id: number, card: SetCard, corners: [[number, number], [number, number], [number, number], [number, number]], sure: boolean, };

export type SetSets = {
/**
 * Indexes into the cards, from 1. The sets that people find easiest come first.
 */
sets: Array<Array<number>>, };
