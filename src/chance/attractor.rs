//! The nodes from which a target is reached with positive probability, against any resistance.

use super::graph::Graph;
use crate::budget::Ticker;
use crate::error::Result;
use crate::search::edge::Node;

const NO_WATCH: u32 = u32::MAX;

/// A move that waits for one of its targets to be attracted.
struct Watch {
    node: Node,
    index: u32,
    /// Where in `served` it is.
    flag: u32,
    /// The next watch on the same target.
    next: u32,
}

/// For each attracted node, a move with a chance of reaching one that was attracted earlier.
///
/// Targets are attracted. So is a node that `helps` if one of its moves may lead to an attracted
/// node, and any other if all its moves may. `order` has all nodes, at best successors first.
/// Takes linear time.
pub fn attract(
    graph: &Graph,
    order: impl Iterator<Item = Node>,
    is_target: impl Fn(Node) -> bool,
    helps: impl Fn(Node) -> bool,
    ticker: &mut Ticker,
) -> Result<Vec<Option<u32>>> {
    let mut found: Vec<_> = graph.nodes().map(|node| is_target(node).then_some(0)).collect();
    let mut doubtful = Vec::new();
    for node in order.filter(|&node| !is_target(node) && !graph.slots(node).is_empty()) {
        ticker.tick()?;
        let mut leads = (graph.moves(node))
            .map(|each| each.edges.iter().any(|edge| found[edge.node() as usize].is_some()));
        let by =
            if helps(node) { leads.position(|yes| yes) } else { leads.all(|yes| yes).then_some(0) };
        found[node as usize] = by.map(|index| index as u32);
        doubtful.extend(by.is_none().then_some(node));
    }

    let (mut first_watches, mut watches) = (vec![NO_WATCH; graph.len()], Vec::new());
    let (mut missing, mut served, mut news) = (vec![0u32; graph.len()], Vec::new(), Vec::new());
    for node in doubtful {
        missing[node as usize] = if helps(node) { 1 } else { graph.slots(node).len() as u32 };
        for (index, each) in (0..).zip(graph.moves(node)) {
            ticker.spend(each.edges.len())?;
            for target in each.edges.iter().map(|edge| edge.node() as usize) {
                let next = std::mem::replace(&mut first_watches[target], watches.len() as u32);
                watches.push(Watch { node, index, flag: served.len() as u32, next });
                news.extend((next == NO_WATCH && found[target].is_some()).then_some(target));
            }
            served.push(false);
        }
    }
    while let Some(target) = news.pop() {
        let mut at = first_watches[target];
        while let Some(watch) = watches.get(at as usize) {
            ticker.tick()?;
            let node = watch.node as usize;
            if found[node].is_none() && !std::mem::replace(&mut served[watch.flag as usize], true) {
                missing[node] -= 1;
                if missing[node] == 0 {
                    found[node] = Some(watch.index);
                    news.push(node);
                }
            }
            at = watch.next;
        }
    }
    Ok(found)
}
