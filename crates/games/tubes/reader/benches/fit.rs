//! Fits the reader's score and margin to made-up games, and writes `src/fitted.rs`.
//!
//!     cargo bench -p reader --bench fit -- survey FILE FIRST_SEED COUNT [rough|styled|marked]
//!     cargo bench -p reader --bench fit -- fit FILE
//!
//! A survey adds the games' readings to FILE; `marked` takes only those with symbols or pictures of things.
//! Which readings a survey meets depends a little on the score that it runs with, so survey again after a large change.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::process::ExitCode;

use reader::fitting::{Survey, flaw_names, survey};
use serde_json::{Value, json};
use skins::{Skin, Style};

/// Each cost starts to rise, and may steepen, where this share of the right readings have less of its flaw.
const BENDS: [f32; 2] = [0.8, 0.98];
/// What a usual amount of a flaw is taken to cost before any game is seen, and how firmly.
const PRIOR_COST: f32 = 3.0;
/// The same for a flaw that hardly any right reading has. Made-up games show too few of those to fit them.
const RARE_PRIOR_COST: f32 = 10.0;
const PRIOR_FIRMNESS: f32 = 0.03;
/// Few games lack a right reading, so each also counts this much with its own taken away.
const WITHOUT_RIGHT: f32 = 0.03;
const ROUNDS: usize = 400;
/// Each game is held out of one of this many fits, and the margin is chosen on those results.
const FOLDS: usize = 5;
/// How many refusals one wrong reading is as bad as.
const WRONG_COSTS: usize = 4;

/// One board that a game might show, with the flaws of each reading that gave it.
struct Candidate {
    is_right: bool,
    readings: Vec<Vec<f32>>,
}

type Game = Vec<Candidate>;

/// A cost that rises from some size of a flaw on.
struct Ramp {
    flaw: usize,
    from: f32,
    /// A usual size of the flaw, so that all slopes are alike in scale.
    unit: f32,
    prior: f32,
    slope: f32,
}

struct Score {
    flawless: f32,
    ramps: Vec<Ramp>,
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let number = |text: &str| text.parse::<u64>().expect("a whole number");
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["survey", file, first, count, ref rest @ ..] => {
            gather(file, number(first), number(count), rest.first().copied())
        }
        ["fit", file] => fit(&load(file)),
        _ => eprintln!("usage: survey FILE FIRST_SEED COUNT [rough|styled|marked] | fit FILE"),
    }
    ExitCode::SUCCESS
}

fn gather(file: &str, first: u64, count: u64, kind: Option<&str>) {
    let mut file = fs::File::options().append(true).create(true).open(file).expect("a file that can be written");
    for seed in first..first + count {
        let style = Style::ALL[seed as usize % Style::ALL.len()];
        let skin = if kind == Some("styled") { Skin::styled(seed, Some(style)) } else { Skin::seeded(seed) };
        if kind == Some("marked") && !skin.look.symbols && skin.style() != Some(Style::Pictures) {
            continue;
        }
        let look = format!("{:?}, {}", skin.style(), if skin.camera.is_some() { "photo" } else { "screenshot" });
        let shot = if kind.is_some() { skin.roughened() } else { skin }.shoot();
        let Survey { readings, verdict, .. } = survey(&shot.picture);
        let rows = readings.iter().map(|(board, sizes)| {
            json!([readings.iter().position(|other| other.0 == *board), shot.mistake_in(board), sizes])
        });
        let verdict = verdict.map(|reading| shot.mistake_in(&reading.board)).map_err(|error| error.to_string());
        let game =
            json!({"seed": seed, "kind": kind, "look": look, "verdict": verdict, "rows": rows.collect::<Vec<_>>()});
        file.write_all(format!("{game}\n").as_bytes()).expect("room on the disk");
    }
}

