//! Numbers for people.

use crate::error::{Result, abridged};
use crate::exact::Format;
use crate::exact::format::approximation;
use crate::value::GameValue;

/// A longer value is abridged.
pub const SHOWN_CHARACTERS: usize = 120;

/// An integer, a fraction or a canonical form. A part with hundreds of digits shows its ends and its length.
pub fn short(number: &(impl ToString + ?Sized)) -> String {
    let text = number.to_string();
    if text.contains('|') {
        return abridged(&text, SHOWN_CHARACTERS);
    }
    let part = |digits: &str| match digits.len() {
        0..=SHOWN_CHARACTERS => digits.to_owned(),
        length => format!("{} ({length} digits)", abridged(digits, 36)),
    };
    text.split('/').map(part).collect::<Vec<_>>().join("/")
}

/// A fraction comes with its decimal, and a residue with its modulus.
pub fn explained(value: &GameValue, format: &Format) -> Result<String> {
    let shown = value.show(format)?;
    Ok(match (format, value) {
        (
            Format::Modulo(modulus),
            GameValue::Number(_) | GameValue::Nimber(_) | GameValue::Formatted(_),
        ) => {
            format!("{shown} (mod {modulus})")
        }
        (Format::Exact, GameValue::Number(number)) if !number.is_int() => {
            format!("{} ≈ {}", short(&shown), short(&approximation(number)))
        }
        (Format::Exact, GameValue::Formatted(_)) => format!("≈ {shown}"),
        (Format::Exact, _) => short(&shown),
        _ => shown,
    })
}
