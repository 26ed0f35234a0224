//! The ways in which a race can end, and how they overlap, by an Aho-Corasick automaton.

use std::ops::Range;

use super::Letter;
use crate::budget::Budget;
use crate::error::Result;

/// A way for the race to end: by a pattern that no other beats from inside it.
#[derive(Clone, Debug)]
pub struct Finish {
    /// The longest pattern that the last draw completes.
    pub longest: usize,
    /// All that it completes, ascending. More than one is a tie.
    pub winners: Vec<usize>,
    /// Each length k, ascending, at which some finishes end as this one starts, and where
    /// [`Overlaps::enders`] lists those.
    pub starts: Vec<(usize, Range<usize>)>,
}

#[derive(Clone, Debug)]
pub struct Overlaps {
    pub finishes: Vec<Finish>,
    pub enders: Vec<usize>,
}

/// A word that some patterns start with.
struct Node {
    letter: Letter,
    length: usize,
    /// The patterns that start with it, by their places in dictionary order.
    starters: Range<usize>,
    /// How many of them, the first, are this very word.
    equal: usize,
    children: Range<usize>,
    /// Its longest proper suffix that is a node.
    link: usize,
    ends_the_race: bool,
}

impl Overlaps {
    /// Of the patterns at the places `racing`, none of them empty.
    pub fn new(patterns: &[Vec<Letter>], mut racing: Vec<usize>, budget: &Budget) -> Result<Self> {
        racing.sort_by_key(|&at| &patterns[at]);
        let sorted: Vec<&[Letter]> = racing.iter().map(|&at| &patterns[at][..]).collect();
        let nodes = automaton(&sorted, budget)?;
        let (mut finishes, mut suffixes) = (Vec::new(), Vec::new());
        let (mut finish_at, mut ticker) = (vec![None; sorted.len()], budget.ticker());
        for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.equal > 0) {
            let (mut suffix, mut winners) = (at, Vec::new());
            while suffix != 0 {
                suffixes.push((suffix, finishes.len()));
                winners.extend(&racing[nodes[suffix].starters.start..][..nodes[suffix].equal]);
                suffix = nodes[suffix].link;
            }
            ticker.spend(node.length + winners.len())?;
            winners.sort_unstable();
            finish_at[node.starters.start] = Some(finishes.len());
            let longest = racing[node.starters.start];
            finishes.push(Finish { longest, winners, starts: Vec::new() });
        }
        // Nodes are numbered by length, so each finish gets its lengths in order.
        suffixes.sort_unstable();
        let mut first = 0;
        for same in suffixes.chunk_by(|a, b| a.0 == b.0) {
            let node = &nodes[same[0].0];
            ticker.spend(node.starters.len())?;
            for &finish in finish_at[node.starters.clone()].iter().flatten() {
                finishes[finish].starts.push((node.length, first..first + same.len()));
            }
            first += same.len();
        }
        Ok(Self { finishes, enders: suffixes.into_iter().map(|(_, finish)| finish).collect() })
    }
}

/// The words that the draws can end with, breadth first. A word that ends the race has no children.
fn automaton(sorted: &[&[Letter]], budget: &Budget) -> Result<Vec<Node>> {
    let letters = sorted.iter().map(|pattern| pattern.len()).sum::<usize>();
    budget.fits_items::<[Node; 2]>(letters)?;
    let node = |letter, length, starters, link| Node {
        letter,
        length,
        starters,
        equal: 0,
        children: 0..0,
        link,
        ends_the_race: false,
    };
    let mut nodes = Vec::with_capacity(letters + 1);
    nodes.push(node(0, 0, 0..sorted.len(), 0));
    let (mut at, mut ticker) = (0, budget.ticker());
    while let Some(&Node { length, ref starters, link, .. }) = nodes.get(at) {
        ticker.spend(starters.len())?;
        let (mut first, starters) = (starters.start, &sorted[starters.clone()]);
        nodes[at].equal = starters.partition_point(|pattern| pattern.len() == length);
        nodes[at].ends_the_race = nodes[at].equal > 0 || nodes[link].ends_the_race;
        if !nodes[at].ends_the_race {
            let first_child = nodes.len();
            for same in starters.chunk_by(|a, b| a[length] == b[length]) {
                let letter = same[0][length];
                let link = if at == 0 { 0 } else { step(&nodes, link, letter) };
                nodes.push(node(letter, length + 1, first..first + same.len(), link));
                first += same.len();
            }
            nodes[at].children = first_child..nodes.len();
        }
        at += 1;
    }
    Ok(nodes)
}

/// The longest suffix of a node's word and one more letter that is a node.
fn step(nodes: &[Node], mut at: usize, letter: Letter) -> usize {
    loop {
        let children = nodes[at].children.clone();
        match nodes[children.clone()].binary_search_by_key(&letter, |child| child.letter) {
            Ok(child) => return children.start + child,
            Err(_) if at == 0 => return 0,
            Err(_) => at = nodes[at].link,
        }
    }
}
