//! `whowins table`: values over ranges, as a heat map, text or picture.

use std::path::{Path, PathBuf};

use clap::Args;

use super::files;
use super::options::{GameArgs, QueryArgs, one_of};
use super::output::{Context, Output, json_line};
use crate::Error;
use crate::report::{Numerals, Report, SavedTable};

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins table wythoff
  whowins table piece k=1..4 n=1..20 m=1..20 -o piece.svg
  whowins table kayles n=0..119 --value grundy
  whowins table wythoff a=0..30 b=a..50 --losing zeckendorf")]
pub struct Table {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    query: QueryArgs,
    /// Only count how often each value occurs
    #[arg(long)]
    summary: bool,
    /// Only list the losing positions, in these digits
    #[arg(long, value_name = "DIGITS", conflicts_with = "summary", value_parser = one_of(&Numerals::ALL, Numerals::name))]
    losing: Option<Numerals>,
    /// Write a .csv, .json, .png or .svg file
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["summary", "losing"])]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum FileKind {
    Csv,
    Json,
    Png,
    Svg,
}

impl Table {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        let mut request = self.game.request(&context.budget)?;
        self.query.apply(&mut request);
        let screen = &context.screen;
        let path = match (&self.output, self.losing) {
            _ if self.summary => return context.show(&request.summary(screen)?),
            (_, Some(numerals)) => return context.show(&request.losses(screen, numerals)?),
            (None, None) => {
                return match request.groups()? {
                    Some(groups) => context.show(&groups),
                    None => context.show(&request.table(Some(screen))?),
                };
            }
            (Some(path), None) => path,
        };
        let kind = FileKind::of(path)?;
        let table = request.table(Some(screen))?;
        let bytes = match kind {
            FileKind::Csv => table.csv()?.into_bytes(),
            FileKind::Json => json_line(&table.json()?).into_bytes(),
            FileKind::Png => table.png()?,
            FileKind::Svg => table.svg()?.into_bytes(),
        };
        files::write_whole(path, &bytes)?;
        let file = path.display().to_string();
        context.show(&SavedTable { table, file, needs_caption: matches!(kind, FileKind::Png) })
    }
}

impl FileKind {
    fn of(path: &Path) -> Result<Self, Error> {
        let kind = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Self::Csv,
            Some("json") => Self::Json,
            Some("png") => Self::Png,
            Some("svg") => Self::Svg,
            _ => {
                return Err(Error::input(format!(
                    "the name {} must end in .csv, .json, .png or .svg",
                    path.display()
                )));
            }
        };
        files::check_writable(path).map(|()| kind)
    }
}
