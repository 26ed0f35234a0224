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
    with yield abs bin enumerate hasattr len math max min pow print range sum sys zip \
    abstract become box crate dyn final fn gen i64 i128 impl let loop macro match mod move mut \
    override priv pub ref self super trait type unsafe unsized use usize where \
    wins outcome grundy length probability score payoff main";

/// The C library makes macros of many names that begin so.
const RESERVED_STARTS: [&str; 5] = ["sa_", "si_", "sigev_", "st_", "d_"];

#[derive(Clone)]
pub struct Names {
    taken: FxHashSet<String>,
    /// Whether a name may be a word, or else only a letter with digits.
    allows_words: bool,
}

impl Names {
    /// For a programming language, in which `own` are taken too.
    pub fn for_code(own: impl IntoIterator<Item = String>) -> Self {
        let taken = RESERVED.split_whitespace().map(str::to_owned).chain(own).collect();
        Self { taken, allows_words: true }
    }

    /// Each SMT solver reserves words of its own, and more with each release. None is a single
    /// letter with digits, or ends in `_`.
    pub fn for_solvers() -> Self {
        Self { taken: FxHashSet::default(), allows_words: false }
    }

    /// The first of these that is not taken, or else the first.
    pub fn first_free<'a>(&self, wanted: &[&'a str]) -> &'a str {
        wanted.iter().find(|&&name| !self.taken.contains(name)).unwrap_or(&wanted[0])
    }

    /// An unused name in lower-case ASCII, as close to `wanted` as can be.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let pieces = wanted.split(|character: char| !character.is_ascii_alphanumeric());
        let pieces: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
        let mut stem = pieces.join("_").to_ascii_lowercase();
        if !stem.starts_with(char::is_alphabetic)
            || RESERVED_STARTS.iter().any(|start| stem.starts_with(start))
        {
            stem.insert(0, 'x');
        }
        let is_word = !stem[1..].bytes().all(|byte| byte.is_ascii_digit());
        let plain = (self.allows_words || !is_word).then(|| stem.clone());
        let numbered = (2_usize..).map(|n| format!("{stem}_{n}"));
        let mut candidates = plain.into_iter().chain([format!("{stem}_")]).chain(numbered);
        candidates.find(|name| self.taken.insert(name.clone())).unwrap_or(stem)
    }
}
