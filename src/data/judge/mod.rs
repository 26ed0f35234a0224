//! The judges' formats: thin readers and printers over the families.

use super::tokens::Tokens;
use super::{decode, plain_text};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::modular::ratio;
use crate::exact::{Format, Int};
use crate::families::blackout::Board;
use crate::families::chase::Chase;
use crate::families::hanoi::{Hanoi, Peg};
use crate::families::piece::Piece;
use crate::families::race::{Letter, Letters, Race};
use crate::families::tree::{Edge, Tree, Vertex, first_cycle};
use crate::parallel;
use crate::plan::Status;
use crate::rules::Player;

/// Up to this many words, the reasoning gives a race's chances as fractions.
const MOST_FRACTIONS_SHOWN: usize = 12;

pub struct Problem {
    pub id: &'static str,
    pub source: &'static str,
    pub game: &'static str,
    pub input: &'static str,
    pub status: Status,
    solve: fn(&mut Run) -> Result<()>,
}

pub const PROBLEMS: [Problem; 8] = [
    Problem {
        id: "agc005e",
        source: "AtCoder AGC005 E",
        game: "chase on two trees",
        input: "`N X Y`, then N-1 red edges and N-1 blue edges",
        status: Status::Proved,
        solve: chase,
    },
    Problem {
        id: "p10543",
        source: "Luogu P10543",
        game: "blackout",
        input: "`T`; for each case `n m`, then n rows of B and W",
        status: Status::Proved,
        solve: blackout,
    },
    Problem {
        id: "hdu5955",
        source: "HDU 5955",
        game: "race with a fair die",
        input: "`T`; for each case `N L`, then N rows of L faces",
        status: Status::Computed,
        solve: die_race,
    },
    Problem {
        id: "p6125",
        source: "Luogu P6125",
        game: "race with biased letters",
        input: "`n l m`, then m chances `p q` and n words",
        status: Status::Computed,
        solve: biased_race,
    },
    Problem {
        id: "p3706",
        source: "Luogu P3706",
        game: "race with a fair coin",
        input: "`n m`, then n words of H and T",
        status: Status::Computed,
        solve: coin_race,
    },
    Problem {
        id: "boj16897",
        source: "Baekjoon 16897",
        game: "piece game",
        input: "`T`, then T rows `K N M`",
        status: Status::Proved,
        solve: pieces_with_own_steps,
    },
    Problem {
        id: "cf36d",
        source: "Codeforces 36D",
        game: "piece game",
        input: "`t k`, then t rows `n m`",
        status: Status::Proved,
        solve: pieces_with_one_step,
    },
    Problem {
        id: "bzoj1019",
        source: "BZOJ 1019",
        game: "priority Hanoi",
        input: "`n`, then the six moves (AB ...), best first",
        status: Status::Proved,
        solve: hanoi,
    },
];

#[derive(Debug, Default)]
pub struct Solution {
    /// What the judge expects.
    pub output: String,
    /// The reasoning, line by line, if it was asked for.
    pub reasons: Vec<String>,
}

impl Problem {
    pub fn solve(&self, input: &[u8], explain: bool, budget: &Budget) -> Result<Solution> {
        let text = decode("the input", input)?;
        let text = plain_text(&text);
        let mut run =
            Run { input: Tokens::new(&text), explain, budget, solution: Solution::default() };
        let solved = (self.solve)(&mut run).and_then(|()| run.input.finish());
        solved.map(|()| run.solution).map_err(|error| match error.kind() {
            ErrorKind::BadInput => error.note(format!("{} reads {}", self.id, self.input)),
            _ => error,
        })
    }
}

/// The work on one input.
struct Run<'a> {
    input: Tokens<'a>,
    explain: bool,
    budget: &'a Budget,
    solution: Solution,
}

impl Run<'_> {
    fn answer(&mut self, line: &str) {
        self.solution.output.extend([line, "\n"]);
    }

    fn explain_with(&mut self, reasons: impl FnOnce() -> Vec<String>) {
        if self.explain {
            self.solution.reasons.extend(reasons());
        }
    }

    fn each_case(&mut self, count: usize, case: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        let mut ticker = self.budget.ticker();
        for number in 1..=count {
            ticker.tick()?;
            self.explain_with(|| vec![format!("Case {number}:")]);
            case(self)?;
        }
        Ok(())
    }

    fn cases(&mut self, case: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        let count = self.input.count(0, "the number of cases")?;
        self.each_case(count, case)
    }
}

