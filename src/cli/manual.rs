//! `whowins completions` and `whowins man`.

use clap::{Args, Command};
use clap_complete::Shell;

use super::output::Output;

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins completions bash > ~/.local/share/bash-completion/completions/whowins
  whowins completions fish > ~/.config/fish/completions/whowins.fish")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(&self, mut program: Command) -> Output {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "whowins", &mut script);
        String::from_utf8_lossy(&script).into_owned().into()
    }
}

#[derive(Args, Debug)]
#[command(
    after_help = "Examples:\n  whowins man | man -l -\n  whowins man > ~/.local/share/man/man1/whowins.1"
)]
pub struct Man {}

impl Man {
    /// One page, with a section for each command.
    pub fn run(&self, program: Command) -> Output {
        let (mut program, mut page) = (program.disable_help_subcommand(true), Vec::new());
        program.build();
        // Writing to memory cannot fail.
        let man = clap_mangen::Man::new(program.clone());
        let _ = man
            .render_title(&mut page)
            .and(man.render_name_section(&mut page))
            .and(man.render_synopsis_section(&mut page));
        let _ = man.render_options_section(&mut page);
        let mut text = String::from_utf8_lossy(&page).into_owned();
        for command in program.get_subcommands_mut() {
            let help = command
                .render_help()
                .to_string()
                .replace('\\', "\\e")
                .replace('-', "\\-")
                .replace('\'', "\\(aq");
            text += &format!(".SH \"WHOWINS {}\"\n.nf\n", command.get_name().to_uppercase());
            text.extend(help.lines().map(|line| format!("\\&{line}\n")));
            text += ".fi\n";
        }
        text += ".SH \"EXIT STATUS\"\n0: an answer. 1: the claim is false. 2: bad input. 3: no answer within the budgets or the methods.\n";
        text.into()
    }
}
