//! `whowins._engine`: a call in JSON, and its reply in JSON. The package gives both their Python form.

mod calls;
mod errors;
mod threads;

use pyo3::pymodule;

#[pymodule]
mod _engine {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use serde_json::json;
    use whowins::Game;
    use whowins::report::{GameList, RulesText, TableReport};
    use whowins::unstable::{Options, decode};

    use crate::calls::{self, GameCall, OtherCall};
    use crate::errors::{from_json, raised, warnings};
    use crate::threads::{own_budget, run};

    /// Checked rules.
    #[pyclass(frozen)]
    struct Rules(Game);

    /// A table, kept so that it is drawn only if someone looks at it.
    #[pyclass(frozen)]
    struct Chart(TableReport);

    #[pymethods]
    impl Rules {
        #[new]
        fn new(py: Python<'_>, name: &str, text: &str) -> PyResult<Self> {
            py.detach(|| Game::named(name, text)).map(Self).map_err(raised)
        }

        fn outline(&self) -> String {
            json!({ "outline": self.0.outline(), "warnings": warnings(self.0.diagnostics()) })
                .to_string()
        }

        fn ask(&self, py: Python<'_>, call: &str, options: &str) -> PyResult<String> {
            let call: GameCall = from_json(call)?;
            let options: Options = from_json(options)?;
            let game = self.0.clone();
            run(py, options, move |options, budget| call.run(&game, options, budget))
        }

        fn table(&self, py: Python<'_>, options: &str) -> PyResult<(String, Chart)> {
            let game = self.0.clone();
            let (reply, table) = run(py, from_json(options)?, move |options, budget| {
                calls::table(&game, options, budget)
            })?;
            Ok((reply, Chart(table.with_budget(own_budget(None)))))
        }
    }

    #[pymethods]
    impl Chart {
        fn cell_count(&self) -> usize {
            self.0.cell_count()
        }

        fn svg(&self, py: Python<'_>) -> PyResult<String> {
            py.detach(|| self.0.svg()).map_err(raised)
        }
    }

    /// A question that needs no game.
    #[pyfunction]
    fn ask(py: Python<'_>, call: &str, options: &str) -> PyResult<String> {
        let call: OtherCall = from_json(call)?;
        run(py, from_json(options)?, move |options, budget| call.run(options, budget))
    }

    #[pyfunction]
    fn games() -> Vec<&'static str> {
        GameList::names().collect()
    }

    #[pyfunction]
    fn built_in(name: &str) -> PyResult<String> {
        RulesText::new(name).map(|text| text.rules).map_err(raised)
    }

    #[pyfunction]
    fn text_of(name: &str, contents: &[u8]) -> PyResult<String> {
        decode(name, contents).map_err(raised)
    }

    #[pyfunction]
    fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| whowins::run_command_line_with(&arguments))
    }

    #[pyfunction]
    fn version() -> &'static str {
        env!("CARGO_PKG_VERSION")
    }
}