fn chase(run: &mut Run) -> Result<()> {
    let input = &mut run.input;
    let size = input.count(1, "the number of vertices")?;
    run.budget.fits_items::<[u64; 7]>(size)?;
    let last = Vertex::try_from(size)
        .map_err(|_| Error::out_of_reach("a tree has at most 4e9 vertices"))?;
    let (alice, bob) = (input.index(last, "Alice's vertex")?, input.index(last, "Bob's vertex")?);
    let before_red = input.clone();
    let red = edges(input, last, size - 1)?;
    // The red tree is built while the blue one is read.
    let red_tree = move || tree(&red, alice, before_red, "red");
    let blue_tree = || {
        let before_blue = input.clone();
        tree(&edges(input, last, size - 1)?, bob, before_blue, "blue")
    };
    let (blue, red) = parallel::join(blue_tree, red_tree);
    let chase = Chase::new(&red?, &blue?, (alice, bob), Player::Alice);
    run.answer(&chase.length().map_or("-1".to_owned(), |length| length.to_string()));
    run.explain_with(|| chase.explain());
    Ok(())
}

fn edges(input: &mut Tokens, last: Vertex, count: usize) -> Result<Vec<Edge>> {
    (0..count)
        .map(|_| Ok((input.index(last, "a vertex")?, input.index(last, "a vertex")?)))
        .collect()
}

/// `input` stands before the edges, to find the line of one that is wrong.
fn tree(list: &[Edge], root: Vertex, mut input: Tokens, colour: &str) -> Result<Tree> {
    if let Some(tree) = Tree::new(list, root) {
        return Ok(tree);
    }
    let last = list.len() as Vertex + 1;
    let read = edges(&mut input, last, first_cycle(list, last).map_or(0, |at| at + 1))?;
    let (a, b) = read.last().copied().unwrap_or_default();
    Err(input.error(&format!("the {colour} edges are not a tree: `{a} {b}` closes a cycle")))
}

fn blackout(run: &mut Run) -> Result<()> {
    run.cases(|run| {
        let input = &mut run.input;
        let height = input.count(1, "the number of rows")?;
        let width = input.count(1, "the number of columns")?;
        let mut row = || {
            let row = input.word_of(width, "a row")?;
            let is_cells = row.bytes().fold(true, |all, cell| all & matches!(cell, b'B' | b'W'));
            let whites = is_cells.then(|| row.bytes().map(|cell| cell == b'W'));
            whites.ok_or_else(|| input.expected("a row of B and W"))
        };
        let mut board = Board::new(row()?);
        for _ in 1..height {
            board.push_row(row()?);
        }
        let blackout = board.solve(run.budget)?;
        run.answer(if blackout.mover_wins() { "I" } else { "J" });
        run.explain_with(|| blackout.explain());
        Ok(())
    })
}

fn die_race(run: &mut Run) -> Result<()> {
    let die = Letters::parse("1-6")?;
    run.cases(|run| {
        let (count, length) = race_size(&mut run.input)?;
        let mut word = |_| (0..length).map(|_| Ok(run.input.index(6, "a face")? - 1)).collect();
        let words = (0..count).map(&mut word).collect::<Result<_>>()?;
        race(run, die.clone(), words, 6, " ")
    })
}

fn biased_race(run: &mut Run) -> Result<()> {
    let input = &mut run.input;
    let (count, length) = race_size(input)?;
    let names = ('A'..).take(input.count(1, "the number of letters")?.min(1 << 20));
    let letter = |name: char| {
        let chance = ratio(input.integer(0, "a numerator")?, input.integer(1, "a denominator")?);
        Ok((name.to_string(), chance))
    };
    let letters = names.map(letter).collect::<Result<_>>()?;
    let letters = Letters::new(letters).map_err(|error| input.locate(&error))?;
    let words = words(input, &letters, count, length)?;
    race(run, letters, words, 2, "\n")
}

