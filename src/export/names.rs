//! Names that mean nothing special in any of the target languages.

use rustc_hash::FxHashSet;

/// Keywords, lower-case macros, and what exported text itself names or calls.
const RESERVED: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr \
    constinit continue contract_assert decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename typeof union unsigned \
    using virtual void volatile wchar_t while xor xor_eq \
    assert complex errno i386 linux math_errhandling mips sched_priority sparc std stderr stdin \
    stdout sun unix \
    as async await def del elif except finally from global import in is lambda nonlocal pass raise \
    with yield abs bin enumerate len math max min pow print range sum sys zip \
    abstract become box crate dyn final fn gen i64 i128 impl let loop macro match mod move mut \
    override priv pub ref self super trait type unsafe unsized use usize where \
    distinct div divisible exists forall ite par rem select store to_int to_real is_int \
    alice bound wanted value legal wins outcome grundy length probability score \
    main is_covered decimal row text words";

/// The C library makes macros of many names that begin so.
const RESERVED_STARTS: [&str; 5] = ["sa_", "si_", "sigev_", "st_", "d_"];

#[derive(Clone)]
pub struct Names(FxHashSet<String>);

impl Names {
    /// `own` are further names that are taken.
    pub fn new(own: impl IntoIterator<Item = String>) -> Self {
        Self(RESERVED.split_whitespace().map(str::to_owned).chain(own).collect())
    }

    /// An unused name in lower-case ASCII, as like `wish` as can be.
    pub fn fresh(&mut self, wish: &str) -> String {
        let pieces = wish.split(|character: char| !character.is_ascii_alphanumeric());
        let mut stem = pieces
            .filter(|piece| !piece.is_empty())
            .collect::<Vec<_>>()
            .join("_")
            .to_ascii_lowercase();
        if !stem.starts_with(char::is_alphabetic)
            || RESERVED_STARTS.iter().any(|start| stem.starts_with(start))
        {
            stem.insert(0, 'x');
        }
        let mut candidates = [stem.clone(), format!("{stem}_")]
            .into_iter()
            .chain((2_usize..).map(|n| format!("{stem}_{n}")));
        candidates.find(|name| self.0.insert(name.clone())).unwrap_or(stem)
    }
}
