//! Prints a command's result, for a script or for a person.

use std::io::{self, Write};

use serde_json::Value;

pub fn print(result: &Value, as_json: bool) -> anyhow::Result<()> {
    let text: String = match result.as_object().filter(|_| !as_json) {
        Some(fields) => fields
            .iter()
            .map(|(key, value)| format!("{:<22}{}\n", key.replace('_', " "), plain(value)))
            .collect(),
        None => format!("{result}\n"),
    };
    write(text.as_bytes())
}

pub fn write(text: &[u8]) -> anyhow::Result<()> {
    match io::stdout().write_all(text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Value::Number(number) if number.is_f64() => {
            format!("{:.3}", number.as_f64().unwrap_or_default())
        }
        other => other.to_string(),
    }
}

/// As text, since a JSON number cannot hold all 64 bits.
pub fn hash(game: &ensen_sim::Game) -> String {
    format!("{:016x}", game.state_hash())
}
