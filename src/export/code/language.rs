//! What differs between the languages. Their fixed text is in `templates/`, in named parts.

use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::bit_length;

/// Python refuses a decimal literal of more than 4,300 digits, which is a little over this many bits.
const LONGEST_DECIMAL: usize = 14_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Python,
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Bool,
    /// Fits 32 bits, and is an `int` in C++ and of no settled type in Rust. Nothing is computed in it.
    Small,
    Word,
    Wide,
}

impl Language {
    /// The type for numbers of this many binary digits. The least number of each type is never
    /// used, so negation and division cannot overflow.
    pub fn width(self, bits: usize) -> Result<Width> {
        match bits {
            ..32 => Ok(Width::Small),
            _ if bits < 64 || self == Self::Python => Ok(Width::Word),
            64..128 => Ok(Width::Wide),
            _ => Err(Error::out_of_reach("this law needs numbers that do not fit in 128 bits")),
        }
    }

    /// The text for this language, of those for C++, Python and Rust.
    pub fn pick<T>(self, cpp: T, python: T, rust: T) -> T {
        match self {
            Self::Cpp => cpp,
            Self::Python => python,
            Self::Rust => rust,
        }
    }

    pub fn comment_marker(self) -> &'static str {
        self.pick("//", "#", "//")
    }

    /// What stands between two functions.
    pub fn gap(self) -> &'static str {
        self.pick("\n", "\n\n", "\n")
    }

    pub fn type_name(self, width: Width) -> &'static str {
        match width {
            Width::Bool => "bool",
            Width::Small | Width::Word => self.pick("long long", "int", "i64"),
            Width::Wide => self.pick("__int128", "int", "i128"),
        }
    }

    /// A number without a type.
    pub fn digits(self, n: &Int) -> String {
        if self == Self::Python && bit_length(n) > LONGEST_DECIMAL {
            format!("{n:#x}")
        } else {
            n.to_string()
        }
    }

    /// Each part's title and text.
    pub fn parts(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        Self::parts_of(self.pick(
            include_str!("templates/cpp.txt"),
            include_str!("templates/python.txt"),
            include_str!("templates/rust.txt"),
        ))
    }

    pub fn parts_of(file: &str) -> impl Iterator<Item = (&str, &str)> {
        file.split("@@ ")
            .filter_map(|part| part.split_once('\n'))
            .map(|(title, text)| (title.trim(), text.trim_end()))
    }

    /// Whether the language's library has this function of integers.
    pub fn has_own(self, function: &str) -> bool {
        let all =
            self.pick("min max", "min max abs gcd isqrt", "min max abs div_euclid rem_euclid");
        all.split(' ').any(|own| own == function)
    }

    pub fn has_template(self, title: &str) -> bool {
        self.parts().any(|part| part.0 == title)
    }

    /// A part with its `$BLANK`s filled in.
    pub fn template(self, title: &str, blanks: &[(&str, &str)]) -> String {
        let (_, text) =
            self.parts().find(|part| part.0 == title).expect("a part of every title in use");
        Self::filled(text, blanks)
    }

    pub fn filled(text: &str, blanks: &[(&str, &str)]) -> String {
        blanks.iter().fold(text.replace('\r', ""), |text, (blank, filling)| {
            text.replace(&format!("${blank}"), filling)
        })
    }

    /// All that a helper function can be called.
    pub fn helper_names(self) -> impl Iterator<Item = String> {
        let helpers = self.parts().filter_map(|(title, _)| title.strip_prefix("fn "));
        helpers.flat_map(|name| [name.to_owned(), format!("{name}_wide")])
    }

    /// The lines that the code needs before it.
    pub fn imports(self, code: &str) -> String {
        let needs: &[(&str, &str)] = self.pick(
            &[
                (
                    "std::min std::max std::sort std::reverse std::find std::count std::prev_",
                    "#include <algorithm>",
                ),
                ("std::array", "#include <array>"),
                ("errno", "#include <cerrno>"),
                ("LLONG_", "#include <climits>"),
                ("INFINITY std::fabs std::isfinite", "#include <cmath>"),
                ("printf(", "#include <cstdio>"),
                ("std::exit std::abs", "#include <cstdlib>"),
                ("std::cin std::cout", "#include <iostream>"),
                ("std::map", "#include <map>"),
                ("std::priority_queue", "#include <queue>"),
                ("std::set", "#include <set>"),
                ("std::string", "#include <string>"),
                ("std::tuple std::make_tuple", "#include <tuple>"),
                ("std::unordered_map", "#include <unordered_map>"),
                ("std::vector", "#include <vector>"),
            ],
            &[
                ("heapq.", "import heapq"),
                ("itertools.", "import itertools"),
                ("math.", "import math"),
                ("sys.", "import sys"),
                ("Fraction(", "from fractions import Fraction"),
            ],
            &[
                ("HashMap<", "use std::collections::HashMap;"),
                ("out.flush()", "use std::io::Write;"),
            ],
        );
        // A user's text stands in comments and between quotes.
        let lines = code.lines().filter(|line| !line.starts_with(self.comment_marker()));
        let bare = String::from_iter(lines.flat_map(|line| line.split('"').step_by(2)));
        let is_needed = |need: &&(&str, &str)| need.0.split(' ').any(|word| bare.contains(word));
        let lines =
            String::from_iter(needs.iter().filter(is_needed).flat_map(|need| [need.1, "\n"]));
        if lines.is_empty() { lines } else { lines + self.gap() }
    }
}
