//! Blackout: players blacken white cells, and must keep a white path between opposite corners.
//!
//! **Theorem.** With no white path the player to move loses. With one, that player wins exactly
//! when the white cells outnumber the cells of a path by an odd number, and every move is as good
//! as any other.
//!
//! Proof. A cell off some path can always be blackened, so play ends just when the white cells are
//! one path. A path changes colour on a chessboard at each step, so all paths between the corners
//! have one parity of length. Hence the number of moves left has one parity, however people play.

use crate::budget::Budget;
use crate::error::Result;

/// A cell of the board, as the search for a path sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Cell {
    Black,
    White,
    /// White, and on the path so far, which entered it with this heading.
    Path(Heading),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Heading {
    Right,
    Down,
    Left,
    Up,
}

impl Heading {
    /// The next cell, where rows start `stride` cells apart.
    fn step(self, from: usize, stride: usize) -> usize {
        from.wrapping_add([1, stride, usize::MAX, stride.wrapping_neg()][self as usize])
    }

    fn turned(self, right_turns: usize) -> Self {
        [Self::Right, Self::Down, Self::Left, Self::Up][(self as usize + right_turns) % 4]
    }
}

/// A board, filled row by row.
#[derive(Clone, Debug)]
pub struct Board {
    width: usize,
    /// With a black row above, and a black cell after each row.
    cells: Vec<Cell>,
    whites: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Blackout {
    pub whites: usize,
    /// The number of cells on one white path, if there is a path.
    pub path: Option<usize>,
    /// The row and column, from 0, of a cell that can be blackened, if any can.
    pub spare_cell: Option<(usize, usize)>,
}

impl Board {
    /// Starts from the top row, which has a cell or more and says `true` for white.
    pub fn new(top: impl ExactSizeIterator<Item = bool>) -> Self {
        let mut board =
            Self { width: top.len(), cells: vec![Cell::Black; top.len() + 1], whites: 0 };
        board.push_row(top);
        board
    }

    /// Adds a row as wide as the first.
    pub fn push_row(&mut self, row: impl Iterator<Item = bool>) {
        let start = self.cells.len();
        self.cells.extend(row.map(|white| if white { Cell::White } else { Cell::Black }));
        self.whites += self.cells[start..].iter().filter(|&&cell| cell == Cell::White).count();
        self.cells.push(Cell::Black);
    }

    /// In O(cells).
    pub fn solve(mut self, budget: &Budget) -> Result<Blackout> {
        let (path, stride) = (self.mark_path(budget)?, self.width + 1);
        let off_path = self.cells.iter().position(|&cell| cell == Cell::White);
        let spare = path.and_then(|length| off_path.or_else(|| self.detour(length)));
        let spare_cell = spare.map(|at| (at / stride - 1, at % stride));
        Ok(Blackout { whites: self.whites, path, spare_cell })
    }

    /// A cell that a shortcut of the marked path avoids. It unmarks the path from its end.
    fn detour(&mut self, length: usize) -> Option<usize> {
        let (stride, mut at) = (self.width + 1, self.cells.len() - 2);
        for _ in 1..length {
            let Cell::Path(entered) = std::mem::replace(&mut self.cells[at], Cell::White) else {
                break;
            };
            let before = entered.turned(2).step(at, stride);
            let is_earlier = |turns| {
                matches!(
                    self.cells.get(entered.turned(turns).step(at, stride)),
                    Some(Cell::Path(_))
                )
            };
            if [0, 1, 3].into_iter().any(is_earlier) {
                return Some(before);
            }
            at = before;
        }
        None
    }

    /// Marks a path and counts its cells.
    ///
    /// Both corners lie on the rim of their white regions, so a walk with its right hand on the
    /// wall meets the goal before it repeats, if anything does. Its loops are erased as they close.
    fn mark_path(&mut self, budget: &Budget) -> Result<Option<usize>> {
        let (stride, cells) = (self.width + 1, &mut self.cells[..]);
        let (start, goal) = (stride, cells.len() - 2);
        if cells[start] != Cell::White {
            return Ok(None);
        }
        cells[start] = Cell::Path(Heading::Down);
        let (mut at, mut heading, mut first_heading) = (start, Heading::Down, None);
        let (mut length, mut ticker) = (1, budget.ticker());
        while at != goal {
            ticker.tick()?;
            let is_open =
                |&way: &Heading| cells.get(way.step(at, stride)).is_some_and(|c| *c != Cell::Black);
            let ways = [1, 0, 3, 2].map(|right_turns| heading.turned(right_turns));
            let Some(way) = ways.into_iter().find(is_open) else { return Ok(None) };
            if at == start && first_heading == Some(way) {
                return Ok(None);
            }
            first_heading.get_or_insert(way);
            let next = way.step(at, stride);
            heading = way;
            if cells[next] == Cell::White {
                (cells[next], at, length) = (Cell::Path(way), next, length + 1);
            }
            while at != next
                && let Cell::Path(entered) = std::mem::replace(&mut cells[at], Cell::White)
            {
                (at, length) = (entered.turned(2).step(at, stride), length - 1);
            }
        }
        Ok(Some(length))
    }
}

impl Blackout {
    pub fn mover_wins(&self) -> bool {
        self.path.is_some_and(|path| (self.whites - path) % 2 == 1)
    }

    pub fn explain(&self) -> Vec<String> {
        let Some(path) = self.path else {
            return vec!["No white path joins the corners, so there is no move.".to_owned()];
        };
        let parity = if self.mover_wins() { "odd" } else { "even" };
        let mut lines = vec![
            format!("White cells: {}. Cells on one path between the corners: {path}.", self.whites),
            format!("Play ends when one path is left, so the number of moves is {parity}."),
        ];
        lines.extend(self.spare_cell.filter(|_| self.mover_wins()).map(|(row, column)| {
            format!(
                "Any legal move wins, such as blackening the cell in row {}, column {}.",
                row + 1,
                column + 1
            )
        }));
        lines
    }
}
