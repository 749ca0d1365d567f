//! What the game shows at a moment, back to front.

use std::f32::consts::PI;
use std::time::Duration;

use super::{Game, Pour, Rule, Selection, WinLook, layout};
use crate::screen::{Area, Cell, Icon, Item, SCREEN_MM, Spot, TubeLook};

/// How far a selected tube rises, in cells.
const LIFT: f32 = 0.55;
/// The share of a water pour spent carrying the tube each way.
const CARRY: f32 = 0.25;
const BUBBLES: usize = 9;

impl Game {
    pub fn picture(&self, now: Duration) -> Vec<Item> {
        let skin = self.setup.skin;
        let mut items = vec![Item::Backdrop(skin)];
        if self.setup.restless {
            items.extend((0..BUBBLES).map(|index| bubble(index, now)));
        }
        items.push(Item::words(format!("LEVEL {}", self.level + 1), [75.0, 15.0], 6.5, skin.ink()));
        items.push(Item::Button { area: layout::MENU, icon: Icon::Menu, colour: skin.accent() });
        items.push(Item::Button { area: layout::RESTART, icon: Icon::Restart, colour: skin.accent() });
        if self.setup.banner {
            items.push(Item::Banner(layout::BANNER));
        }
        let shows_win = self.shows_win(now);
        if !(shows_win && self.setup.win_look == WinLook::Remove) {
            self.add_board(&mut items, now);
        }
        if shows_win {
            self.add_win(&mut items);
        }
        items
    }

    fn add_win(&self, items: &mut Vec<Item>) {
        let skin = self.setup.skin;
        let mut ink = [255, 214, 92];
        match self.setup.win_look {
            WinLook::Dim => items.push(Item::Panel { area: Area::SCREEN, radius: 0.0, colour: [4, 5, 14, 200] }),
            WinLook::Cover => {
                let area = Area { min: [4.0, 27.0], max: [146.0, 185.0] };
                items.push(Item::Panel { area, radius: 8.0, colour: [58, 44, 128, 255] });
            }
            WinLook::Remove => ink = skin.ink(),
        }
        items.push(Item::words("WELL DONE", [75.0, 88.0], 12.0, ink));
        items.push(Item::Panel { area: layout::NEXT, radius: 8.5, colour: [36, 168, 96, 255] });
        items.push(Item::words("NEXT", layout::NEXT.centre(), 7.0, [255; 3]));
    }

    fn add_board(&self, items: &mut Vec<Item>, now: Duration) {
        let mut tubes: Vec<TubeLook> = (0..self.tubes.len()).map(|index| self.resting_tube(index)).collect();
        if let Some(smudge) = self.smudge.filter(|smudge| now < smudge.until)
            && let Some(cell) = tubes[smudge.tube].cells.get_mut(smudge.level)
        {
            *cell = Cell::Colour(smudge.colour);
        }
        let mut in_front = Vec::new();
        if let Some(pour) = self.last_pour.filter(|_| !self.has_rested(Duration::ZERO, now)) {
            let progress = now.saturating_sub(pour.began).div_duration_f32(self.setup.pour_time);
            if self.setup.rule == Rule::Water {
                in_front = self.pour_water(&mut tubes, pour, progress);
            } else {
                in_front = self.throw_balls(&mut tubes, pour, progress);
            }
        } else if let Some(tube) = self.selected.map(|index| &mut tubes[index]) {
            match self.setup.selection {
                Selection::Glow => tube.glows = true,
                Selection::LiftedBall if tube.balls => {
                    in_front.extend(tube.cells.pop().map(|cell| tube.ball(cell, above(tube))));
                }
                _ => tube.mouth[1] -= LIFT * tube.cell,
            }
        }
        items.extend(tubes.into_iter().map(Item::Tube).chain(in_front));
    }

    fn resting_tube(&self, index: usize) -> TubeLook {
        let area = self.layout.tubes[index];
        let look = |(level, &colour)| if level < self.masked[index] { Cell::Masked } else { Cell::Colour(colour) };
        TubeLook {
            skin: self.setup.skin,
            mouth: [area.centre()[0], area.min[1]],
            size: area.size(),
            tilt: 0.0,
            cell: self.layout.cell,
            cells: self.tubes[index].cells.iter().enumerate().map(look).collect(),
            drained: 0.0,
            balls: self.setup.rule != Rule::Water,
            glows: false,
        }
    }

