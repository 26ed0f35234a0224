//! `whowins count`: count or sum over positions, in ranges of any size.

use clap::Args;

use super::options::{GameArgs, MethodArgs, MoverArg};
use super::output::{Context, Output};
use crate::Error;
use crate::api::unstable::Numbers;

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins count wythoff a=0..1e18 b=a..1e18
  whowins count nim3 a=1..1e9 'b=2*a' 'c=3*a' --sum a
  whowins count nim n=1..1e18 --parts 1e12 --where win --mod 1e9+7")]
pub struct Count {
    #[command(flatten)]
    game: GameArgs,
    /// Which positions count: a condition on the names, `win`, `lose`, `draw` and `grundy`
    #[arg(long = "where", value_name = "COND", default_value = "lose", allow_hyphen_values = true)]
    condition: String,
    /// Add this up over those positions, in place of counting them
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    sum: Option<String>,
    /// Count ordered sums of K parts, each from the ranges
    #[arg(long, value_name = "K")]
    parts: Option<String>,
    /// Print the result modulo M, such as `1e9+7`
    #[arg(long = "mod", value_name = "M")]
    modulus: Option<String>,
    #[command(flatten)]
    mover: MoverArg,
    #[command(flatten)]
    means: MethodArgs,
}

impl Count {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        let mut request = self.game.request(&context.budget)?;
        self.means.apply(&mut request);
        request.mover = self.mover.mover;
        request.numbers = self.modulus.clone().map_or(Numbers::Exact, Numbers::Modulo);
        context.show(&request.count(&self.condition, self.sum.as_deref(), self.parts.as_deref())?)
    }
}
