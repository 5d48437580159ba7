//! A scenario's top-level figures, which are checked before anything is built.

use ensen_art::Zoom;
use ensen_files::ron_text::{Fault, place};
use ensen_sim::{Goal, RulesError, ScenarioRules};
use ensen_world::{Catalogue, MAP_SIDES, TileRect};

use super::Scenario;
use super::format::is_default;
use super::lines::find_stock;
use super::site::on_map;

impl Scenario {
    pub(super) fn rules(&self, catalogue: &Catalogue) -> Result<ScenarioRules, Vec<Fault>> {
        let (least, most) = MAP_SIDES.into_inner();
        let is_map = MAP_SIDES.contains(&self.size.0) && MAP_SIDES.contains(&self.size.1);
        let map = TileRect::new(Default::default(), self.size.into());
        let camera = self.camera.at.filter(|_| is_map).map_or(Ok(()), |at| on_map(map, at));
        let paintings = [
            ("painted", &self.painted),
            ("retouched", &self.retouched),
            ("underneath", &self.underneath),
        ];
        let painted = paintings.into_iter().find(|(_, it)| self.version == 1 && !is_default(*it));
        let checks = [
(camera.is_ok(), place!["camera", "at"], camera.err().unwrap_or_default()),
(painted.is_none(), place![painted.map_or("", |it| it.0)], "this needs `version: 2`".into()),
(self.version == 1 || is_default(&self.edits), place!["edits"], "only version 1 has `edits`; put `version: 1` back, and convert it with `ensen upgrade`".into()),
            (is_map, place!["size"], format!("a map is {least} to {most} tiles a side")),
            (
                (0.0..=1.0).contains(&self.woods),
                place!["woods"],
                "this is a share, from 0 to 1".into(),
            ),
            (
                self.camera.rotation < 4,
                place!["camera", "rotation"],
                "the rotation is 0, 1, 2 or 3".into(),
            ),
            (
                Zoom::from_tile_width(self.camera.zoom).is_some(),
                place!["camera", "zoom"],
                "the zoom is 8, 16, 32, 64 or 128".into(),
            ),
        ];
        let mut faults: Vec<Fault> = checks
            .into_iter()
            .filter_map(|(holds, place, cause)| (!holds).then_some((place, cause)))
            .collect();
        let stock = self.stock.iter().enumerate().filter_map(|(index, name)| {
            find_stock(catalogue, name)
                .map_err(|cause| faults.push((place!["stock", index], cause)))
                .ok()
        });
        let rules = ScenarioRules {
            title: self.title.clone(),
            description: self.description.clone(),
            translations: self.translations.clone(),
            seed: self.seed,
            day: self.day,
            start: self.start,
            clock_rate: self.clock_rate,
            money: self.money,
            credit: self.credit,
            camera: self.camera,
            stock: stock.collect(),
            goals: self.goals.clone(),
            deadline: self.deadline,
            is_tutorial: self.tutorial,
            keep: self.keep,
            mishaps: self.mishaps,
            era: self.era,
            difficulty: self.difficulty,
            rivals: self.rivals.clone(),
            offers: self.offers,
            gateways: self.gateways.clone(),
            speed_limits: self.speed_limits.clone(),
            growth_limits: self.growth_limits.clone(),
            optional_goals: self.optional_goals.clone(),
            events: self.events.clone(),
            author: self.author.clone(),
            licence: self.licence.clone(),
            credits: self.credits.clone(),
            location: self.location,
        };
        faults.extend(rules.faults().chain(rules.faults_of_places(map).filter(|_| is_map)).map(
            |fault| {
                let field = match fault {
                    RulesError::Day => "day",
                    RulesError::ClockRate => "clock_rate",
                    RulesError::Credit => "credit",
                    RulesError::Share if self.goals.iter().all(Goal::is_sound) => "optional_goals",
                    RulesError::Share => "goals",
                    RulesError::Deadline => "deadline",
                    RulesError::Stock => "stock",
                    RulesError::Camera => "camera",
                    RulesError::Start => "start",
                    RulesError::Gateway(index) => {
                        return (place!["gateways", index], fault.to_string());
                    }
                    RulesError::SpeedLimit(index) => {
                        return (place!["speed_limits", index], fault.to_string());
                    }
                    RulesError::TooManyPlaces => "gateways",
                    RulesError::GrowthLimit(index) => {
                        return (place!["growth_limits", index], fault.to_string());
                    }
                    RulesError::LongStory => "events",
                    RulesError::Era => "era",
                    RulesError::Location => "location",
                    RulesError::Rivals => "rivals",
                };
                (place![field], fault.to_string())
            },
        ));
        if faults.is_empty() { Ok(rules) } else { Err(faults) }
    }
}