fn load(file: &str) -> Vec<Game> {
    let game = |line: &str| {
        let survey: Value = serde_json::from_str(line).expect("a survey");
        let mut rows: Vec<&Value> = survey["rows"].as_array().expect("its readings").iter().collect();
        rows.sort_by_key(|row| row[0].as_u64());
        let sizes = |row: &&Value| serde_json::from_value(row[2].clone()).expect("sizes of flaws");
        let candidate =
            |rows: &[&Value]| Candidate { is_right: rows[0][1].is_null(), readings: rows.iter().map(sizes).collect() };
        rows.chunk_by(|a, b| a[0] == b[0]).map(candidate).collect()
    };
    fs::read_to_string(file).expect("the file's full path").lines().map(game).collect()
}

impl Score {
    /// With bends at the sizes that these candidates have, and the prior's slopes.
    fn unfitted(candidates: &[&Candidate]) -> Self {
        let mut ramps = Vec::new();
        for flaw in 0..flaw_names().len() {
            let right = candidates.iter().filter(|candidate| candidate.is_right).flat_map(|it| &it.readings);
            let sizes: Vec<f32> = right.map(|sizes| sizes[flaw]).collect();
            let unit = Some(vision::quantile(sizes.iter().copied().filter(|&size| size > 0.0), 0.9));
            let unit = unit.filter(|&unit| unit > 0.0).unwrap_or(1.0);
            let is_yes_or_no =
                candidates.iter().flat_map(|it| &it.readings).all(|sizes| [0.0, 1.0].contains(&sizes[flaw]));
            let mut starts = BENDS
                .map(|share| if is_yes_or_no { 0.0 } else { vision::quantile(sizes.iter().copied(), share) })
                .to_vec();
            starts.dedup();
            let is_rare = 200 * sizes.iter().filter(|&&size| size > 0.0).count() < sizes.len();
            let prior = if is_rare { RARE_PRIOR_COST } else { PRIOR_COST };
            ramps.extend(starts.into_iter().map(|from| Ramp { flaw, from, unit, prior, slope: prior }));
        }
        Self { flawless: 5.0, ramps }
    }

    fn heights(&self, sizes: &[f32]) -> Vec<f32> {
        self.ramps.iter().map(|ramp| (sizes[ramp.flaw] - ramp.from).max(0.0) / ramp.unit).collect()
    }

    fn of_heights(&self, heights: &[f32]) -> f32 {
        self.flawless - self.ramps.iter().zip(heights).map(|(ramp, height)| ramp.slope * height).sum::<f32>()
    }

    /// The heights of a candidate's best reading, which is the one that the reader would rank.
    fn best_heights(&self, candidate: &Candidate) -> Vec<f32> {
        let all = candidate.readings.iter().map(|sizes| self.heights(sizes));
        all.max_by(|a, b| self.of_heights(a).total_cmp(&self.of_heights(b))).unwrap_or_default()
    }

