//! What OpenStreetMap's tags mean for a map.

use ensen_world::road::RoadKind;

use super::stream::Tags;
use crate::transit::Mode;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LandUse {
    #[default]
    Unknown,
    Homes,
    Commerce,
    Industry,
    Grass,
    Park,
    Field,
    Orchard,
    Scrub,
    Wood,
    Sand,
    Rock,
    Paving,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Unknown,
    House,
    Flats,
    Shop,
    Office,
    Works,
    Farm,
    /// One that the catalogue has a building for, by its name there.
    Special(&'static str),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    #[default]
    Ground,
    Bridge,
    Tunnel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// With the land on its left.
    Coast,
    Water,
    River,
    Land(LandUse),
    /// With its storeys, or 0 if they are not known.
    Building(Purpose, u8),
    Road(RoadKind, Level),
    Track(Mode, Level),
    Station {
        is_tram_stop: bool,
    },
    /// From 0 for a city.
    Town {
        rank: u8,
    },
    /// What a map has no place for, with the plural for it.
    Minor(&'static str),
}

pub fn value<'a>(tags: Tags<'a>, key: &str) -> &'a str {
    tags.iter().find(|tag| tag.0 == key).map_or("", |tag| tag.1)
}

impl Kind {
    pub fn of_node(tags: Tags) -> Option<Self> {
        let ranks = ["city", "town", "suburb", "village", "quarter", "neighbourhood", "hamlet"];
        let rank = ranks.iter().position(|&rank| rank == value(tags, "place"));
        station(tags).or(rank.map(|rank| Self::Town { rank: rank as u8 }))
    }

    pub fn of_way(tags: Tags) -> Option<Self> {
        let has = |key| !matches!(value(tags, key), "" | "no" | "building_passage");
        let level = if has("tunnel") {
            Level::Tunnel
        } else if has("bridge") {
            Level::Bridge
        } else {
            Level::Ground
        };
        let track = |mode| match value(tags, "service") {
            "yard" | "spur" => Self::Minor("ways of yards and spurs"),
            _ => Self::Track(mode, level),
        };
        Some(match (value(tags, "railway"), value(tags, "highway").trim_end_matches("_link")) {
            ("rail" | "narrow_gauge" | "monorail", _) => track(Mode::Rail),
            ("subway", _) => track(Mode::Metro),
            ("tram" | "light_rail", _) => track(Mode::Tram),
            ("funicular", _) => Self::Minor("ways of funiculars"),
            _ if has("highway") && has("area") => Self::Land(LandUse::Paving),
            _ if value(tags, "highway").ends_with("_link") => Self::Road(RoadKind::Lane, level),
            (_, "motorway" | "trunk" | "primary") => Self::Road(RoadKind::Avenue, level),
            (_, "secondary" | "tertiary" | "busway") => Self::Road(RoadKind::Street, level),
            (_, "residential" | "unclassified" | "living_street" | "road") => {
                Self::Road(RoadKind::Lane, level)
            }
            _ if has("highway") => Self::Minor("paths, steps and service roads"),
            _ if value(tags, "natural") == "coastline" => Self::Coast,
            _ if matches!(value(tags, "waterway"), "river" | "canal") && !has("tunnel") => {
                Self::River
            }
            _ if matches!(value(tags, "waterway"), "stream" | "ditch" | "drain") => {
                Self::Minor("streams and ditches")
            }
            _ => return Self::of_area(tags),
        })
    }

    pub fn of_area(tags: Tags) -> Option<Self> {
        if let Some(station) = station(tags) {
            return Some(station);
        } else if !matches!(value(tags, "building"), "" | "no") {
            return Some(building(tags));
        }
        ["natural", "waterway", "landuse", "leisure"].into_iter().find_map(|key| {
            Some(Self::Land(match value(tags, key) {
                "water" | "riverbank" | "reservoir" | "dock" => return Some(Self::Water),
                "wood" | "forest" => LandUse::Wood,
                "scrub" | "heath" | "wetland" => LandUse::Scrub,
                "grassland" | "meadow" | "grass" | "pitch" | "golf_course"
                | "recreation_ground" => LandUse::Grass,
                "park" | "garden" | "cemetery" | "village_green" => LandUse::Park,
                "farmland" | "farm" | "allotments" => LandUse::Field,
                "orchard" | "vineyard" => LandUse::Orchard,
                "beach" | "sand" => LandUse::Sand,
                "bare_rock" | "scree" | "quarry" => LandUse::Rock,
                "residential" => LandUse::Homes,
                "commercial" | "retail" => LandUse::Commerce,
                "industrial" => LandUse::Industry,
                _ => return None,
            }))
        })
    }
}

fn station(tags: Tags) -> Option<Kind> {
    let is_tram_stop = match value(tags, "railway") {
        "station" | "halt" => false,
        "tram_stop" => true,
        _ => return None,
    };
    (value(tags, "disused") != "yes").then_some(Kind::Station { is_tram_stop })
}

fn building(tags: Tags) -> Kind {
    let figure = |key| value(tags, key).trim_end_matches(['m', ' ']).parse::<f32>().ok();
    let storeys = figure("building:levels").or(figure("height").map(|metres| metres / 3.2));
    let named = ["religion", "amenity", "tourism", "building"].into_iter().find_map(|key| {
        Some(match value(tags, key) {
            "house" | "detached" | "semidetached_house" | "terrace" | "bungalow" => Purpose::House,
            "apartments" | "dormitory" => Purpose::Flats,
            "retail" | "supermarket" | "restaurant" | "cafe" => Purpose::Shop,
            "office" | "commercial" | "government" | "public" => Purpose::Office,
            "industrial" | "warehouse" | "factory" => Purpose::Works,
            "farm" | "barn" | "farm_auxiliary" | "greenhouse" => Purpose::Farm,
            "school" | "university" | "college" => Purpose::Special("school_small"),
            "hospital" => Purpose::Special("hospital"),
            "hotel" => Purpose::Special("hotel_small"),
            "townhall" => Purpose::Special("town_hall"),
            "cinema" | "theatre" => Purpose::Special("cinema"),
            "parking" => Purpose::Special("car_park"),
            "stadium" => Purpose::Special("stadium"),
            "shinto" => Purpose::Special("shrine"),
            "buddhist" => Purpose::Special("temple"),
            _ => return None,
        })
    });
    match value(tags, "building") {
        "roof" | "garage" | "garages" | "shed" | "carport" => Kind::Minor("sheds and garages"),
        _ => {
            let shop = (!value(tags, "shop").is_empty()).then_some(Purpose::Shop);
            Kind::Building(named.or(shop).unwrap_or_default(), storeys.unwrap_or(0.0).round() as u8)
        }
    }
}
