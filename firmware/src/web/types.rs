//! The page's types, made from the API's. `UPDATE_TYPES=1 cargo test --lib types` writes them.

use ts_rs::{Config, TS};

use crate::daemon::{buttons, play, runs, settings, sim_controls, status};
use crate::games::jigsaw::replies as jigsaw;
use crate::games::tubes;
use crate::{happening, limit, progress, totals};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/page/js/generated.d.ts");
const HEAD: &str = "// Made from the daemon's Rust types by src/web/types.rs. Do not edit.\n\n\
    import type { Check, Section, Setting } from \"./types.js\";\n";

fn declaration<T: TS>() -> String {
    let text =
        format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&Config::new().with_large_int("number")));
    text.replace(" \n", "\n")
}

fn declarations() -> Vec<String> {
    vec![
        declaration::<status::Status>(),
        declaration::<status::State>(),
        declaration::<settings::Settings>(),
        declaration::<settings::SettingsEdit>(),
        declaration::<settings::StoredText>(),
        declaration::<settings::Example>(),
        declaration::<settings::Draft>(),
        declaration::<settings::Devices>(),
        declaration::<settings::Device>(),
        declaration::<settings::Phone>(),
        declaration::<status::ScreenKind>(),
        declaration::<status::Activity>(),
        declaration::<status::Kind>(),
        declaration::<status::Problem>(),
        declaration::<status::Part>(),
        declaration::<status::Measured>(),
        declaration::<status::KnownButtons>(),
        declaration::<status::ButtonName>(),
        declaration::<progress::Level>(),
        declaration::<status::RunProgress>(),
        declaration::<status::FinishedRun>(),
        declaration::<status::FinishedJob>(),
        declaration::<status::SimulatorStatus>(),
        declaration::<happening::Happening>(),
        declaration::<totals::LevelResult>(),
        declaration::<totals::Totals>(),
        declaration::<totals::RunSummary>(),
        declaration::<runs::RunList>(),
        declaration::<runs::RunHeading>(),
        declaration::<runs::Run>(),
        declaration::<runs::RunEntry>(),
        declaration::<limit::Limit>(),
        declaration::<tubes::read::Doubtful>(),
        declaration::<tubes::routes::TubeReadReply>(),
        declaration::<tubes::routes::TubePlanReply>(),
        declaration::<play::Solve>(),
        declaration::<play::Spot>(),
        declaration::<play::GameChoice>(),
        declaration::<buttons::Lesson>(),
        declaration::<super::api::Recognised>(),
        declaration::<sim_controls::DealRequest>(),
        declaration::<sim_controls::FaultRequest>(),
        declaration::<sim_controls::Pace>(),
        declaration::<jigsaw::Heading>(),
        declaration::<jigsaw::Puzzle>(),
        declaration::<jigsaw::PhotoHeading>(),
        declaration::<jigsaw::Photo>(),
        declaration::<jigsaw::Shape>(),
        declaration::<jigsaw::Solution>(),
        declaration::<jigsaw::Placement>(),
        declaration::<jigsaw::Side>(),
        declaration::<jigsaw::Fit>(),
        declaration::<set::Card>(),
        declaration::<set::Deck>(),
        declaration::<set::Trait>(),
        declaration::<set::Skill>(),
        declaration::<set::OverlayCard>(),
        declaration::<set::matches::Mode>(),
        declaration::<set::matches::Settings>(),
        declaration::<set::matches::Seat>(),
        declaration::<set::matches::Ruling>(),
        declaration::<set::matches::Claim>(),
        declaration::<set::matches::Tally>(),
        declaration::<set::matches::MatchView>(),
        declaration::<set::matches::Record>(),
        declaration::<crate::games::set::matches::Start>(),
        declaration::<crate::games::set::matches::Action>(),
        declaration::<crate::games::set::matches::Standing>(),
        declaration::<crate::games::set::pictures::Reading>(),
        declaration::<crate::games::set::pictures::PlacedCard>(),
        declaration::<crate::games::set::pictures::Sets>(),
    ]
}

#[test]
fn the_pages_types_are_those_of_the_api() {
    let fresh = format!("{HEAD}{}", declarations().concat());
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(FILE, &fresh).unwrap();
    }
    assert!(std::fs::read_to_string(FILE).unwrap() == fresh, "run `UPDATE_TYPES=1 cargo test --lib types`");
}
