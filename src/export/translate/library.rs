//! The fixed text that translated code calls. A program gets just the parts that it names.

use super::words;
use crate::export::code::Language::{self, *};
use crate::export::code::Width;

/// What the fixed text and the translated code of Python use of its built-in names.
const BUILT_IN: &str = "all any chr dict divmod float getattr int iter list map missing next \
    input kept open ord out text reversed round set sorted str tuple heapq itertools";

/// Each part's title and text. `use NAME` defines that name.
fn parts(language: Language) -> impl Iterator<Item = (&'static str, &'static str)> {
    macro_rules! files {
        ($($name:literal),*) => {
            [$(language.pick(
                include_str!(concat!("templates/", $name, ".cpp.txt")),
                include_str!(concat!("templates/", $name, ".py.txt")),
                include_str!(concat!("templates/", $name, ".rs.txt")),
            )),*]
        };
    }
    files!("lists", "search", "chance", "judge").into_iter().flat_map(Language::parts_of)
}

/// A part with its `$BLANK`s filled in.
pub fn part(language: Language, title: &str, blanks: &[(&str, &str)]) -> String {
    let (_, text) =
        parts(language).find(|part| part.0 == title).expect("a part of every title in use");
    Language::filled(text, blanks)
}

/// Each name of the library with its definition, before the definitions that use it.
fn definitions(language: Language) -> Vec<(String, String)> {
    let of_integers =
        language.parts().filter_map(|(title, text)| Some((title.strip_prefix("fn ")?, text)));
    let others =
        parts(language).filter_map(|(title, text)| Some((title.strip_prefix("use ")?, text)));
    let mut all = Vec::new();
    for (title, text) in of_integers.chain(others) {
        for (name, width) in
            [(title.to_owned(), Width::Word), (format!("{title}_wide"), Width::Wide)]
        {
            let suffix = &name[title.len()..];
            let blanks = [("NAME", &*name), ("INT", language.type_name(width)), ("WIDE", suffix)];
            let text = Language::filled(text, &blanks);
            all.push((
                name,
                if language == Cpp { as_function(&text).unwrap_or(text) } else { text },
            ));
        }
    }
    all
}

/// A lambda of C++ as a function.
fn as_function(lambda: &str) -> Option<String> {
    let (name, rest) = lambda.strip_prefix("auto ")?.split_once(" = []")?;
    let (parameters, rest) = rest.split_once(" -> ")?;
    let (result, body) = rest.split_once(" {")?;
    Some(format!("{result} {name}{parameters} {{{}", body.strip_suffix(';')?))
}

pub fn reserved(language: Language) -> impl Iterator<Item = String> {
    let own = definitions(language).into_iter().map(|(name, _)| name);
    own.chain(BUILT_IN.split_whitespace().map(str::to_owned))
}

/// The definitions that the code needs, each followed by a gap.
pub fn complete(language: Language, code: &str) -> String {
    let all = definitions(language);
    let mut is_used = vec![false; all.len()];
    let mut waiting = vec![code];
    while let Some(code) = waiting.pop() {
        for (word, after) in words(code, language) {
            let is_call = after.starts_with('(') || word.starts_with(char::is_uppercase);
            let at = all.iter().position(|(name, _)| is_call && name == word);
            if let Some(at) = at.filter(|&at| !std::mem::replace(&mut is_used[at], true)) {
                waiting.push(&all[at].1);
            }
        }
    }
    let used = all.iter().zip(is_used).filter(|(_, is_used)| *is_used);
    used.map(|((_, text), _)| format!("{text}\n{}", language.gap())).collect()
}
