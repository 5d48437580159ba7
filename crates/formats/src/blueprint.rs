//! A blueprint's file: a scenario's `edits`, on bare land of its own size at height 0.

use std::path::Path;
use std::sync::Arc;

use ensen_world::{Blueprint, Builder, Catalogue, Change, Edit, Tile, TilePos, World};
use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::scenario::tramways::{TRAMWAY_LISTS, lay_tramway, tramways_of};
use crate::scenario::{Edits, SpanSpec};
use ensen_files::ron_text::{Source, options, place};
use ensen_files::{FileError, disk, write_atomically};

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BlueprintFile {
    version: u32,
    /// Its size. The name tells it from a scenario.
    #[serde(rename = "blueprint")]
    size: IVec2,
    edits: Edits,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    road_spans: Vec<SpanSpec>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tramways: Vec<Vec<TilePos>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tram_lanes: Vec<Vec<TilePos>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stops: Vec<(String, TilePos)>,
}

fn bare(catalogue: &Arc<Catalogue>, size: IVec2) -> World {
    World::new(catalogue.clone(), size, |_| Tile::flat(0))
}

pub fn write_blueprint(
    path: &Path,
    blueprint: &Blueprint,
    catalogue: &Arc<Catalogue>,
) -> Result<(), FileError> {
    let (mut parts, size) = (blueprint.parts.clone(), blueprint.size);
    parts.renumber();
    let world = World::new(catalogue.clone(), size, |at| blueprint.tile(at)).with_parts(parts);
    let [tramways, tram_lanes] = tramways_of(&world, [&[]; 2], &Default::default());
    let file = BlueprintFile {
        tramways,
        tram_lanes,
        stops: blueprint.stops.clone(),
        version: VERSION,
        size,
        road_spans: world.spans().map(SpanSpec::exactly).collect(),
        edits: Edits::between(&bare(catalogue, size), &world),
    };
    let layout = ron::ser::PrettyConfig::new().depth_limit(3).new_line("\n");
    write_atomically(path, |out| {
        writeln!(
            out,
            "{}",
            options().to_string_pretty(&file, layout).map_err(std::io::Error::other)?
        )
    })
}

pub fn read_blueprint(path: &Path, catalogue: &Arc<Catalogue>) -> Result<Blueprint, FileError> {
    let source = Source::new(path.display(), disk::read(path, disk::MAX_MAP_MIB)?)?;
    let BlueprintFile { size, edits, road_spans, tramways, tram_lanes, stops, .. } =
        source.parse_up_to(VERSION, "blueprint", |file: &BlueprintFile| file.version)?;
    if size.min_element() < 1 || size.max_element() > Blueprint::MAX_SIDE {
        return Err(source.locate(vec![(
            place!["blueprint"],
            format!("a blueprint is 1 to {} tiles a side", Blueprint::MAX_SIDE),
        )]));
    }
    let mut world = bare(catalogue, size);
    let (mut faults, mut spans) = (edits.apply(&mut world), Vec::new());
    for (index, spec) in road_spans.iter().enumerate() {
        match spec.span(&Builder::on(&world), false) {
            Ok(span) => spans.push(span),
            Err((_, cause)) => faults.push((place!["road_spans", index], cause)),
        }
    }
    world.apply(&Edit {
        changes: spans.iter().map(|&span| Change::Span(None, Some(span))).collect(),
        price: 0,
    });
    for (number, list) in [tramways, tram_lanes].iter().enumerate() {
        for (index, points) in list.iter().enumerate() {
            let laid = lay_tramway(points, number == 1, &mut world);
            faults
                .extend(laid.err().map(|(_, cause)| (place![TRAMWAY_LISTS[number], index], cause)));
        }
    }
    let strays =
        stops.iter().enumerate().filter(|(_, it)| world.stop_headings(it.1).next().is_none());
    faults.extend(
        strays
            .map(|(index, _)| (place!["stops", index], "a stop needs a straight road".to_owned())),
    );
    let mut blueprint = Blueprint { stops, ..Blueprint::of(&world, world.area(), 0) };
    blueprint.parts.spans = spans;
    if faults.is_empty() { Ok(blueprint) } else { Err(source.locate(faults)) }
}
