//! Reading made-up games, whose truth is known.

use image::imageops::{crop_imm, rotate90};
use image::{Rgb, RgbImage};
use imageproc::drawing::draw_filled_rect_mut;
use imageproc::rect::Rect;
use puzzle::{Board, Cell, Rule};
use reader::{Cause, ReadError, read, read_any_way_up};
use skins::{Level, Shape, Shot, Skin, Style};

const HALF_PLAYED: [&[u8]; 6] = [&[0, 1, 1, 2], &[], &[2, 0, 1], &[3, 3, 3, 3], &[1, 2, 0, 0], &[2]];

/// A screenshot of a board in one row of plain test tubes.
fn plain(rule: Rule, tubes: &[&[u8]]) -> Skin {
    let mut skin = (0..).map(|seed| Skin::styled(seed, None)).find(|skin| skin.level.board.rule == rule).unwrap();
    skin.level = Level { board: Board::new(rule, 4, tubes), lifted: None, padlock: false };
    skin.camera = None;
    let look = &mut skin.look;
    (look.rows, look.shape, look.outline_opacity, look.corks, look.symbols) =
        (1, Shape::Straight(0.5), 1.0, false, false);
    skin
}

fn paint_cell(shot: &mut Shot, tube: usize, level: usize, srgb: [u8; 3]) {
    let (at, slots) = (shot.slots[tube][level], &shot.slots[tube]);
    let (width, height) = (0.85 * shot.tube_width, slots[0].distance(slots[1]));
    let cell = Rect::at((at.x - width / 2.0) as i32, (at.y - height / 2.0) as i32).of_size(width as u32, height as u32);
    draw_filled_rect_mut(&mut shot.picture, cell, Rgb(srgb));
}

#[test]
fn most_games_are_read_with_every_place_located_and_none_is_misread() {
    let mut right = 0;
    for seed in 40..70 {
        let shot = Skin::seeded(seed).shoot();
        let Ok(reading) = read(&shot.picture) else { continue };
        assert!(shot.shows(&reading.board), "seed {seed}");
        let found = reading.tubes.iter().flat_map(|tube| &tube.slots);
        let worst = found.zip(shot.slots.concat()).map(|(found, truth)| found.distance(truth)).fold(0.0, f64::max);
        assert!(reading.lifted.is_some() || worst < 0.3 * shot.tube_width, "seed {seed}: {worst} px");
        right += 1;
    }
    assert!(right >= 28, "{right} of 30");
}

#[test]
fn every_style_is_read_from_screenshots() {
    for (style, seed) in Style::ALL.into_iter().flat_map(|style| [(style, 1), (style, 2), (style, 3)]) {
        let mut skin = Skin::styled(seed, Some(style));
        skin.camera = None;
        let shot = skin.shoot();
        assert_eq!(read(&shot.picture).map(|reading| shot.shows(&reading.board)), Ok(true), "{style:?} {seed}");
    }
}

#[test]
fn games_that_invite_a_wrong_capacity_or_a_tube_too_many_or_too_few_are_not_misread() {
    for seed in [60_083, 60_190, 60_266, 60_438] {
        let shot = Skin::seeded(seed).shoot();
        assert_eq!(read(&shot.picture).ok().and_then(|reading| shot.mistake_in(&reading.board)), None, "seed {seed}");
    }
}

#[test]
fn symbols_tell_apart_two_colours_that_are_nearly_the_same() {
    let mut skin = plain(Rule::Water, &HALF_PLAYED);
    skin.look.symbols = true;
    skin.look.palette[1] = skin.look.palette[0].map(|level| level.saturating_add(3));
    let shot = skin.shoot();
    assert!(shot.shows(&read(&shot.picture).unwrap().board));
}

