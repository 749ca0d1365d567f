//! Reading the simulator's skins, none of which the network was trained on.

use std::time::Duration;

use image::{Rgb, RgbImage, imageops};
use mines::{Cell, Position, ReadError, analyse, draft, read};
use sim::apps::mines::{MinesDeal, MinesGame, MinesSkin};
use sim::{App, BareTablet, Tap};

fn press(game: &mut MinesGame, cell: usize, milliseconds: u64) {
    let held = Duration::from_millis(milliseconds);
    game.touch(Tap::on(game, game.square_area(cell).centre(), held, held));
}

fn position_of(game: &MinesGame) -> Position {
    Position::try_from(game.rows()).unwrap()
}

/// A game after an opening in its middle and two rounds of safe taps, with a few of its mines flagged.
fn half_played(deal: MinesDeal, seed: u64) -> MinesGame {
    let mut game = MinesGame::new(deal, seed);
    press(&mut game, deal.rows / 2 * deal.columns + deal.columns / 2, 50);
    for _ in 0..2 {
        analyse(&position_of(&game), None)
            .unwrap()
            .safe
            .into_iter()
            .skip(1)
            .for_each(|cell| press(&mut game, cell, 50));
    }
    analyse(&position_of(&game), None)
        .unwrap()
        .certain
        .into_iter()
        .step_by(2)
        .for_each(|cell| press(&mut game, cell, 500));
    game
}

fn screenshot(game: MinesGame, pixels_per_mm: f32) -> (RgbImage, Position) {
    let position = position_of(&game);
    (RgbImage::clone(&BareTablet::new(game, pixels_per_mm as _).screenshot(Duration::ZERO)), position)
}

fn skinned(mut deal: MinesDeal, skin: MinesSkin) -> MinesDeal {
    deal.skin = skin;
    deal
}

#[test]
fn every_skin_is_read_at_every_size() {
    let sizes = [(MinesDeal::new(5, 5, 5), 2.0), (MinesDeal::new(9, 12, 20), 2.0), (MinesDeal::new(30, 16, 99), 4.0)];
    for (seed, skin) in (1..).zip(MinesSkin::ALL) {
        for (deal, scale) in sizes {
            for game in [MinesGame::new(skinned(deal, skin), seed), half_played(skinned(deal, skin), seed)] {
                let (picture, position) = screenshot(game, scale);
                assert_eq!(read(&picture).map(|board| board.position), Ok(position), "{skin:?} {deal:?}");
            }
        }
    }
}

#[test]
fn a_first_opening_in_a_corner_is_read_though_no_digit_says_which_side_is_covered() {
    for (seed, skin) in (0..24).zip(MinesSkin::ALL.into_iter().cycle()) {
        let mut deal = skinned(MinesDeal::new(9, 9, 10), skin);
        deal.opens_first = true;
        let mut game = MinesGame::new(deal, seed);
        press(&mut game, 0, 50);
        let (picture, position) = screenshot(game, 2.0);
        assert_eq!(read(&picture).map(|board| board.position), Ok(position), "{skin:?} {seed}");
    }
}

#[test]
fn a_board_of_a_hundred_by_a_hundred_is_read() {
    let (picture, position) = screenshot(half_played(MinesDeal::new(100, 100, 1300), 1), 12.0);
    assert_eq!(read(&picture).map(|board| board.position), Ok(position));
}

#[test]
fn a_small_board_is_found_on_a_large_desktop_with_its_corners_and_its_counter() {
    let game = half_played(MinesDeal::new(9, 9, 17), 2);
    let corner = game.square_area(0).min.map(|mm| 2.0 * f64::from(mm));
    let (window, position) = screenshot(game, 2.0);
    let mut desktop = RgbImage::from_fn(1920, 1080, |x, y| Rgb([40, (60 + y / 16) as u8, (90 + x / 24) as u8]));
    imageops::overlay(&mut desktop, &window, 1400, 333);
    let board = read(&desktop).unwrap();
    assert!(position.count(Cell::Flag) > 0);
    assert_eq!((board.position, board.mines), (position, Some(17)));
    assert!(board.grid.corners()[0].distance([corner[0] + 1400.0, corner[1] + 333.0].into()) < 3.0);
}

#[test]
fn a_blotted_cell_is_refused_by_name() {
    let game = half_played(skinned(MinesDeal::new(9, 9, 14), MinesSkin::Tiles), 3);
    let position = position_of(&game);
    let cell = position.cells().iter().position(|&cell| cell == Cell::Open(2)).unwrap();
    let [left, top] = game.square_area(cell).min.map(|mm| (4.0 * mm) as u32 + 10);
    let mut picture = screenshot(game, 4.0).0;
    for (x, y) in
        (0..28_u32).flat_map(|y| (0..28).map(move |x| (x, y))).filter(|(x, y)| x % 11 < 4 || y.abs_diff(*x) < 3)
    {
        picture.put_pixel(left + x, top + y, Rgb([30, 30, 30]));
    }
    assert_eq!(read(&picture), Err(ReadError::Unsure { place: position.size().place(cell) }));
    assert_eq!(draft(&picture).unwrap().position.size(), position.size());
}

#[test]
fn a_board_that_the_picture_cuts_through_is_refused() {
    let game = MinesGame::new(MinesDeal::new(9, 9, 10), 1);
    let cut = (4.0 * game.square_area(7).centre()[0]) as u32 + 3;
    let picture = screenshot(game, 4.0).0;
    assert_eq!(read(&imageops::crop_imm(&picture, 0, 0, cut, picture.height()).to_image()), Err(ReadError::Partial));
}

#[test]
fn pictures_with_no_board_are_refused_at_any_size() {
    let mut random = fastrand::Rng::with_seed(1);
    for (width, height) in [(0, 0), (1, 1), (3, 900), (900, 2), (33, 40), (64, 64), (200, 160)] {
        let noise = RgbImage::from_fn(width, height, |_, _| Rgb([random.u8(..); 3]));
        assert!(read(&noise).is_err() && read(&RgbImage::new(width, height)).is_err());
    }
}