    /// A logistic choice among each game's candidates and none, fitted by Adam. No slope is below 0, since more of a
    /// flaw never helps.
    fn fitted<'a>(games: impl Iterator<Item = &'a Game>) -> Self {
        /// Choosing each candidate's best reading again takes longer than a round.
        const CHOOSE_EVERY: usize = 20;
        let games: Vec<&Game> = games.collect();
        let mut score = Self::unfitted(&games.iter().copied().flatten().collect::<Vec<_>>());
        let (mut moments, mut best) = (vec![(0.0_f32, 0.0_f32); score.ramps.len() + 1], Vec::new());
        for round in 0..ROUNDS {
            if round % CHOOSE_EVERY == 0 {
                let of_game =
                    |game: &&Game| game.iter().map(|it| (it.is_right, score.best_heights(it))).collect::<Vec<_>>();
                best = games.iter().map(of_game).collect();
            }
            let prior = score.ramps.iter().map(|ramp| PRIOR_FIRMNESS * (ramp.slope - ramp.prior));
            let mut gradient: Vec<f32> = prior.chain([0.0]).collect();
            for game in &best {
                // Beyond this the odds would overflow.
                let odds: Vec<f32> =
                    game.iter().map(|(_, heights)| score.of_heights(heights).min(60.0).exp()).collect();
                let wrong_odds: f32 = game.iter().zip(&odds).filter(|(it, _)| !it.0).map(|(_, odds)| odds).sum();
                let all_odds: f32 = odds.iter().sum();
                for ((is_right, heights), odds) in game.iter().zip(odds) {
                    let rest = if *is_right { -1.0 } else { WITHOUT_RIGHT * odds / (1.0 + wrong_odds) };
                    let error = odds / (1.0 + all_odds) + rest;
                    gradient.iter_mut().zip(heights).for_each(|(sum, height)| *sum -= error * height);
                    gradient[heights.len()] += error;
                }
            }
            let pace = 0.15 * (1.0 - round as f32 / ROUNDS as f32);
            let weights = score.ramps.iter_mut().map(|ramp| &mut ramp.slope).chain([&mut score.flawless]);
            for ((weight, (mean, square)), gradient) in weights.zip(&mut moments).zip(gradient) {
                (*mean, *square) = (0.9 * *mean + 0.1 * gradient, 0.99 * *square + 0.01 * gradient * gradient);
                *weight = (*weight - pace * *mean / (square.sqrt() + f32::EPSILON)).max(0.0);
            }
        }
        score
    }

    /// The lead of a game's best candidate, and whether that is right.
    fn lead(&self, game: &Game) -> Option<(f32, bool)> {
        let mut scores: Vec<(f32, bool)> =
            game.iter().map(|it| (self.of_heights(&self.best_heights(it)), it.is_right)).collect();
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        let &(first, is_right) = scores.first()?;
        Some((first - scores.get(1).map_or(0.0, |rival| rival.0.exp().ln_1p()), is_right))
    }
}

fn fit(games: &[Game]) {
    let mut leads = Vec::new();
    for fold in 0..FOLDS {
        let score = Score::fitted(games.iter().enumerate().filter(|(index, _)| index % FOLDS != fold).map(|it| it.1));
        leads.extend(games.iter().skip(fold).step_by(FOLDS).filter_map(|game| score.lead(game)));
    }
    let given = |margin: f32, right: bool| leads.iter().filter(|lead| lead.0 > margin && lead.1 == right).count();
    let margins = (0..=24).map(|quarters| quarters as f32 / 4.0);
    for margin in margins.clone() {
        println!(
            "margin {margin:.2}: {} right and {} wrong of {} held out",
            given(margin, true),
            given(margin, false),
            games.len()
        );
    }
    let loss = |margin: &f32| WRONG_COSTS * given(*margin, false) + games.len() - given(*margin, true);
    // Wrong readings are too few to tell close losses apart, so the safest of those margins is taken.
    let least = margins.clone().map(|margin| loss(&margin)).min().unwrap_or_default();
    let margin = margins.rev().find(|margin| loss(margin) < least + WRONG_COSTS).unwrap_or_default();
    let source = source(&Score::fitted(games.iter()), margin, games.len());
    fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/fitted.rs"), source).expect("the source can be written");
}

fn source(Score { flawless, ramps }: &Score, margin: f32, games: usize) -> String {
    let mut text = format!(
        "//! Written by `benches/fit.rs` from {games} made-up games. Do not edit.\n\n\
         /// The lead that makes a reading sure.\npub(crate) const MARGIN: f32 = {margin:.2};\n\
         /// The score of a reading with no flaw.\npub(crate) const FLAWLESS: f32 = {flawless:.2};\n\
         /// For each flaw, the sizes from which its cost rises, and how steeply.\n\
         #[allow(clippy::approx_constant)]\n#[rustfmt::skip]\n\
         pub(crate) const CURVES: [&[(f32, f32)]; crate::evidence::FLAWS.len()] = [\n"
    );
    for (flaw, name) in flaw_names().iter().enumerate() {
        let own = ramps.iter().filter(|ramp| ramp.flaw == flaw && ramp.slope > 0.0);
        let curve: Vec<String> = own.map(|ramp| format!("({:.3}, {:.3})", ramp.from, ramp.slope / ramp.unit)).collect();
        let _ = writeln!(text, "    &[{}], // {name}", curve.join(", "));
    }
    text + "];\n"
}