#[test]
fn colours_may_fill_two_tubes_while_a_cell_is_hidden() {
    let mut skin = plain(
        Rule::Water,
        &[&[0, 0, 0, 1], &[0, 2, 1, 2], &[1, 2, 0, 2], &[1, 1, 1, 0], &[1, 0, 0, 2], &[2, 2, 1, 2], &[], &[]],
    );
    skin.level.board.tubes[5].cells[0] = Cell::Hidden;
    let shot = skin.shoot();
    assert!(shot.shows(&read(&shot.picture).unwrap().board));
}

#[test]
fn a_round_foot_shows_which_way_up_full_tubes_stand() {
    let shot = plain(Rule::Ball, &[&[0, 1, 2, 2], &[], &[1, 0, 2, 0], &[], &[2, 1, 1, 0]]).shoot();
    for picture in [shot.picture.clone(), rotate90(&rotate90(&shot.picture))] {
        assert!(shot.shows(&read_any_way_up(&picture).unwrap().board));
    }
}

#[test]
fn every_quarter_turn_gives_the_same_board() {
    let shot = plain(Rule::Water, &HALF_PLAYED).shoot();
    let mut picture = shot.picture.clone();
    for turns in 0..4 {
        assert!(shot.shows(&read_any_way_up(&picture).unwrap().board), "{turns} quarter turns");
        picture = rotate90(&picture);
    }
}

#[test]
fn a_selected_tube_is_named_and_given_where_it_rests() {
    for rule in [Rule::Water, Rule::Ball] {
        let mut skin = plain(rule, &HALF_PLAYED);
        skin.level.lifted = Some(2);
        let shot = skin.shoot();
        let reading = read(&shot.picture).unwrap();
        assert!(shot.shows(&reading.board));
        assert_eq!(reading.lifted, Some(2));
        assert!(reading.tubes[2].slots[1].distance(shot.slots[2][1]) < 0.2 * shot.tube_width);
    }
}

#[test]
fn hidden_cells_are_not_grey_liquid_and_a_padlocked_tube_is_left_out() {
    let mut skin = plain(Rule::Water, &HALF_PLAYED);
    skin.look.palette[1] = [135; 3];
    skin.level.board.tubes[0].cells[0] = Cell::Hidden;
    skin.level.board.tubes[4].cells[..2].fill(Cell::Hidden);
    skin.level.padlock = true;
    let shot = skin.shoot();
    let reading = read(&shot.picture).unwrap();
    assert!(shot.shows(&reading.board));
    assert_eq!(reading.colours[0].name, "grey");
}

#[test]
fn a_cell_that_looks_like_another_colour_is_doubted_not_guessed() {
    let skin = plain(Rule::Water, &HALF_PLAYED);
    let mut shot = skin.shoot();
    paint_cell(&mut shot, 4, 1, skin.look.palette[3]);
    let Err(ReadError::Doubt { cells, .. }) = read(&shot.picture) else { panic!("no doubt") };
    assert!(cells.iter().any(|cell| (cell.tube, cell.level) == (4, 1)), "{cells:?}");
}

#[test]
fn a_smudge_on_a_small_board_is_a_doubt_to_be_corrected() {
    let mut shot = plain(Rule::Water, &[&[0, 1, 1, 2], &[2, 0, 1, 0], &[1, 2, 0, 2], &[], &[]]).shoot();
    paint_cell(&mut shot, 1, 2, [120, 100, 70]);
    let Err(ReadError::Doubt { cells, .. }) = read_any_way_up(&shot.picture) else { panic!("no doubt") };
    assert!(cells.iter().any(|cell| (cell.tube, cell.level) == (1, 2)), "{cells:?}");
}

#[test]
fn an_empty_tube_that_is_covered_or_cut_off_is_not_overlooked() {
    let mut shot = plain(Rule::Water, &HALF_PLAYED).shoot();
    let (x, width) = (shot.slots[1][0].x, shot.tube_width);
    let ground = shot.picture[(1, shot.picture.height() / 2)];
    let cover = Rect::at((x - 0.64 * width) as i32, 0).of_size((1.28 * width) as u32, shot.picture.height());
    draw_filled_rect_mut(&mut shot.picture, cover, ground);
    assert!(read(&shot.picture).is_err());

    let shot = plain(Rule::Water, &[&[0, 1, 1, 2], &[2, 0, 1, 0], &[1, 2, 0, 2], &[], &[]]).shoot();
    let cut = crop_imm(&shot.picture, 0, 0, shot.slots[4][0].x as u32, shot.picture.height()).to_image();
    let Err(ReadError::Doubt { cells, .. }) = read(&cut) else { panic!("no doubt") };
    assert_eq!(cells[0].cause, Cause::CutOff);
}

