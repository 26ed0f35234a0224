//! `whowins judge`: a classic problem in its judge's own format.

use clap::Args;

use super::files::{DATA_BYTES, read_bytes};
use super::output::{Context, Output, Reader, tell};
use crate::Error;
use crate::api::unstable::JudgeProblem;
use crate::report::{ProblemList, Text};

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins judge
  whowins judge agc005e input.txt
  echo 3 AB BC CA BA CB AC | whowins judge bzoj1019 --explain")]
pub struct Judge {
    /// The problem's ID. Without one, the problems are listed
    problem: Option<String>,
    /// The judge's input
    #[arg(default_value = "-")]
    file: String,
}

impl Judge {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        let Some(id) = &self.problem else {
            let mut output = context.show(&ProblemList::default())?;
            if context.reader == Reader::Person {
                let usage =
                    "`whowins judge ID [FILE]` reads a judge's input, and prints its output.";
                output.text = format!("{usage}\n\n{}", output.text);
            }
            return Ok(output);
        };
        let problem = JudgeProblem::find(id)?;
        let input = read_bytes(&self.file, DATA_BYTES, &context.budget)?;
        let output = problem.solve(&input, context.explains, &context.budget)?;
        if !output.reasons.is_empty() {
            tell(Text::join(&output.reasons, "\n"));
        }
        context.show(&output)
    }
}
