//! Backward induction on a game without cycles, depth first and with a stack of its own.
//!
//! Each node is expanded at most twice, so time is linear in positions plus moves. Edges are kept
//! only along the current path.

use super::edge::{Edge, Node, NodeMap};
use crate::budget::Budget;
use crate::error::Result;

/// With more edges than this on the path, a wide node drops its own until the search returns to it.
const PATH_EDGES: usize = if cfg!(test) { 16 } else { 1 << 16 };
const FEW_EDGES: usize = 4;

/// A value that each node has once its successors do.
pub trait Induction {
    fn is_known(&self, node: Node) -> bool;

    /// Appends the node's edges. It may give a node that has none its value.
    fn expand(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<()>;

    /// Gives the node its value if this one edge, to a known node, is enough for that.
    fn cut_off(&mut self, _node: Node, _edge: Edge) -> bool {
        false
    }

    /// Gives the node its value. All its edges lead to known nodes.
    fn settle(&mut self, node: Node, edges: &[Edge]) -> Result<()>;
}

pub enum Stop {
    Done,
    /// Play can return to this node.
    Cycle(Node),
    /// The path has reached the depth it was allowed.
    Deep,
}

struct Frame {
    node: Node,
    /// How many edges it has on top of `Descent::edges`.
    degree: u32,
    /// How many of them lead to nodes that are known.
    done: u32,
}

#[derive(Default)]
pub struct Descent {
    path: Vec<Frame>,
    edges: Vec<Edge>,
    on_path: NodeMap<bool>,
    /// The node to visit next.
    next: Option<Node>,
    /// Nodes and edges since the start.
    pub work: usize,
}

impl Descent {
    /// Abandons any descent under way.
    pub fn start(&mut self, root: Node) {
        for frame in self.path.drain(..) {
            self.on_path.set(frame.node, false);
        }
        self.edges.clear();
        (self.next, self.work) = (Some(root), 0);
    }

    /// Goes on until the root is known, a cycle shows, or the path has `depth` nodes.
    pub fn run(
        &mut self,
        values: &mut impl Induction,
        depth: usize,
        budget: &Budget,
    ) -> Result<Stop> {
        loop {
            if let Some(node) = self.next.take().filter(|&node| !values.is_known(node)) {
                if self.on_path.get(node) {
                    return Ok(Stop::Cycle(node));
                }
                if self.path.len() >= depth {
                    self.next = Some(node);
                    return Ok(Stop::Deep);
                }
                self.on_path.set(node, true);
                self.path.push(Frame { node, degree: 0, done: 0 });
                self.resume(values, true, budget)?;
            } else if self.path.is_empty() {
                return Ok(Stop::Done);
            } else {
                self.resume(values, false, budget)?;
            }
        }
    }

    /// Finishes the last node of the path, or picks the successor to visit next.
    fn resume(&mut self, values: &mut impl Induction, is_new: bool, budget: &Budget) -> Result<()> {
        let Some(frame) = self.path.last_mut() else { return Ok(()) };
        let (node, start) = (frame.node, self.edges.len() - frame.degree as usize);
        if frame.degree == 0 {
            values.expand(node, &mut self.edges)?;
            budget.fits_items::<Edge>(self.edges.len())?;
            frame.degree = (self.edges.len() - start) as u32;
            self.work += 1 + frame.degree as usize;
            for &edge in &self.edges[start..] {
                if values.is_known(edge.node()) && values.cut_off(node, edge) {
                    break;
                }
            }
        }
        let edges = &self.edges[start..];
        while !values.is_known(node) {
            match edges.get(frame.done as usize) {
                None => values.settle(node, edges)?,
                Some(&edge) if values.is_known(edge.node()) => {
                    values.cut_off(node, edge);
                    frame.done += 1;
                }
                Some(edge) => {
                    self.next = Some(edge.node());
                    if is_new && start + edges.len() > PATH_EDGES && edges.len() > FEW_EDGES {
                        frame.degree = 0;
                        self.edges.truncate(start);
                    }
                    return Ok(());
                }
            }
        }
        self.on_path.set(node, false);
        self.path.pop();
        self.edges.truncate(start);
        Ok(())
    }
}
