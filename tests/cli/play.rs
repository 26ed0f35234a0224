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

const PAIRS: &str = r#"-e "state board: [[\".o\"]];
    move set(board, p, '.', q, '.') for p in cells(board), q in neighbours(board, p)
        if board[p] == 'o' and board[q] == 'o'" board=oo./.oo"#;

#[test]
fn a_move_on_a_board_is_typed_as_cells_or_as_the_board() {
    for typed in ["0,1 1,1", "(1,1) (0,1)", "o../..o", "board=o../..o"] {
        let text = transcript(PAIRS, &format!("{typed}\n"));
        assert!(text.contains("0  o o .\n1  . o o\n"), "{text}");
        assert!(text.contains("You move: (0,1) (1,1) become '.'"), "{text}");
        assert!(text.ends_with("You win!\n"), "{text}");
    }
    assert!(transcript(PAIRS, "0,1\n").contains("fits more than one move"));
    assert!(transcript(PAIRS, "0,2\n").contains("names no legal move"));
}

#[test]
fn a_string_of_digits_is_not_taken_for_the_number_of_a_move() {
    let game = r#"-e 'state s: ["01"]; move s[1..] if len(s) > 0; move s[..len(s) - 2] if len(s) > 0' s=011"#;
    let text = transcript(game, "01\n");
    assert!(text.contains(r#"You move: to s=01 (deletes "1" at 2)"#), "{text}");
}

#[test]
fn play_may_leave_what_is_given_of_the_start_and_ends_with_the_payoff() {
    let game = "-e 'state x: [nat]; given len(x) % 2 == 0; minimize x[1] - x[0] if len(x) == 2; \
        move remove(x, i) for i in indices(x)' x=0,1,3,7";
    let text = transcript(game, "x=0,1,3\n");
    assert!(text.ends_with("the payoff is 3.\n"), "{text}");
}
