//! A train and a line on their own, for `ensen running-time`.

use std::path::Path;

use ensen_sim::dynamics::{Effort, Stretch, Traction, running_time};
use serde::Deserialize;

use ensen_files::FileError;
use ensen_files::ron_text::{Fault, Source, place};

const MAX_LENGTH_M: f64 = 10_000_000.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RunFile {
    train: Train,
    length_m: f64,
    sections: Vec<Section>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Train {
    length_m: f64,
    mass_t: f64,
    rotating_mass_factor: f64,
    top_speed_kmh: f64,
    braking_ms2: f64,
    resistance_n: (f64, f64, f64),
    effort_kn: Vec<(f64, f64)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    start_m: f64,
    limit_kmh: f64,
    gradient_permille: f64,
}

/// The shortest time over the line, in seconds.
pub fn running_time_of(path: &Path) -> Result<f64, FileError> {
    let source = Source::new(
        path.display(),
        ensen_files::disk::read(path, ensen_files::disk::MAX_MODEL_MIB)?,
    )?;
    let file: RunFile = source.parse()?;
    let faults = file.faults();
    if !faults.is_empty() {
        return Err(source.locate(faults));
    }
    let RunFile { train, length_m, sections } = file;
    let traction = Traction {
        length: train.length_m,
        mass: train.mass_t * 1000.0,
        rotating_mass_factor: train.rotating_mass_factor,
        top_speed: train.top_speed_kmh / 3.6,
        braking: train.braking_ms2,
        resistance: train.resistance_n.into(),
        effort: Effort::Curve(
            train.effort_kn.iter().map(|(kmh, kn)| (kmh / 3.6, kn * 1000.0)).collect(),
        ),
    };
    let ends = sections.iter().skip(1).map(|next| next.start_m).chain([length_m]);
    let line = sections.iter().zip(ends).map(|(section, end)| Stretch {
        length: end - section.start_m,
        limit: section.limit_kmh / 3.6,
        gradient: section.gradient_permille,
    });
    running_time(&traction, line, 0.0, length_m).map_err(|stalled| {
        let section = sections.partition_point(|section| section.start_m <= stalled.0) - 1;
        source.locate(vec![(place!["sections", section], stalled.to_string())])
    })
}

impl RunFile {
    fn faults(&self) -> Vec<Fault> {
        let Self { train, length_m, sections } = self;
        let mut faults = Vec::new();
        let mut require = |holds: bool, place, cause: &str| {
            faults.extend((!holds).then(|| (place, cause.to_owned())))
        };
        let is_positive = |value: f64| value.is_finite() && value > 0.0;
        let figures = [
            ("length_m", train.length_m),
            ("mass_t", train.mass_t),
            ("rotating_mass_factor", train.rotating_mass_factor),
            ("top_speed_kmh", train.top_speed_kmh),
            ("braking_ms2", train.braking_ms2),
        ];
        for (name, value) in figures {
            require(is_positive(value), place!["train", name], "this must be a number above 0");
        }
        let is_finite = <[f64; 3]>::from(train.resistance_n).iter().all(|term| term.is_finite());
        require(is_finite, place!["train", "resistance_n"], "these must be numbers");
        require(
            !train.effort_kn.is_empty(),
            place!["train", "effort_kn"],
            "there must be at least one point",
        );
        for (index, point) in train.effort_kn.iter().enumerate() {
            let rises = index == 0 || point.0 > train.effort_kn[index - 1].0;
            require(
                rises && (point.0 + point.1).is_finite(),
                place!["train", "effort_kn", index],
                "speeds must be numbers that rise",
            );
        }
        require(
            is_positive(*length_m) && *length_m <= MAX_LENGTH_M,
            place!["length_m"],
            "this must be above 0, and at most 10,000 km",
        );
        require(
            sections.first().is_some_and(|first| first.start_m == 0.0),
            place!["sections", 0],
            "the first section must start at 0",
        );
        for (index, section) in sections.iter().enumerate() {
            let follows = index == 0 || section.start_m > sections[index - 1].start_m;
            require(
                follows && section.start_m < *length_m,
                place!["sections", index, "start_m"],
                "sections must start in order, before the line's end",
            );
            require(
                is_positive(section.limit_kmh),
                place!["sections", index, "limit_kmh"],
                "this must be a number above 0",
            );
            require(
                section.gradient_permille.is_finite(),
                place!["sections", index, "gradient_permille"],
                "this must be a number",
            );
        }
        faults
    }
}
