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

/// The first place from `start` on whose flag is false, or else the number of flags.
#[inline(always)]
pub fn first_false(flags: &[bool], start: usize) -> usize {
    let (groups, _) = flags[start..].as_chunks::<32>();
    let full = groups.iter().take_while(|group| group.iter().fold(true, |all, &flag| all & flag));
    let from = start + 32 * full.count();
    from + flags[from..].iter().take_while(|&&flag| flag).count()
}
