//! Where one binding ends and the next begins.

use crate::rules::{Rules, Variable, normal_name};

/// The name and all the rest of `NAME=...`, if `word` has that form.
pub fn name_and_rest(word: &str) -> Option<(&str, &str)> {
    let (name, rest) = word.split_once(['=', '＝'])?;
    let name = name.trim();
    (!name.is_empty() && name.chars().all(unicode_ident::is_xid_continue)).then_some((name, rest))
}

pub fn variable_named<'a>(rules: &'a Rules, name: &str) -> Option<&'a Variable> {
    let name = normal_name(name);
    rules.variables.iter().find(|each| each.name == name)
}

/// The bindings and `+` signs in a text that may hold several, such as `k=1 n=4 + n=2 * 3`.
/// The value of a string or a grid keeps its blanks, and ends only before a name of the game.
pub fn binding_words<'a>(rules: &Rules, text: &'a str) -> Vec<&'a str> {
    let first_binding = |text: &'a str| name_and_rest(text.split(' ').next()?);
    let binds_text = |text: &'a str| {
        let variable = first_binding(text).and_then(|(name, _)| variable_named(rules, name));
        variable.is_some_and(|variable| variable.declared.text().is_some())
    };
    let text = text.trim_start();
    let mut words = Vec::new();
    let mut start = 0;
    let mut is_text = binds_text(text);
    for (blank, _) in text.match_indices(' ') {
        let rest = &text[blank + 1..];
        let next = rest.strip_prefix("+ ").unwrap_or(rest);
        let is_cut = first_binding(next).is_some_and(|(name, value)| {
            binds_text(next)
                || !value.starts_with('=') && (!is_text || variable_named(rules, name).is_some())
        });
        if is_cut {
            words.push(&text[start..blank]);
            start = blank + 1;
            is_text = binds_text(rest);
        }
    }
    words.push(&text[start..]);
    words.retain(|word| !word.trim().is_empty());
    words
}
