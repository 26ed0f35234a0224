//! Exported code, built and run, against the laws that it came from.

use super::case::budget;
use super::grammar::Writer;
use super::laws::Proved;
use crate::exact::Int;
use crate::export::tests::toolchain::run_all;
use crate::export::{LIMIT, Request, Target, export};

/// Compilers are slow to start, so programs wait to be built together.
pub struct Programs {
    targets: Vec<Target>,
    waiting: Vec<Program>,
}

struct Program {
    target: Target,
    code: String,
    input: String,
    expected: String,
    /// The seed and the rules.
    origin: String,
}

impl Programs {
    pub fn new(targets: &[Target]) -> Self {
        Self { targets: targets.to_vec(), waiting: Vec::new() }
    }

    pub fn add(&mut self, proved: &Proved, origin: &str, writer: &mut Writer) {
        let (mut input, mut expected) = (String::new(), String::new());
        for limit in [10, 1000, LIMIT].repeat(20) {
            let Some(turn) = proved.far_turn(writer, &Int::from(limit)) else { continue };
            let row = proved.scope.free().into_iter().map(|at| format!("{} ", turn.0[at]));
            input.extend(row.chain(["\n".to_owned()]));
            expected +=
                &format!("{}\n", proved.value(proved.quantity, &turn).expect("it is in scope"));
        }
        for &target in self.targets.iter().filter(|_| !input.is_empty()) {
            let request = Request {
                main: true,
                ..Request::new(proved.scope.clone(), proved.quantity, target)
            };
            if let Ok(code) = export(&request, &mut |_, _| Ok((*proved.law).clone()), &budget()) {
                let (input, expected, origin) =
                    (input.clone(), expected.clone(), origin.to_owned());
                self.waiting.push(Program { target, code, input, expected, origin });
                proved.case.cover(&format!("exported to {}", target.name()));
            }
        }
    }

    pub fn are_many(&self) -> bool {
        self.waiting.len() >= 120
    }

    pub fn run(&mut self) {
        let waiting = std::mem::take(&mut self.waiting);
        for &target in &self.targets {
            let programs: Vec<_> = waiting.iter().filter(|each| each.target == target).collect();
            let runs: Vec<_> =
                programs.iter().map(|each| (each.code.clone(), each.input.clone())).collect();
            let outputs = if runs.is_empty() { Vec::new() } else { run_all(target.name(), &runs) };
            for (Program { code, input, expected, origin, .. }, output) in
                programs.into_iter().zip(outputs)
            {
                assert!(
                    output == *expected,
                    "{origin}\n{code}\nFor\n{input}it prints\n{output}and not\n{expected}"
                );
            }
        }
    }
}
