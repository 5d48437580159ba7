//! The steps of a tutorial that a game has come to.

use std::sync::LazyLock;

use ensen_files::ron_text::options;
use ensen_sim::{Consequence, Game, Lesson, Sign};
use ensen_world::TilePos;

use crate::open::MAPS;
use crate::scenario::Scenario;

static BUILT_IN: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
    let text = MAPS.get_file("tutorial.ron").expect("it is built in").contents();
    let scenario: Scenario = options().from_bytes(text).expect("the tests play it");
    let consequences = scenario.events.into_iter().flat_map(|event| event.then);
    consequences
        .filter_map(|it| if let Consequence::Teach(lesson) = it { Some(lesson) } else { None })
        .collect()
});

/// A scenario with `tutorial: true` borrows the built-in one's, fitted to its own map.
pub fn lessons_of(game: &Game) -> Vec<Lesson> {
    let is_of_freight = |it: &Lesson| {
        it.until.iter().any(|sign| matches!(sign, Sign::FreightMap | Sign::FreightLine))
    };
    let borrowed = game.rules().is_tutorial.then(|| {
        let has_industry = game.world().industries().next().is_some();
        BUILT_IN.iter().filter(move |it| has_industry || !is_of_freight(it)).map(|lesson| {
            let marks = ends(game).into_iter().flatten().zip(&lesson.marks);
            Lesson {
                marks: marks.map(|(at, (_, words))| (at, words.clone())).collect(),
                ..lesson.clone()
            }
        })
    });
    borrowed.into_iter().flatten().chain(game.lessons().cloned()).collect()
}

/// Beside the first two towns, on the row that lies between them.
fn ends(game: &Game) -> Option<[TilePos; 2]> {
    let [west, east, ..] = game.world().towns() else { return None };
    Some([west.at.x - 2, east.at.x + 2].map(|x| TilePos::new(x, (west.at.y + east.at.y) / 2)))
}
