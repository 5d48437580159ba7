//! Changes to a file that keep enough of its form to get past the first checks.

use std::io::Read;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::Random;

const NUMBERS: [&str; 24] = [
    "0",
    "1",
    "-1",
    "2",
    "15",
    "16",
    "63",
    "64",
    "127",
    "255",
    "256",
    "500",
    "2000",
    "-2000",
    "32767",
    "65535",
    "2147483647",
    "-2147483648",
    "9223372036854775807",
    "-9223372036854775808",
    "1e30",
    "1e-30",
    "NaN",
    "-inf",
];

/// Splits into numbers, words and single other characters.
fn tokens(text: &str) -> Vec<String> {
    let kind = |letter: &char| {
        (
            letter.is_ascii_digit() || ".-".contains(*letter),
            letter.is_alphabetic() || *letter == '_',
        )
    };
    let letters: Vec<char> = text.chars().collect();
    letters
        .chunk_by(|a, b| kind(a) == kind(b) && kind(a) != (false, false))
        .map(String::from_iter)
        .collect()
}

/// From an opening bracket to the one that closes it.
fn group(tokens: &[String], random: &mut Random) -> Option<std::ops::Range<usize>> {
    let from = random.random_range(0..tokens.len());
    let start =
        from + tokens[from..].iter().position(|token| ["(", "["].contains(&token.as_str()))?;
    let mut depth = 0;
    let length = tokens[start..].iter().position(|token| {
        depth += i32::from(["(", "["].contains(&token.as_str()))
            - i32::from([")", "]"].contains(&token.as_str()));
        depth == 0
    })?;
    let is_named = start > 0 && tokens[start - 1].starts_with(char::is_uppercase);
    Some(start - usize::from(is_named)..start + length + 1)
}

pub fn text(text: &str, random: &mut Random) -> String {
    let mut tokens = tokens(text);
    for _ in 0..random.random_range(1..=2) {
        let mut any = |is_meant: fn(&str) -> bool| {
            let places: Vec<usize> =
                (0..tokens.len()).filter(|&index| is_meant(&tokens[index])).collect();
            places.choose(random).copied().unwrap_or(0)
        };
        let number = any(|token| token.parse::<f64>().is_ok());
        let words = [(); 2].map(|()| any(|token| token.starts_with(char::is_uppercase)));
        match (random.random_range(0..12), group(&tokens, random)) {
            (0..4, _) => tokens[number] = NUMBERS.choose(random).unwrap().to_string(),
            (4..8, _) => {
                tokens[number] = (tokens[number].parse().unwrap_or(0.0)
                    + f64::from(random.random_range(-6..=6)))
                .to_string()
            }
            (8, _) => tokens[words[0]] = tokens[words[1]].clone(),
            (9, Some(group)) => {
                tokens[group.start] = (tokens[group.clone()].concat() + ",")
                    .repeat(random.random_range(1..30))
                    + &tokens[group.start]
            }
            (10, Some(group)) => {
                drop(tokens.splice(group.start..(group.end + 1).min(tokens.len()), [String::new()]))
            }
            _ => {
                return String::from_utf8_lossy(&bytes(tokens.concat().into_bytes(), random))
                    .into_owned();
            }
        }
    }
    tokens.concat()
}

pub fn bytes(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    for _ in 0..random.random_range(1..=3) * usize::from(!bytes.is_empty()) {
        let [at, from] = [(); 2].map(|()| random.random_range(0..bytes.len()));
        let length = random.random_range(1..=10).min(bytes.len() - at.max(from));
        match random.random_range(0..12) {
            0..3 => bytes[at] ^= 1 << random.random_range(0..8),
            3..5 => bytes[at] = bytes[at].wrapping_add_signed(random.random_range(-2..=2)),
            5..7 => bytes[at] = *[0, 1, 0x7f, 0x80, 0xff].choose(random).unwrap(),
            7 => bytes[at] = random.random(),
            8 => bytes.copy_within(from..from + length, at),
            9 => bytes[at..at + length].fill(*[0, 0xff].choose(random).unwrap()),
            // In a save's whole numbers, these make one far larger and leave the rest in place.
            10 => drop(bytes.splice(at..at, [0xff; 10].into_iter().take(length))),
            _ => drop(bytes.drain(at..(at + length).min(bytes.len() - 1))),
        }
    }
    bytes
}

/// Spoils what is inside a part, and packs that again with a checksum that fits.
pub fn save(whole: &[u8], random: &mut Random) -> Vec<u8> {
    if random.random_ratio(1, 20) {
        return bytes(whole.to_vec(), random);
    }
    let (head, mut rest) = whole.split_at(b"ENSEN-SAVE\0".len() + 4);
    let (count, likely): (_, &[_]) = match head[11] {
        1 => (3, &[0, 1, 1, 1, 1, 1, 1, 1, 1, 2]),
        _ => (6, &[0, 1, 2, 2, 3, 4, 4, 4, 4, 5, 5, 5]),
    };
    let (mut spoilt, chosen) = (head.to_vec(), *likely.choose(random).unwrap());
    for index in 0..count {
        let mut part = Vec::new();
        rest = &rest[8..];
        zstd::Decoder::with_buffer(&mut rest)
            .unwrap()
            .single_frame()
            .read_to_end(&mut part)
            .unwrap();
        if index == chosen {
            part = bytes(part, random);
        } else if (chosen, index) == (4, 5) {
            // The game's durable section is read only where there is no exact one.
            part.clear();
        }
        spoilt.extend((part.len() as u64).to_le_bytes());
        spoilt.extend(zstd::encode_all(&part[..], 1).unwrap());
    }
    spoilt
}
