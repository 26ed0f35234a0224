//! The question in words, so that a misreading shows at once, and how its answer is known.

use super::markup::{Page, Style, Text, code, text};
use super::position::{self, one_line};
use crate::error::{Error, abridged};
use crate::plan::{Basis, Query, Status};
use crate::prove::Proof;
use crate::rules::{Goal, Outcome, Player, Quantity, Rules, Scope, Verdict};

/// How many end lines are put in words.
const SHOWN_ENDINGS: usize = 8;

/// Who the answer is about, to start a sentence.
pub fn mover(rules: &Rules, mover: Player) -> String {
    match (rules.solo, rules.traits.partisan) {
        (true, _) => "The player".to_owned(),
        (false, true) => mover.to_string(),
        (false, false) => "The player to move".to_owned(),
    }
}

/// The status, and how it came about.
pub fn how(basis: &Basis) -> Text {
    let is_certain = matches!(basis.status(), Status::Computed | Status::Proved);
    let style = if is_certain { Style::Good } else { Style::Doubt };
    text![style.of(basis.status()), " ", basis.account()]
}

/// A warning that an answer is not certain, or not the fraction that was asked for.
pub fn caveat(basis: &Basis) -> Option<Error> {
    let is_in_doubt = matches!(basis.status(), Status::Conjectured | Status::Bounded)
        && !matches!(basis, Basis::Bounded { as_asked: true, .. });
    is_in_doubt.then(|| Error::input(format!("this is {}", how(basis))))
}

/// As in " for all k, n and m, with steps=[1,3]".
pub fn scope(scope: &Scope) -> Text {
    let Scope { rules, slots, mover } = scope;
    let mut names: Vec<Text> =
        scope.free().into_iter().map(|at| code(&rules.variables[at].name)).collect();
    let free = match names.pop() {
        None => Text::default(),
        Some(only) if names.is_empty() => text![" for all ", only],
        Some(last) => text![" for all ", Text::join(names, ", "), " and ", last],
    };
    text![
        free,
        position::clause(", with ", &position::parameters(rules, slots)),
        position::clause(", starting from ", &position::state(rules, slots)),
        position::to_move(rules, *mover),
    ]
}

/// What a table shows, as in "Outcomes of bash, with k=2".
pub fn title(query: &Query) -> String {
    let noun = match query.quantity {
        Quantity::Outcome => "Outcomes",
        Quantity::Grundy => "Grundy values",
        Quantity::Length => "Lengths",
        Quantity::Probability => "Chances to win",
        Quantity::Score => "Scores",
        Quantity::Payoff => "Payoffs",
        Quantity::Scores => "Both scores",
        Quantity::Canonical => "Canonical forms",
        Quantity::Temperature => "Temperatures",
        Quantity::Mean => "Means",
        Quantity::Class => "Outcome classes",
    };
    let Scope { rules, slots, mover } = &query.scope;
    let with = position::clause(", with ", &position::setting(rules, slots));
    let name = rules.source.name.as_str();
    let game = if name == "rules" || name.starts_with('-') { "these rules" } else { name };
    let turn =
        if query.quantity.is_partisan() { String::new() } else { position::to_move(rules, *mover) };
    format!("{noun} of {game}{with}{turn}")
}

pub fn steps(proof: &Proof) -> String {
    let step = |(line, step): (&String, usize)| format!("{step}. {}", abridged(line, 400));
    proof.lines().iter().zip(1..).map(step).collect::<Vec<_>>().join("\n")
}

/// Adds the game's description and how it ends.
pub fn add_game(page: &mut Page, rules: &Rules) {
    if !rules.description.is_empty() {
        page.fact("Game", abridged(&rules.description, 400));
    }
    if !rules.given.is_empty() {
        let conditions =
            rules.given.iter().map(|each| code(abridged(&one_line(each.span.text()), 100)));
        page.fact("Given", Text::join(conditions, " and "));
    }
    page.fact("Ending", ending(rules));
}

fn ending(rules: &Rules) -> Text {
    let is_plain_turn = !rules.solo && !rules.traits.again && !rules.traits.splits;
    let mut sentences = Vec::new();
    for line in rules.endings.iter().take(SHOWN_ENDINGS) {
        let condition = code(abridged(&one_line(line.condition.span.text()), 100));
        if let (Some(goal), Some(payoff)) = (rules.goal, &line.payoff) {
            let payoff = code(abridged(&one_line(payoff.span.text()), 100));
            let [hers, his] =
                if goal == Goal::Maximize { ["large", "small"] } else { ["small", "large"] };
            let wishes = match rules.solo {
                true => format!(", which the player wants {hers}."),
                false => format!(", which Alice wants {hers} and Bob {his}."),
            };
            sentences.push(text!["Once ", condition, " the payoff is ", payoff, wishes]);
            continue;
        }
        sentences.push(match line.verdict {
            _ if rules.traits.scored => text!["Play stops once ", condition, "."],
            _ if rules.traits.splits => text!["A part with ", condition, " has no moves."],
            Verdict::Winner(winner) => text![format!("{winner} wins once "), condition, "."],
            Verdict::Mover(Outcome::Draw) => text!["It is a draw once ", condition, "."],
            Verdict::Mover(outcome) if is_plain_turn => {
                text!["Whoever makes ", condition, format!(" {}s.", outcome.opposite())]
            }
            Verdict::Mover(outcome) if rules.solo => {
                text![format!("The player {outcome}s once "), condition, "."]
            }
            Verdict::Mover(outcome) => {
                text!["Whoever is to move when ", condition, format!(" {outcome}s.")]
            }
        });
    }
    if !rules.traits.scored {
        sentences.push(format!("A player with no move {}s.", rules.stuck()).into());
    } else if rules.goal.is_none() {
        sentences.push("Play stops when the mover has no move, and only points count.".into());
    }
    Text::join(sentences, " ")
}
