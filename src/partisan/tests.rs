use fastrand::Rng;

use super::*;

/// A game as a tree, which is not simplified.
#[derive(Clone)]
struct Plain([Vec<Plain>; 2]);

impl Plain {
    fn random(depth: u32, rng: &mut Rng) -> Self {
        Self([(); 2].map(|()| {
            (0..rng.u32(..=depth.min(2))).map(|_| Self::random(depth - 1, rng)).collect()
        }))
    }

    fn form(&self, forms: &mut Forms) -> Form {
        let options =
            self.0.each_ref().map(|side| side.iter().map(|option| option.form(forms)).collect());
        forms.of(options)
    }
}

/// Whether the side wins `a - b` if it moves first.
fn wins_difference(a: &Plain, b: &Plain, side: usize) -> bool {
    a.0[side].iter().any(|a| !wins_difference(a, b, 1 - side))
        || b.0[1 - side].iter().any(|b| !wins_difference(a, b, 1 - side))
}

#[test]
fn forms_agree_with_play_of_the_difference() {
    let (forms, rng) = (&mut Forms::new(), &mut Rng::with_seed(1));
    let mut equal = 0;
    for _ in 0..3000 {
        let [a, b] = [(); 2].map(|()| Plain::random(rng.u32(1..=4), rng));
        let wins = [0, 1].map(|side| wins_difference(&a, &b, side));
        let [a, b] = [a, b].map(|game| game.form(forms));
        let minus_b = forms.negative(b);
        let difference = forms.sum(a, minus_b);
        assert_eq!([0, 1].map(|side| forms.wins(difference, side)), wins);
        assert_eq!(forms.is_at_most(a, b), !wins[0]);
        assert_eq!([a == b, difference == ZERO], [wins == [false; 2]; 2]);
        equal += usize::from(a == b);
    }
    assert!(equal > 100);
}
