//! Trying guesses until one gives a board beyond doubt.

use image::RgbImage;
use vision::{Pyramid, View, flattenings};

use crate::attempt::Attempt;
use crate::layout::Reach;
use crate::ranking::{Purpose, Ranking};
use crate::scene::Scene;
use crate::seeds::{Seeds, Shapes};
use crate::trace::{Trace, draw_seeds};

/// Guesses are made in about this many pixels; the second size is for a board that is small in its picture.
const GUESSING_PIXELS: [f64; 2] = [450_000.0, 1_800_000.0];
/// A picture with a side shorter than this cannot hold a board.
const SHORTEST_SIDE: u32 = 32;
/// A guess with less than this share of the best one's merit is not tried.
const LEAST_MERIT: f32 = 0.12;
/// Two full tubes of a usual size have about this merit.
const GOOD_MERIT: f32 = 100.0;
/// The most guesses that are followed up, which bounds the time of a refusal.
const MOST_TRIES: usize = 18;
/// How many near misses are tried again with the outline learnt in other ways.
const MOST_SECOND_TRIES: usize = 2;

struct Search<'a> {
    pyramid: Pyramid<'a>,
    trace: &'a mut Trace,
    ranking: Ranking,
    tried: usize,
    second_tries: usize,
}

/// A flat view after some quarter turns, with its guesses.
struct Guesses {
    view: View,
    turns: usize,
    seeds: Vec<Seeds>,
}

impl Guesses {
    fn merit(&self) -> f32 {
        self.seeds.first().map_or(0.0, |seeds| seeds.merit)
    }
}

/// Every reading that was tried before one was sure, or the guesses ran out.
pub(crate) fn search(picture: &RgbImage, purpose: Purpose, trace: &mut Trace) -> Ranking {
    if picture.width().min(picture.height()) < SHORTEST_SIDE {
        return Ranking::new(purpose, true);
    }
    let pyramid = Pyramid::new(picture);
    let flats = flattenings(&pyramid);
    let zoom = |flat: &View, pixels: f64| (pixels / f64::from(flat.width) / f64::from(flat.height)).sqrt().min(1.5);
    let mut views: Vec<View> =
        flats.iter().map(|flat| flat.part(flat.area(), zoom(flat, GUESSING_PIXELS[0]))).collect();
    if zoom(&flats[0], GUESSING_PIXELS[0]) < 0.8 {
        views.insert(1, flats[0].part(flats[0].area(), zoom(&flats[0], GUESSING_PIXELS[1]).min(1.0)));
    }
    let ranking = Ranking::new(purpose, is_square_on(&flats[0]));
    let mut search = Search { pyramid, trace, ranking, tried: 0, second_tries: 0 };
    for (rank, view) in views.iter().enumerate() {
        search.at_every_turn(view, purpose, if rank == 0 { 4 } else { 2 });
        if search.ranking.is_sure() {
            break;
        }
    }
    search.ranking
}

impl Search<'_> {
    fn is_spent(&self) -> bool {
        self.tried >= MOST_TRIES || self.ranking.has_seen_enough()
    }

    fn guesses(&mut self, view: &View, turns: usize) -> Guesses {
        let view = (0..turns).fold(*view, |view, _| view.turned());
        if self.is_spent() {
            return Guesses { view, turns, seeds: Vec::new() };
        }
        let flat = self.pyramid.render(&view);
        let seeds = Shapes::of(&flat).seeds();
        self.trace.picture("flat", || flat);
        Guesses { view, turns, seeds }
    }

    fn at_every_turn(&mut self, view: &View, purpose: Purpose, tries: usize) {
        let upright = self.guesses(view, 0);
        if purpose == Purpose::Report {
            self.follow(&upright, tries);
            if self.ranking.is_sure() && self.ranking.is_clearly_upright(0) {
                return;
            }
        }
        let sideways = self.guesses(view, 1);
        let standing = if sideways.merit() > upright.merit() { [sideways, upright] } else { [upright, sideways] };
        for guesses in standing.iter().filter(|guesses| 2.0 * guesses.merit() > standing[0].merit()) {
            if purpose == Purpose::Play || guesses.turns != 0 {
                self.follow(guesses, tries);
            }
            if !self.ranking.is_clearly_upright(guesses.turns) {
                let flipped = self.guesses(view, guesses.turns + 2);
                self.follow(&flipped, tries);
            }
            if self.ranking.is_sure() {
                return;
            }
        }
    }

    /// Tries the likeliest guesses, until a reading at their turn is settled.
    fn follow(&mut self, guesses: &Guesses, tries: usize) {
        let likely = guesses.seeds.iter().take(tries).take_while(|seeds| seeds.merit > LEAST_MERIT * guesses.merit());
        for (rank, seeds) in likely.enumerate() {
            self.try_guess(seeds, guesses, Reach::Free);
            // A good guess that gives no sure board may have led to a wrong outline.
            let is_near_miss = rank == 0 && seeds.merit > GOOD_MERIT && !self.ranking.is_sure_at(guesses.turns);
            if is_near_miss && self.second_tries < MOST_SECOND_TRIES {
                self.second_tries += 1;
                self.try_guess(seeds, guesses, Reach::Tight);
                seeds.on_another_row().inspect(|seeds| self.try_guess(seeds, guesses, Reach::Free));
            }
        }
    }

    fn try_guess(&mut self, seeds: &Seeds, Guesses { view, turns, .. }: &Guesses, reach: Reach) {
        if self.is_spent() || self.ranking.is_settled_at(*turns) {
            return;
        }
        self.tried += 1;
        let Seeds { all, width, merit, .. } = seeds;
        self.trace.note(|| {
            format!("guess at turn {turns}: {} stacks {width:.1} px wide, merit {merit:.0}, {reach:?}", all.len())
        });
        let Some(scene) = Scene::around(seeds, view, &self.pyramid) else { return };
        self.trace.picture("guess", || draw_seeds(&scene.pixels, &scene.seeds));
        let attempts = Attempt::all_of(&scene, reach, self.trace);
        self.ranking.add(*turns, attempts, self.trace);
    }
}

/// Whether a view needed no tilt undone, as a screenshot does not.
fn is_square_on(view: &View) -> bool {
    let [[_, lean, _], [slope, ..], _] = view.map.rows();
    lean == 0.0 && slope == 0.0
}