#[test]
fn a_board_that_does_not_show_its_capacity_can_be_played_but_is_not_reported() {
    let picture = plain(Rule::Water, &[&[0, 0, 0, 0], &[1, 1], &[2, 2, 2, 2], &[1, 1], &[]]).shoot().picture;
    assert!(matches!(read(&picture), Err(ReadError::Doubt { cells, .. }) if cells[0].cause == Cause::Capacity));
    let board = read_any_way_up(&picture).unwrap().board;
    assert_eq!(board.tubes[1].cells.len(), board.tubes[3].room());
}

#[test]
fn dialogs_and_sorted_boards_are_not_read() {
    for seed in 0..4 {
        let mut skin = Skin::seeded(seed);
        (skin.dialog, skin.camera) = (true, None);
        assert!(read(&skin.shoot().picture).is_err(), "seed {seed}");
    }
    let sorted = plain(Rule::Ball, &[&[0; 4], &[], &[1; 4], &[2; 4]]).shoot().picture;
    assert!(matches!(read(&sorted), Err(ReadError::NoBoard { .. })));
    assert!(read_any_way_up(&sorted).unwrap().board.is_sorted());
}

#[test]
fn noise_and_patterns_of_any_size_give_no_board() {
    let mut random = fastrand::Rng::with_seed(1);
    for (width, height, block) in [(0, 0, 1), (1, 900, 1), (33, 32, 1), (3000, 40, 7), (160, 200, 1), (200, 260, 14)] {
        let blocks =
            RgbImage::from_fn(width / block + 1, height / block + 1, |_, _| Rgb([0; 3].map(|_| random.u8(..))));
        assert!(read(&RgbImage::from_fn(width, height, |x, y| blocks[(x / block, y / block)])).is_err());
    }
}

#[test]
fn a_broad_shine_on_close_tapering_tubes_loses_neither_the_last_tube_nor_the_bottom_cells() {
    const LIQUIDS: [[u8; 3]; 4] = [[255, 0, 0], [0, 68, 255], [0, 204, 0], [255, 221, 0]];
    let tubes: [&[u8]; 6] = [&[0, 1, 0, 1], &[1, 2, 2, 3], &[3, 2, 1, 0], &[2, 3, 0, 3], &[], &[]];
    let (first, spacing, top, half_width, cell) = (250.0, 62.0, 76.0, 24.0, 35.0);
    let picture = RgbImage::from_fn(810, 1080, |x, y| {
        let tube = ((x as f32 - first) / spacing).round();
        let (out, down) = (x as f32 - first - tube * spacing, (y as f32 - top) / cell);
        let half = half_width * (1.0 - ((down - 2.0).max(0.0) / 2.05).powi(2)).max(0.0).sqrt();
        if !(0.0..6.0).contains(&tube) || !(0.0..4.05).contains(&down) || out.abs() > half {
            return Rgb([100, 62, 232]);
        } else if out.abs() > half - 3.0 {
            return Rgb([225, 220, 250]);
        }
        let level = 3 - (down as usize).min(3);
        let liquid = tubes[tube as usize].get(level).map(|&colour| LIQUIDS[usize::from(colour)]);
        let shine = if (-12.0..-4.0).contains(&out) { 70 } else { 0 };
        Rgb(liquid.map_or([108, 72, 233], |srgb| srgb.map(|it| it.saturating_add(shine))))
    });
    assert_eq!(read(&picture).unwrap().board, Board::new(Rule::Water, 4, tubes));
}
