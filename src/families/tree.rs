//! Trees on the vertices 1 to N.

pub type Vertex = u32;
pub type Edge = (Vertex, Vertex);

/// A tree hung from one of its vertices.
#[derive(Clone, Debug)]
pub struct Tree {
    /// By vertex. The root's parent is 0, which is no vertex and its own parent.
    pub parent: Vec<Vertex>,
    /// Every vertex but the root, each before its parent.
    pub upwards: Vec<Vertex>,
}

impl Tree {
    /// `None` unless the edges make a tree on 1 to N, with N one more than their number.
    ///
    /// Leaves are plucked until the root is left. A vertex keeps the xor of its neighbours, which
    /// for a leaf is its parent, so no lists of neighbours are built.
    pub fn new(edges: &[Edge], root: Vertex) -> Option<Self> {
        let last = Vertex::try_from(edges.len() + 2).ok()? - 1;
        let is_vertex = |vertex| (1..=last).contains(&vertex);
        if !is_vertex(root) || !edges.iter().all(|&(a, b)| is_vertex(a) && is_vertex(b)) {
            return None;
        }
        // The degree and the xor of the neighbours.
        let mut links = vec![(0u32, 0); last as usize + 1];
        for (vertex, neighbour) in edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            let (degree, neighbours) = &mut links[vertex as usize];
            (*degree, *neighbours) = (degree.saturating_add(1), *neighbours ^ neighbour);
        }
        let mut upwards = Vec::with_capacity(edges.len());
        for mut leaf in 1..=last {
            while let (1, parent) = links[leaf as usize]
                && leaf != root
            {
                links[leaf as usize].0 = 0;
                let (degree, neighbours) = &mut links[parent as usize];
                (*degree, *neighbours) = (*degree - 1, *neighbours ^ leaf);
                upwards.push(leaf);
                leaf = parent;
            }
        }
        let parent = links.into_iter().map(|(_, parent)| parent).collect();
        (upwards.len() == edges.len()).then_some(Self { parent, upwards })
    }

    pub fn up(&self, vertex: Vertex) -> Vertex {
        self.parent[vertex as usize]
    }

    /// Each vertex's distance from the root.
    pub fn depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.parent.len()];
        for &vertex in self.upwards.iter().rev() {
            depths[vertex as usize] = depths[self.up(vertex) as usize] + 1;
        }
        depths
    }

    /// Whether at most two edges lie between two vertices.
    pub fn is_near(&self, a: Vertex, b: Vertex) -> bool {
        let (above_a, above_b) = (self.up(a), self.up(b));
        above_a == above_b
            || above_a == b
            || above_b == a
            || self.up(above_a) == b
            || self.up(above_b) == a
    }

    /// The vertices from the root to this one.
    pub fn path_to(&self, vertex: Vertex) -> Vec<Vertex> {
        let above = |&vertex: &Vertex| Some(self.up(vertex)).filter(|&parent| parent != 0);
        let mut path: Vec<_> = std::iter::successors(Some(vertex), above).collect();
        path.reverse();
        path
    }
}

/// The place of the first edge that closes a cycle. All vertices are from 1 to `last`.
pub fn first_cycle(edges: &[Edge], last: Vertex) -> Option<usize> {
    let mut leader: Vec<usize> = (0..=last as usize).collect();
    edges.iter().position(|&(a, b)| {
        let [a, b] = [a, b].map(|vertex| {
            let mut at = vertex as usize;
            while leader[at] != at {
                leader[at] = leader[leader[at]];
                at = leader[at];
            }
            at
        });
        leader[a] = b;
        a == b
    })
}
