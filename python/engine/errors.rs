//! Errors as exceptions, with advice in the package's own terms.

use pyo3::{PyErr, PyResult, import_exception};
use serde::de::DeserializeOwned;
use whowins::report::Problem;
use whowins::{Advice, Error, ErrorKind};

import_exception!(whowins, BadInput);
import_exception!(whowins, OutOfReach);

pub fn raised(error: Error) -> PyErr {
    let text = Problem::error(&error, wording).text;
    // A traceback puts the exception's name where the word would stand.
    let text = text.trim_start_matches("error: ").to_owned();
    match error.kind() {
        ErrorKind::OutOfReach => OutOfReach::new_err(text),
        _ => BadInput::new_err(text),
    }
}

pub fn warnings(warnings: &[Error]) -> Vec<String> {
    let text = |warning| Problem::warning(warning, wording).text;
    warnings.iter().map(|each| text(each).trim_start_matches("warning: ").to_owned()).collect()
}

/// The package checks the types of options, so what fails here is a text that is not Unicode.
pub fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text)
        .map_err(|error| BadInput::new_err(format!("an argument cannot be read: {error}")))
}

pub fn wording(advice: &Advice) -> String {
    match advice {
        Advice::MoreTime => "allow more with `time=`".into(),
        Advice::MoreMemory => "allow more with `memory=`".into(),
        Advice::AllowConjecture => "accept a law without a proof with `conjecture=True`".into(),
        Advice::AnyMethod => "leave out `method=`, so that a law may be used".into(),
        Advice::Digits => "ask for a few decimals with `digits=`".into(),
        Advice::Modulo(example) => format!("ask for the residue, as with `mod=\"{example}\"`"),
        Advice::Quantity(name) => format!("ask for `value=\"{name}\"`"),
        Advice::Summary => "`count` counts positions, and stores no table".into(),
        Advice::UpTo(limit) => format!("`up_to=\"{limit}\"` exports it for arguments up to that"),
        Advice::ExportSearch => "`method=\"search\"` exports the rules as a search".into(),
        Advice::Letters => "name the letters, as in `letters=\"1-6\"`".into(),
        Advice::FindLaw => "`law` looks for the true law".into(),
        Advice::Prove => "`prove` checks a guess of your own".into(),
        other => other.to_string(),
    }
}