fn coin_race(run: &mut Run) -> Result<()> {
    let (count, length) = race_size(&mut run.input)?;
    let coin = Letters::parse(Letters::COIN)?;
    let words = words(&mut run.input, &coin, count, length)?;
    race(run, coin, words, 10, "\n")
}

fn race_size(input: &mut Tokens) -> Result<(usize, usize)> {
    Ok((input.count(1, "the number of words")?, input.count(1, "the length of a word")?))
}

fn words(
    input: &mut Tokens,
    letters: &Letters,
    count: usize,
    length: usize,
) -> Result<Vec<Vec<Letter>>> {
    let word = |_| match letters.pattern(input.word_of(length, "a word")?) {
        Ok(word) if word.len() == length => Ok(word),
        Ok(_) => Err(input.expected("a word of letters alone")),
        Err(error) => Err(input.locate(&error)),
    };
    (0..count).map(word).collect()
}

fn race(
    run: &mut Run,
    letters: Letters,
    words: Vec<Vec<Letter>>,
    digits: usize,
    separator: &str,
) -> Result<()> {
    let count = words.len();
    let budget = run.budget;
    let race = Race::new(letters, words, budget)?;
    run.answer(&race.wins(&Format::Digits(digits), budget)?.join(separator));
    let show_fractions = run.explain && count <= MOST_FRACTIONS_SHOWN;
    let fractions = if show_fractions { race.wins(&Format::Exact, budget)? } else { Vec::new() };
    run.explain_with(|| {
        let method = if race.ends() {
            "How each word's start overlaps the words' ends gives one of Conway's equations."
        } else {
            "Every word has a letter that is never drawn, so nobody wins."
        };
        let line = |(word, chance): (&Vec<Letter>, &String)| {
            format!("{} wins with the chance {chance}.", race.letters().spell(word))
        };
        let ties = race.can_tie().then_some("Equal words tie, and a tie is not a win.");
        let method = [method].into_iter().chain(ties).map(str::to_owned);
        method.chain(race.patterns().iter().zip(&fractions).map(line)).collect()
    });
    Ok(())
}

fn pieces_with_own_steps(run: &mut Run) -> Result<()> {
    run.cases(|run| {
        let step = run.input.integer(1, "the diagonal step")?;
        piece(run, step, ["cubelover", "koosaga"])
    })
}

fn pieces_with_one_step(run: &mut Run) -> Result<()> {
    let count = run.input.count(0, "the number of cases")?;
    let step = run.input.integer(1, "the diagonal step")?;
    run.each_case(count, |run| piece(run, step.clone(), ["-", "+"]))
}

fn piece(run: &mut Run, k: Int, lose_and_win: [&str; 2]) -> Result<()> {
    let mut side = || run.input.integer(1, "a side of the board");
    let piece = Piece { k, n: side()?, m: side()? };
    run.answer(lose_and_win[usize::from(piece.mover_wins())]);
    run.explain_with(|| {
        let advice = |to: Piece| format!("Move so that {} by {} is left.", to.n, to.m);
        [piece.explain()].into_iter().chain(piece.winning_move().map(advice)).collect()
    });
    Ok(())
}

fn hanoi(run: &mut Run) -> Result<()> {
    let input = &mut run.input;
    let discs = input.integer(1, "the number of discs")?;
    let mut order = Vec::new();
    for _ in 0..6 {
        let word = input.word("a move")?;
        let step = match word.to_ascii_uppercase().as_bytes() {
            &[from @ b'A'..=b'C', to @ b'A'..=b'C'] if from != to => {
                (Peg::from(from - b'A'), Peg::from(to - b'A'))
            }
            _ => return Err(input.expected("one of the moves AB, AC, BA, BC, CA and CB")),
        };
        if order.contains(&step) {
            return Err(input.error(&format!("the move {word} is listed twice")));
        }
        order.push(step);
    }
    let law =
        Hanoi::new(&order).ok_or_else(|| input.error("the moves are not an order of all six"))?;
    run.answer(&law.length(&discs, None, run.budget)?.to_string());
    run.explain_with(|| law.explain(&discs, ['A', 'B', 'C']));
    Ok(())
}
