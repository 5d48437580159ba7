//! A change to what saves hold is a decision, so it shows up as a change to `schema.ron`.

use ensen_stored::*;
use serde_reflection::{Tracer, TracerConfig};

#[test]
fn the_stored_types_are_those_in_the_snapshot() {
    let mut tracer = Tracer::new(TracerConfig::default());
    macro_rules! trace {
        ($($type:ty),*) => { $(tracer.trace_simple_type::<$type>().unwrap();)* };
    }
    // Each enum is traced by itself, to reach all its variants. `registry` fails if one is missing.
    trace!(Project, Ask, CareerNews, Difficulty, Strength);
    trace!(Bed, Signal, PlatformStyle, Sides, Goal, Outcome, AccountId, Zone, Story, Hold, Days);
    trace!(IndustryNews);
    trace!(Meter, Wait, YardMove, JamKind, Side, Mishaps, RoadKind, Label, Session, Map, Game);
    let layout = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
    let schema = ron::ser::to_string_pretty(&tracer.registry().unwrap(), layout).unwrap() + "\n";
    if schema != include_str!("schema.ron") {
        let found = concat!(env!("CARGO_TARGET_TMPDIR"), "/schema.ron");
        std::fs::write(found, schema).unwrap();
        panic!("the format has changed. If older saves still open, copy {found} over the snapshot");
    }
}
