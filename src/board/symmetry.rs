//! Symmetries of the ground rules: reflections and rotations of the board, perhaps with two values
//! or the players swapped. Each is checked to map every move and end line to one.

use rustc_hash::FxHashSet;

use super::bits::Bits;
use super::effect::Change;
use super::ground::{Clause, Ground};
use super::layout::{Layout, Planes, Shape, each};
use super::symbol::Test;

const MOST_SYMMETRIES: usize = 15;
/// Among more values than this, no two are swapped.
const SWAPPED_VALUES: usize = 4;

#[derive(PartialEq)]
struct Permutation {
    cells: Vec<usize>,
    planes: Vec<usize>,
    swaps_players: bool,
}

pub struct Symmetries<B> {
    /// For each, whether it swaps the players, and the image of each value of each byte.
    images: Vec<(bool, Vec<[B; 256]>)>,
}

impl<B: Bits> Symmetries<B> {
    /// Swapping the players is of use only where a position may come up with either to move.
    pub fn find(ground: &Ground, may_swap_players: bool) -> Self {
        let layout = &ground.mover.layout;
        let is_ground = ground.sides.iter().all(|side| {
            side.open.is_empty() && side.endings.iter().all(|line| line.clauses.is_some())
        });
        let identity = Permutation {
            cells: (0..layout.cells).collect(),
            planes: (0..layout.values.len()).collect(),
            swaps_players: false,
        };
        let moves = Vec::from_iter(ground.sides.iter().map(|side| {
            FxHashSet::from_iter(side.moves.iter().map(|each| identity.of_move(each)))
        }));
        let mut images = Vec::new();
        for cells in cell_maps(layout).into_iter().filter(|_| is_ground) {
            for planes in plane_maps(layout.values.len()) {
                for swaps_players in [false, true].into_iter().take(if may_swap_players {
                    ground.sides.len()
                } else {
                    1
                }) {
                    let permutation =
                        Permutation { cells: cells.clone(), planes: planes.clone(), swaps_players };
                    if permutation != identity
                        && images.len() < MOST_SYMMETRIES
                        && permutation.keeps(ground, &moves, &identity)
                    {
                        images.push((swaps_players, permutation.tables(layout)));
                    }
                }
            }
        }
        Self { images }
    }

    /// The least image of a position, and whether the players are swapped in it.
    #[inline]
    pub fn least(&self, position: B) -> (B, bool) {
        let mut least = (position, false);
        for (swaps_players, tables) in &self.images {
            let mut rest = position;
            let mut image = B::default();
            for table in tables {
                image = image | table[rest.low_byte()];
                rest = rest >> 8;
            }
            least = least.min((image, *swaps_players));
        }
        least
    }

    pub fn count(&self) -> usize {
        self.images.len()
    }
}

impl Permutation {
    fn of_planes(&self, planes: Planes) -> Planes {
        each(planes).fold(0, |all, plane| all | 1 << self.planes[plane])
    }

    fn of_clause(&self, clause: &Clause) -> Clause {
        let mut planes = clause.planes.clone();
        self.cells
            .iter()
            .zip(&clause.planes)
            .for_each(|(&to, &old)| planes[to] = self.of_planes(old));
        let count = |(test, holds): &(Test, bool)| match test {
            Test::Count(cells, op, n) => {
                let mut cells = Vec::from_iter(
                    cells.iter().map(|&(cell, planes)| (self.cells[cell], self.of_planes(planes))),
                );
                cells.sort_unstable();
                (Test::Count(cells, *op, *n), *holds)
            }
            Test::Cell(cell, planes) => {
                (Test::Cell(self.cells[*cell], self.of_planes(*planes)), *holds)
            }
        };
        Clause { planes, counts: clause.counts.iter().map(count).collect() }
    }

    fn of_move(&self, (clause, change): &(Clause, Change)) -> (Clause, Change) {
        let mut writes = Vec::from_iter(
            change.writes.iter().map(|&(cell, plane)| (self.cells[cell], self.planes[plane])),
        );
        writes.sort_unstable();
        (self.of_clause(clause), Change { writes, next: change.next })
    }

    /// It is injective and the sets are finite, so mapping each side into its image is enough.
    fn keeps(
        &self,
        ground: &Ground,
        moves: &[FxHashSet<(Clause, Change)>],
        identity: &Self,
    ) -> bool {
        let everywhere = ground.everywhere().clause;
        self.of_clause(&everywhere) == everywhere
            && ground.sides.iter().enumerate().all(|(player, side)| {
                let image = player ^ usize::from(self.swaps_players);
                side.moves.iter().all(|each| moves[image].contains(&self.of_move(each)))
                    && side.endings.iter().zip(&ground.sides[image].endings).all(|(own, other)| {
                        let clauses = FxHashSet::from_iter(
                            other.clauses.iter().flatten().map(|clause| identity.of_clause(clause)),
                        );
                        own.outcome == other.outcome
                            && own
                                .clauses
                                .iter()
                                .flatten()
                                .all(|clause| clauses.contains(&self.of_clause(clause)))
                    })
            })
    }

    fn tables<B: Bits>(&self, layout: &Layout) -> Vec<[B; 256]> {
        let image = |bit: usize| {
            self.planes[bit / layout.cells] * layout.cells + self.cells[bit % layout.cells]
        };
        let table = |first: usize| {
            let mut table = [B::default(); 256];
            for byte in 1..256_usize {
                let lowest = Some(first + byte.trailing_zeros() as usize)
                    .filter(|&bit| bit < layout.width());
                table[byte] = table[byte & (byte - 1)] | B::of(lowest.map(image));
            }
            table
        };
        (0..layout.width()).step_by(8).map(table).collect()
    }
}

/// The reflections and rotations of every rectangle that the largest variables can be read as.
fn cell_maps(layout: &Layout) -> Vec<Vec<usize>> {
    let boards = Vec::from_iter(layout.shapes.iter().map(Shape::cells));
    let size = boards.iter().map(ExactSizeIterator::len).max().unwrap_or(0);
    let mut maps = Vec::new();
    for width in (1..=size).filter(|&width| size.is_multiple_of(width)) {
        let height = size / width;
        for way in 0..if width == height { 8 } else { 4 } {
            let image = |at: usize| {
                let row = if way & 1 == 0 { at / width } else { height - 1 - at / width };
                let column = if way & 2 == 0 { at % width } else { width - 1 - at % width };
                if way & 4 == 0 { row * width + column } else { column * width + row }
            };
            let mut map = Vec::from_iter(0..layout.cells);
            for board in boards.iter().filter(|board| board.len() == size) {
                (0..size).for_each(|at| map[board.start + at] = board.start + image(at));
            }
            if !maps.contains(&map) {
                maps.push(map);
            }
        }
    }
    maps
}

fn plane_maps(count: usize) -> Vec<Vec<usize>> {
    let swapped = |(a, b): (usize, usize)| {
        let mut map = Vec::from_iter(0..count);
        map.swap(a, b);
        map
    };
    let pairs =
        (0..count).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|_| count <= SWAPPED_VALUES);
    [(0, 0)].into_iter().chain(pairs).map(swapped).collect()
}
