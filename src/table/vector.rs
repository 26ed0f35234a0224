//! Loops compiled for the widest vector instructions that the processor at hand has.

/// Runs `work` with vector instructions chosen at run time, or with portable ones.
///
/// Only inlined code is compiled for them: mark the closure, and all that its hot loops call,
/// `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Shows `mark` each item's key. All keys of a group are read before any is used, because a
/// processor may hold back a load until it knows where every earlier store goes.
#[inline(always)]
pub fn scatter<T>(items: &[T], key: impl Fn(&T) -> usize, mut mark: impl FnMut(usize)) {
    let (groups, tail) = items.as_chunks::<8>();
    for [a, b, c, d, e, f, g, h] in groups {
        for key in [key(a), key(b), key(c), key(d), key(e), key(f), key(g), key(h)] {
            mark(key);
        }
    }
    for item in tail {
        mark(key(item));
    }
}

/// A mark in a set of values: the set holds those whose marks equal its present stamp, so a new
/// stamp empties it. Scattered stores of 32 bits are also faster than those of bytes.
pub type Stamp = u32;

/// The first place from `start` on that lacks the stamp, or else the number of marks.
#[inline(always)]
pub fn first_unstamped(marks: &[Stamp], mut start: usize, stamp: Stamp) -> usize {
    while let Some(group) = marks[start..].first_chunk::<16>()
        && group.iter().fold(0, |differ, mark| differ | (mark ^ stamp)) == 0
    {
        start += 16;
    }
    while marks.get(start) == Some(&stamp) {
        start += 1;
    }
    start
}