    /// Takes the source out of `tubes` and returns it in flight, with its stream.
    fn pour_water(&self, tubes: &mut Vec<TubeLook>, pour: Pour, progress: f32) -> Vec<Item> {
        let carried = ease(progress.min(1.0 - progress) / CARRY);
        let flowed = ((progress - CARRY) / (1.0 - 2.0 * CARRY)).clamp(0.0, 1.0);
        tubes[pour.to].drained = pour.count as f32 * (1.0 - flowed);
        let target = tubes[pour.to].clone();
        let mut source = tubes.remove(pour.from);
        let Some(&liquid) = target.cells.last() else { return Vec::new() };
        source.cells.iter_mut().take(pour.masked).for_each(|cell| *cell = Cell::Masked);
        source.cells.extend(vec![liquid; pour.count]);
        source.drained = pour.count as f32 * flowed;

        // The tube leans in from the middle of the screen, so that it stays on it.
        let side = if target.mouth[0] < SCREEN_MM[0] / 2.0 { -1.0 } else { 1.0 };
        let spout = [target.mouth[0] - side * 0.15 * source.size[0], target.mouth[1] - 0.75 * source.size[0]];
        source.mouth = between(source.mouth, spout, carried);
        source.tilt = side * carried * (62.0 + 22.0 * flowed);
        let mut items = Vec::new();
        if let Cell::Colour(colour) = liquid
            && (CARRY..1.0 - CARRY).contains(&progress)
        {
            let [r, g, b] = source.skin.liquid(colour);
            let surface = target.mouth[1] + target.size[1] - (target.cells.len() as f32 - target.drained) * target.cell;
            let [x, y] = target.mouth;
            let area = Area { min: [x - 0.8, y - 0.35 * source.size[0]], max: [x + 0.8, surface] };
            items.push(Item::Panel { area, radius: 0.8, colour: [r, g, b, 255] });
        }
        items.push(Item::Tube(source));
        items
    }

    /// Takes the moving balls out of the target and returns them on their way up, across and down.
    fn throw_balls(&self, tubes: &mut [TubeLook], pour: Pour, progress: f32) -> Vec<Item> {
        tubes[pour.from].cells.iter_mut().take(pour.masked).for_each(|cell| *cell = Cell::Masked);
        let settled = tubes[pour.to].cells.len() - pour.count;
        let moving = tubes[pour.to].cells.split_off(settled);
        let (source, target) = (&tubes[pour.from], &tubes[pour.to]);
        let throw = |(index, cell): (usize, Cell)| {
            let start = source.slot(source.cells.len() + pour.count - 1 - index);
            let path = [start, above(source), above(target), target.slot(settled + index)];
            let delay = 0.3 * index as f32 / pour.count as f32;
            let along = 3.0 * ((progress - delay) / (1.0 - delay)).clamp(0.0, 1.0);
            let leg = (along as usize).min(2);
            source.ball(cell, between(path[leg], path[leg + 1], ease(along - leg as f32)))
        };
        moving.into_iter().enumerate().map(throw).collect()
    }
}

/// Where a ball floats over a tube.
fn above(tube: &TubeLook) -> Spot {
    [tube.mouth[0], tube.mouth[1] - 0.7 * tube.cell]
}

fn between(from: Spot, to: Spot, share: f32) -> Spot {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

fn ease(share: f32) -> f32 {
    (1.0 - (PI * share.clamp(0.0, 1.0)).cos()) / 2.0
}

fn bubble(index: usize, now: Duration) -> Item {
    let mut random = fastrand::Rng::with_seed(index as u64);
    let (radius, speed) = (2.5 + 5.0 * random.f32(), 5.0 + 9.0 * random.f64());
    let span = f64::from(SCREEN_MM[1] + 2.0 * radius);
    let risen = ((random.f64() * span + speed * now.as_secs_f64()) % span) as f32;
    let x = SCREEN_MM[0] * (index as f32 + 0.5) / BUBBLES as f32 + 5.0 * (risen / 18.0).sin();
    let area = Area::around([x, SCREEN_MM[1] + radius - risen], [2.0 * radius; 2]);
    Item::Panel { area, radius, colour: [130, 170, 235, 48] }
}
