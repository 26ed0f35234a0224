use crate::run_with;

fn transcript(arguments: &str, typed: &str) -> String {
    let done = run_with(&format!("play {arguments}"), typed.as_bytes());
    assert_eq!(done.code, 0, "{}", done.err);
    done.out + &done.err
}

#[test]
fn perfect_play_wins_a_won_position_from_either_side() {
    assert!(transcript("bash k=3 n=8", "1\n1\n").ends_with("You lose.\n"));
    assert!(transcript("bash k=3 n=9", "n=8\nn=4\nn=0\n").ends_with("You win!\n"));
    assert!(transcript("bash k=3 n=5 --side second", "2\n").ends_with("You lose.\n"));
}

#[test]
fn a_wrong_move_is_refused_and_a_move_can_be_taken_back() {
    let text = transcript("nim n=1,4", "n=0,0\n0 4\nundo\nhint\nquit\n");
    assert!(text.contains("no legal move"), "{text}");
    let text = transcript("nim n=2,4", "1 4\nundo\nhint\nquit\n");
    assert_eq!(text.matches("Your turn: n=2 + n=4").count(), 2, "{text}");
    assert!(text.contains("Best move: in part 2, n=4 to n=2"), "{text}");
}

#[test]
fn a_move_among_1e18_can_be_typed() {
    let text = transcript("wythoff a=1e18 b=1e17", "a=1e17\n");
    assert!(text.contains("I move: to a=0 b=0") && text.ends_with("You lose.\n"), "{text}");
}

#[test]
fn a_seed_makes_chance_repeatable() {
    let play = |seed: u8| transcript(&format!("pig goal=12 --seed {seed}"), &"roll\n".repeat(200));
    assert_eq!(play(1), play(1));
    assert_ne!(play(1), play(2));
}
