//! What the player is to be told: in passing, as a warning, or at the cursor.

use bevy::prelude::*;
use ensen_world::TilePos;

pub struct Notice {
    pub text: String,

    pub seconds_left: f32,
}

#[derive(Resource, Default)]
pub struct Notices {
    /// It outlasts whatever is told meanwhile.
    pub warning: Option<Notice>,
    pub told: Option<Notice>,
    /// At the cursor, with the tile to mark.
    pub refusal: Option<(Notice, Option<TilePos>)>,
}

impl Notices {
    pub fn tell(&mut self, text: String) {
        self.told = Some(Notice { text, seconds_left: 4.0 });
    }

    pub fn warn(&mut self, text: String) {
        (self.warning, self.told) = (Some(Notice { text, seconds_left: 12.0 }), None);
    }

    pub fn forget_refusal(&mut self) {
        self.refusal = None;
    }

    pub fn is_at_cursor(&self) -> bool {
        self.refusal.is_some()
    }

    pub fn refuse(&mut self, text: String, tile: Option<TilePos>) {
        self.refusal = Some((Notice { text, seconds_left: 4.0 }, tile));
    }
}
