//! `tubebot solve`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use puzzle::{Limit, Limits, ParseOptions, Pour, Puzzle, Rule, Travel, Verdict};
use serde::Serialize;

use crate::board_art;
use crate::exit::{Failure, OrExit, Status};
use crate::output::Output;

/// Enough of a file to tell its kind, and all of any board.
const HEAD_BYTES: u64 = puzzle::MAX_FILE_BYTES as u64 + 1;

#[derive(clap::Args)]
pub struct Args {
    /// A picture, or a board in JSON or typed one tube a line; - is standard input
    file: PathBuf,
    /// water pours a whole run, ball moves one cell [default: what the file shows, else water]
    #[arg(long)]
    rule: Option<Rule>,
    /// Cells that a tube holds, in a typed or JSON board [default: what the file says, else the fullest tube]
    #[arg(long, value_name = "CELLS")]
    capacity: Option<usize>,
    /// The tubes of a typed or JSON board are written top cell first
    #[arg(long)]
    top_first: bool,
    /// Answer with the best found by then
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Duration,
    /// The most memory for the search
    #[arg(long, value_name = "MB", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it must be a number of seconds above 0")
}

/// What a file held.
struct Input {
    puzzle: Puzzle,
    /// The colours as a picture showed them; empty for a written board.
    seen: Vec<[u8; 3]>,
}

/// The result for programs.
#[derive(Serialize)]
struct Answer {
    status: &'static str,
    moves: Vec<[usize; 2]>,
    optimal: bool,
    lower_bound: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    one_more_tube_helps: Option<bool>,
}

pub fn run(args: &Args, output: Output) -> Result<(), Failure> {
    let Input { puzzle, seen } = load(args)?;
    let memory_bytes = (args.memory_limit as usize).saturating_mul(1_000_000);
    let limits = Limits { time: args.time_limit, memory_bytes, ..Limits::default() };
    let travel = puzzle.centers.as_deref().map(Travel::between_centers);
    let verdict = puzzle::solve(&puzzle.board, travel.as_ref(), &limits)
        .map_err(|error| Status::BadInput.because(error.naming(&puzzle.names)))?;
    let (art, words) = (board_art::draw(&puzzle, &seen), in_words(&puzzle, &verdict));
    output.result(&answer(&puzzle, &verdict), &words.as_ref().map_or(art.clone(), |plan| format!("{art}\n\n{plan}")));
    words.map(drop).map_err(|reason| Status::CannotDo.because(reason))
}

/// Tells a file's kind by its content, and reads it.
fn load(args: &Args) -> Result<Input, Failure> {
    let name = if args.file == Path::new("-") { "standard input".to_owned() } else { args.file.display().to_string() };
    let mut bytes = Vec::new();
    let opened =
        open(&args.file).and_then(|mut file| file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map(|_| file));
    let _rest = opened.with_context(|| format!("cannot read {name}")).or_exit(Status::BadInput)?;
    let options = ParseOptions { rule: args.rule, capacity: args.capacity, top_first: args.top_first };
    let puzzle = Puzzle::parse(&bytes, &options).context(name).or_exit(Status::BadInput)?;
    Ok(Input { puzzle, seen: Vec::new() })
}

fn open(path: &Path) -> std::io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) })
}

fn answer(puzzle: &Puzzle, verdict: &Verdict) -> Answer {
    let moves = |pours: &[Pour]| pours.iter().map(|pour| [pour.from + 1, pour.to + 1]).collect();
    let bare = |status, lower_bound| Answer {
        status,
        moves: Vec::new(),
        optimal: false,
        lower_bound,
        one_more_tube_helps: None,
    };
    match *verdict {
        Verdict::Solved { ref pours, optimal, lower_bound } => {
            Answer { moves: moves(pours), optimal, ..bare("solved", Some(lower_bound)) }
        }
        Verdict::Hidden { ref pours } => Answer { moves: moves(pours), ..bare("hidden", Some(puzzle.board.borders())) },
        Verdict::Unsolvable { one_more_tube_helps } => Answer { one_more_tube_helps, ..bare("unsolvable", None) },
        Verdict::GaveUp { lower_bound, .. } => bare("gave-up", Some(lower_bound)),
    }
}

/// The plan for a person, or why there is none.
fn in_words(puzzle: &Puzzle, verdict: &Verdict) -> Result<String, String> {
    match *verdict {
        Verdict::Solved { ref pours, .. } if pours.is_empty() => Ok("The board is already sorted.".into()),
        Verdict::Solved { ref pours, optimal, lower_bound } => {
            let count = if pours.len() == 1 { "1 pour".to_owned() } else { format!("{} pours", pours.len()) };
            let proof = match optimal {
                true => "the fewest possible".to_owned(),
                false => format!("the best found within the limits; no plan has fewer than {lower_bound}"),
            };
            Ok(format!("{}\nSorted in {count}, {proof}.", numbered(puzzle, pours)))
        }
        Verdict::Hidden { ref pours } => {
            let tube = pours.last().map_or(0, |pour| pour.from + 1);
            Ok(format!(
                "{}\nThat uncovers a hidden cell in tube {tube}. Solve again once you see it.",
                numbered(puzzle, pours)
            ))
        }
        Verdict::Unsolvable { one_more_tube_helps } => Err(format!(
            "it is proved that this board cannot be sorted{}",
            match one_more_tube_helps {
                Some(true) => "; one more empty tube would do",
                Some(false) => ", even with one more empty tube",
                None => "",
            }
        )),
        Verdict::GaveUp { limit, .. } => Err(format!(
            "gave up with neither a plan nor a proof that there is none: {}",
            match limit {
                Limit::Memory => "memory ran out; raise --memory-limit",
                Limit::Knowledge => "it depends on hidden cells that no pour can uncover",
                Limit::Time | Limit::Effort | Limit::Cancelled => "time ran out; raise --time-limit",
            }
        )),
    }
}

fn numbered(puzzle: &Puzzle, pours: &[Pour]) -> String {
    let mut board = puzzle.board.clone();
    board.infer_hidden();
    let line = |(index, &pour): (usize, &Pour)| {
        let colour =
            board.tubes[pour.from].cells.last().map(|&cell| board_art::label(puzzle, cell)).unwrap_or_default();
        let amount = match board.pour(pour) {
            1 => String::new(),
            cells => format!(" ×{cells}"),
        };
        format!("{:>3}.  {:>2} → {:<2}  {colour}{amount}\n", index + 1, pour.from + 1, pour.to + 1)
    };
    pours.iter().enumerate().map(line).collect()
}
