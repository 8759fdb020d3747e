use crate::Circle;

/// Enough that a query reads memory mostly in a row.
const BLOCK: usize = 8;
const NONE: u32 = u32::MAX;

/// Where an entry is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    block: u32,
    index: u32,
}

#[derive(Clone, Debug)]
struct Block<Id> {
    entries: [(Id, Circle); BLOCK],
    len: u32,
    cell: u32,
    /// In its cell's chain, or in that of the unused blocks.
    next: u32,
}

/// Each cell's entries, as a chain of blocks from one pool. Only the first of a chain can be partly full. With a vector
/// for each cell, a crowd would allocate wherever it went.
#[derive(Clone, Debug)]
pub(super) struct Cells<Id> {
    heads: Vec<u32>,
    blocks: Vec<Block<Id>>,
    unused: u32,
    len: usize,
}

impl<Id: Copy> Cells<Id> {
    pub(super) fn new(cells: u32) -> Self {
        Self { heads: vec![NONE; cells as usize], blocks: Vec::new(), unused: NONE, len: 0 }
    }

    pub(super) fn get(&self, seat: Seat) -> Circle {
        self.blocks[seat.block as usize].entries[seat.index as usize].1
    }

    pub(super) fn set(&mut self, seat: Seat, circle: Circle) {
        self.blocks[seat.block as usize].entries[seat.index as usize].1 = circle;
    }

    pub(super) fn cell_of(&self, seat: Seat) -> u32 {
        self.blocks[seat.block as usize].cell
    }

    #[inline]
    pub(super) fn contents(&self, cell: u32) -> impl Iterator<Item = (Id, Circle)> {
        let block = |index: u32| self.blocks.get(index as usize);
        let chain = std::iter::successors(block(self.heads[cell as usize]), move |last| block(last.next));
        chain.flat_map(|block| block.entries[..block.len as usize].iter().copied())
    }

    pub(super) fn push(&mut self, cell: u32, id: Id, circle: Circle) -> Seat {
        self.len += 1;
        let most_blocks = self.len.min(self.heads.len()) + self.len / BLOCK;
        self.blocks.reserve(most_blocks.saturating_sub(self.blocks.len()));

        let head = self.heads[cell as usize];
        if let Some(block) = self.blocks.get_mut(head as usize).filter(|block| (block.len as usize) < BLOCK) {
            block.entries[block.len as usize] = (id, circle);
            block.len += 1;
            return Seat { block: head, index: block.len - 1 };
        }
        let fresh = Block { entries: [(id, circle); BLOCK], len: 1, cell, next: head };
        let block = match self.blocks.get_mut(self.unused as usize) {
            Some(unused) => std::mem::replace(&mut self.unused, std::mem::replace(unused, fresh).next),
            None => {
                self.blocks.push(fresh);
                self.blocks.len() as u32 - 1
            }
        };
        self.heads[cell as usize] = block;
        Seat { block, index: 0 }
    }

    /// Fills the seat with the cell's newest entry, and returns that entry's id if it had to move.
    pub(super) fn remove(&mut self, seat: Seat) -> Option<Id> {
        self.len -= 1;
        let cell = self.cell_of(seat) as usize;
        let head = self.heads[cell];
        let block = &mut self.blocks[head as usize];
        block.len -= 1;
        let (newest, is_itself) = (block.entries[block.len as usize], (head, block.len) == (seat.block, seat.index));
        if block.len == 0 {
            self.heads[cell] = std::mem::replace(&mut block.next, self.unused);
            self.unused = head;
        }
        self.blocks[seat.block as usize].entries[seat.index as usize] = newest;
        (!is_itself).then_some(newest.0)
    }

    pub(super) fn clear(&mut self) {
        self.blocks.drain(..).for_each(|block| self.heads[block.cell as usize] = NONE);
        (self.unused, self.len) = (NONE, 0);
    }
}
