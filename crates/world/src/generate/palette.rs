//! What generator 1 draws from. It is frozen: one name more, or another order, would deal every
//! town and wood in players' scenarios anew. A new building belongs in a new generator.

use crate::{Catalogue, StructureId};

/// By [`crate::Zone`].
const BUILDINGS: [&[&str]; 5] = [
    &["farmhouse", "barn", "farmhouse_thatched", "greenhouse", "rice_store", "farm_silo"],
    &[
        "house_gabled",
        "house_hipped",
        "house_modern",
        "house_old",
        "house_twin",
        "house_corner",
        "house_bungalow",
        "house_narrow",
        "house_terrace",
        "house_garden",
        "house_shed_roof",
        "house_machiya",
        "house_western",
        "apartment_wooden",
    ],
    &[
        "shop_awning",
        "shop_row",
        "shop_corner",
        "convenience_store",
        "bathhouse",
        "flats_small",
        "inn",
        "shop_ramen",
        "shop_florist",
        "post_office",
        "petrol_station",
        "pachinko",
        "clinic",
        "police_box",
        "shop_arcade",
        "cafe_terrace",
        "workshop",
        "school_small",
        "supermarket",
    ],
    &[
        "flats_balcony",
        "flats_stepped",
        "flats_slab",
        "office_small",
        "office_brick",
        "building_signs",
        "hotel_small",
        "car_park",
        "park",
        "flats_corner",
        "flats_courtyard",
        "office_ribbon",
        "bank",
        "cinema",
        "hospital",
        "town_hall",
    ],
    &[
        "tower_slim",
        "tower_flats",
        "tower_glass",
        "tower_stepped",
        "tower_round",
        "department_store",
        "tower_twin",
        "tower_needle",
        "tower_terrace",
        "tower_slab",
        "tower_crown",
    ],
];

#[derive(Clone, Copy)]
pub enum Habitat {
    Lowland,
    Upland,
    Shore,
}

/// By [`Habitat`]. The first of each is the common one.
const TREES: [&[&str]; 3] =
    [&["tree_broadleaf", "tree_poplar", "tree_bamboo"], &["tree_cedar"], &["tree_pine"]];

pub fn buildings(catalogue: &Catalogue) -> [Vec<StructureId>; 5] {
    BUILDINGS.map(|names| names.iter().filter_map(|name| catalogue.find_structure(name)).collect())
}

pub fn trees(catalogue: &Catalogue) -> [Vec<u8>; 3] {
    TREES.map(|names| names.iter().filter_map(|name| catalogue.find_tree(name)).collect())
}
