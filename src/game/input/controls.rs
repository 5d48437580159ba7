//! What the keyboard can do, and which key does each.

use std::collections::BTreeMap;
use std::fmt;

use bevy_egui::egui::{Key, Modifiers};

/// Each with its text, which also names it in the settings, and its usual key.
macro_rules! controls {
    ($($control:ident $name:literal $usual:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Control { $($control,)* }

        impl Control {
            pub const ALL: &[Self] = &[$(Self::$control,)*];

            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            fn usual(self) -> Chord {
                Chord::parse([$($usual,)*][self as usize]).expect("the usual keys are keys")
            }
        }
    };
}

controls! {
    Up "control-up" "W",
    Left "control-left" "A",
    Down "control-down" "S",
    Right "control-right" "D",
    TurnLeft "control-turn-left" "Q",
    TurnRight "control-turn-right" "E",
    ZoomIn "control-zoom-in" "Plus",
    ZoomOut "control-zoom-out" "Minus",
    CutHigher "control-cut-higher" "PageUp",
    CutLower "control-cut-lower" "PageDown",
    SeeThrough "control-see-through" "Shift+T",
    Minimap "control-minimap" "M",
    Fly "control-fly" "Shift+M",
    Plan "control-plan" "Tab",
    Maps "control-maps" "U",
    Reservations "control-reservations" "V",
    Pause "control-pause" "Space",
    Speed1 "control-speed-one" "1",
    Speed2 "control-speed-two" "2",
    Speed3 "control-speed-three" "3",
    Speed4 "control-speed-four" "4",
    Speed5 "control-speed-five" "5",
    Inspect "tool-inspect" "I",
    Track "tool-track" "T",
    Station "tool-station" "P",
    Loop "tool-loop" "O",
    Signal "tool-signal" "G",
    Demolish "tool-demolish" "X",
    NewLine "tool-line" "N",
    Bus "tool-bus" "Shift+N",
    Road "tool-road" "Shift+R",
    Land "tool-land" "H",
    Build "tool-build" "B",
    Select "tool-select" "K",
    Lines "tool-lines" "L",
    Office "tool-company" "C",
    History "tool-history" "Y",
    Diagram "control-diagram" "J",
    Raise "control-raise" "R",
    Lower "control-lower" "F",
    PickUp "option-pick-up" "Z",
    StartLine "control-start-line" "Enter",
    Undo "tool-undo" "Ctrl+Z",
    Redo "tool-redo" "Ctrl+Y",
    Copy "area-copy" "Ctrl+C",
    Move "area-move" "Ctrl+X",
    Paste "area-paste" "Ctrl+V",
    Clear "control-clear" "Delete",
    Save "menu-save" "Ctrl+S",
    Switch "control-switch" "F5",
    Help "control-help" "F1",
    Statistics "control-statistics" "F3",
    Screenshot "control-screenshot" "F12",
}

impl Control {
    /// Whether it acts again and again while its key is held.
    pub fn repeats(self) -> bool {
        use Control::*;
        matches!(self, ZoomIn | ZoomOut | CutHigher | CutLower | Raise | Lower | Undo | Redo)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    modifiers: Modifiers,
    pub key: Key,
}

impl Chord {
    pub fn new(modifiers: Modifiers, key: Key) -> Self {
        // On most keyboards plus needs shift, and shares its key with equals.
        match key {
            Key::Plus | Key::Equals => {
                Self { modifiers: Modifiers { shift: false, ..modifiers }, key: Key::Plus }
            }
            _ => Self { modifiers, key },
        }
    }

    pub fn is_command(&self) -> bool {
        self.modifiers.command
    }

    fn parse(text: &str) -> Option<Self> {
        let (mut modifiers, mut rest) = (Modifiers::NONE, text);
        let Modifiers { command, alt, shift, .. } = &mut modifiers;
        for (prefix, is_held) in [("Ctrl+", command), ("Alt+", alt), ("Shift+", shift)] {
            *is_held = rest.starts_with(prefix);
            rest = rest.strip_prefix(prefix).unwrap_or(rest);
        }
        Some(Self::new(modifiers, Key::from_name(rest)?))
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Modifiers { command, alt, shift, .. } = self.modifiers;
        for (prefix, is_held) in [("Ctrl+", command), ("Alt+", alt), ("Shift+", shift)] {
            f.write_str(if is_held { prefix } else { "" })?;
        }
        let is_sign = matches!(self.key, Key::Plus | Key::Minus);
        f.write_str(if is_sign { self.key.symbol_or_name() } else { self.key.name() })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bindings(Vec<Chord>);

impl Default for Bindings {
    fn default() -> Self {
        Self(Control::ALL.iter().map(|control| control.usual()).collect())
    }
}

impl Bindings {
    /// From the settings. What is not understood keeps its usual key.
    pub fn read(changes: &BTreeMap<String, String>) -> Self {
        let mut bindings = Self::default();
        for &control in Control::ALL {
            if let Some(chord) = changes.get(control.name()).and_then(|text| Chord::parse(text)) {
                bindings.bind(control, chord);
            }
        }
        bindings
    }

    pub fn changes(&self) -> BTreeMap<String, String> {
        let changed = Control::ALL.iter().filter(|&&control| self.of(control) != control.usual());
        changed.map(|&control| (control.name().into(), self.of(control).to_string())).collect()
    }

    pub fn of(&self, control: Control) -> Chord {
        self.0[control as usize]
    }

    /// Whatever had that key takes this control's old one, so that none is left without.
    pub fn bind(&mut self, control: Control, chord: Chord) {
        match self.0.iter().position(|&other| other == chord) {
            Some(other) => self.0.swap(other, control as usize),
            None => self.0[control as usize] = chord,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_keys_come_back_from_the_settings_and_no_two_controls_share_one() {
        let mut bindings = Bindings::default();
        for (index, &key) in Key::ALL.iter().enumerate() {
            let held = [Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND | Modifiers::ALT];
            let control = Control::ALL[index * 7 % Control::ALL.len()];
            bindings.bind(control, Chord::new(held[index % 3], key));
            assert_eq!(Bindings::read(&bindings.changes()), bindings);
            let is_alone = |chord| bindings.0.iter().filter(|&other| other == chord).count() == 1;
            assert!(bindings.0.iter().all(is_alone));
        }
    }
}
