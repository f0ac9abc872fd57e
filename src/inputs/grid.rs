//! Rules for a field's rows taken together, as a map or a matrix: checking them, and making them hold.

use super::draw::Random;

/// The values are codes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    /// Each has a cell of its own, like the start of a maze, and is in no other. One that is here twice has two.
    pub once: Vec<i128>,
    pub is_symmetric: bool,
    pub diagonal: Option<i128>,
    /// The rows differ in length, as those of cases do, so each is a grid by itself.
    pub is_per_row: bool,
}

/// What the rows drawn so far have settled for the rest.
#[derive(Default)]
pub struct Placement {
    /// The cell of each of `once`, counted row by row.
    cells: Vec<i128>,
    rows: Vec<Vec<i128>>,
}

impl Grid {
    pub fn objection(&self, rows: &[Vec<i128>]) -> Option<&'static str> {
        let height = if self.is_per_row { 1 } else { rows.len().max(1) };
        rows.chunks(height).find_map(|grid| self.objection_to_one(grid))
    }

    fn objection_to_one(&self, rows: &[Vec<i128>]) -> Option<&'static str> {
        let mut fixed: Vec<i128> =
            rows.iter().flatten().copied().filter(|cell| self.once.contains(cell)).collect();
        let mut wanted = self.once.clone();
        [&mut fixed, &mut wanted].into_iter().for_each(|codes| codes.sort_unstable());
        if fixed != wanted {
            return Some("does not have a value as often as `once` or `exactly` says");
        }
        if (self.is_symmetric || self.diagonal.is_some()) && rows.iter().any(|row| row.len() != rows.len()) {
            return Some("must have as many rows as columns");
        }
        if self.diagonal.is_some_and(|code| (0..rows.len()).any(|row| rows[row][row] != code)) {
            return Some("has another value on its diagonal");
        }
        let is_mirrored = |row: usize| (0..row).all(|column| rows[row][column] == rows[column][row]);
        (self.is_symmetric && !(0..rows.len()).all(is_mirrored)).then_some("must be symmetric")
    }

    /// Changes row `number` of `count`, freshly drawn from `low..=high`, to fit. `None` if no grid can.
    pub fn impose(
        &self,
        row: &mut [i128],
        (low, high): (i128, i128),
        (number, count): (usize, usize),
        placement: &mut Placement,
        random: &mut Random,
    ) -> Option<()> {
        if !self.once.iter().chain(&self.diagonal).all(|code| (low..=high).contains(code)) {
            return None;
        }
        let (number, count) = if self.is_per_row { (0, 1) } else { (number, count) };
        let width = row.len() as i128;
        if number == 0 {
            placement.cells = self.cells(width * count as i128, random)?;
        }
        for code in row.iter_mut().filter(|code| self.once.contains(code)) {
            *code = (low..=*code).rev().chain(*code..=high).find(|other| !self.once.contains(other))?;
        }
        for (code, cell) in self.once.iter().zip(&placement.cells) {
            if width > 0 && cell / width == number as i128 {
                row[(cell % width) as usize] = *code;
            }
        }
        if (self.is_symmetric || self.diagonal.is_some()) && row.len() != count {
            return None;
        }
        if let Some(code) = self.diagonal {
            row[number] = code;
        }
        if self.is_symmetric {
            placement.rows.truncate(number);
            row.iter_mut().zip(&placement.rows).for_each(|(code, above)| *code = above[number]);
            placement.rows.push(row.to_vec());
        }
        Some(())
    }

    /// Half of the time the first two are in opposite corners, which makes for the longest walks.
    fn cells(&self, area: i128, random: &mut Random) -> Option<Vec<i128>> {
        let wanted = self.once.len();
        if area < wanted as i128 {
            return None;
        }
        if wanted < 2 || random.between(0, 1) == 0 {
            return Some(random.distinct(0, area - 1, wanted));
        }
        Some([vec![0, area - 1], random.distinct(1, area - 2, wanted - 2)].concat())
    }
}
