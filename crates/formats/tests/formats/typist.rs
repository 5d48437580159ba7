//! One who changes a scenario's text, with a comment on all that is added.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

pub struct Typist {
    pub random: Xoshiro256PlusPlus,
    pub notes: usize,
}

impl Typist {
    fn note(&mut self) -> String {
        self.notes += 1;
        format!("<{}>", self.notes)
    }

    /// The list that it goes in, and an entry that may well have no room.
    fn entry(&mut self) -> (&'static str, String) {
        let [x, y] = [(); 2].map(|()| self.random.random_range(2..44));
        let (far, number) = (x + self.random.random_range(4..18), self.notes);
        match self.random.random_range(0..8) {
            0 => (
                "tracks",
                format!("(through: [({x}, {y}), ({far}, {y}), ({}, {})])", far + 2, y + 2),
            ),
            1 => ("tracks", format!("(through: [({y}, {x}), ({y}, {far}, 2)], one_way: true)")),
            2 => (
                "stations",
                format!(
                    "(name: \"S{number}\", platforms: [(from: ({x}, 20), to: ({}, 20))])",
                    x + 1
                ),
            ),
            3 => ("roads", format!("[({x}, {y}), ({far}, {y})]")),
            4 => ("structures", format!("(kind: \"barn\", at: ({x}, {y}))")),
            5 => {
                ("towns", format!("(name: \"T{number}\", at: ({x}, {y}), radius: 5, density: 0.6)"))
            }
            6 => ("planting", format!("Ground(area: Circle(({x}, {y}), 4), kind: Farmland)")),
            _ => ("shaping", format!("Raise(area: Circle(({x}, {y}), 2), by: 3, blend: 4)")),
        }
    }

    /// Gives the entry that it has added, if it has.
    pub fn change(&mut self, text: &mut String) -> Option<String> {
        let note = self.note();
        if self.random.random_ratio(1, 4) {
            let (end, _) = text.match_indices('\n').choose(&mut self.random)?;
            text.insert_str(end, &format!(" // {note}"));
            return None;
        }
        let (list, entry) = self.entry();
        match text.find(&format!("\n    {list}: [")) {
            Some(at) => {
                text.insert_str(at + list.len() + 8, &format!("\n        {entry}, // {note}\n"))
            }
            None => text.insert_str(1, &format!("\n    {list}: [{entry}], /* {note} */")),
        }
        Some(entry)
    }
}
