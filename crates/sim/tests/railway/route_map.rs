//! The route map.

use std::collections::BTreeSet;

use ensen_planning::RouteMap;

use crate::layouts::junction;
use crate::player::Player;

#[test]
fn a_route_map_keeps_to_eight_headings_and_shows_calls_trains_and_loads() {
    let mut game = junction(0.7, "");
    game.open_line(&["A", "B", "Junction", "Far"], 2);
    game.open_line(&["A", "Junction", "Branch"], 2);
    game.pass(3);
    let (map, names) =
        (RouteMap::of(&game), ["A", "B", "Junction", "Far", "Branch"].map(|name| game.id(name)));
    let station = |number: usize| map.stations.iter().find(|it| it.id == names[number]).unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|it| station(it).is_interchange),
        [true, false, true, false, false]
    );
    assert!(station(0).at.x < station(1).at.x && station(4).at.y > station(3).at.y);
    assert_eq!(
        map.stations.iter().map(|it| it.at.as_ivec2().to_array()).collect::<BTreeSet<_>>().len(),
        5
    );
    assert_eq!(
        (map.sections.len(), map.sections.iter().flat_map(|it| it.calls).filter(|it| !it).count()),
        (6, 2)
    );
    for leg in
        map.sections.iter().flat_map(|it| it.points.array_windows()).map(|[a, b]| (b - a).abs())
    {
        assert!(leg.min_element() < 1e-4 || (leg.x - leg.y).abs() < 1e-4, "{leg}");
    }
    assert_eq!(map.trains(&game).count(), 4);
    assert!(
        map.loads(&game).count() == 4
            && map.loads(&game).all(|(_, load)| load > 0.0 && load <= 1.0)
    );

    game.build(ensen_world::Order::Rename(names[0], "<A> & \u{1}".into())).unwrap();
    let folder = tempfile::tempdir().unwrap();
    ensen_formats::write_route_map(&folder.path().join("map.svg"), &game, &map).unwrap();
    let text = std::fs::read_to_string(folder.path().join("map.svg")).unwrap();
    assert!(
        text.contains("&lt;A&gt; &amp;")
            && !text.contains('\u{1}')
            && text.matches("<polyline").count() == 8
    );
}
