//! Random games on one list. Their laws and the answers for them must agree with plain search, and
//! a law that is altered to be false must not be proved.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::grammar::Writer;
use crate::budget::Budget;
use crate::exact::Format;
use crate::guess::{Goal, find};
use crate::law::Form;
use crate::plan::{Method, Planner, Query, Start, Want};
use crate::prove::{Aim, By, Guide, Law, Prover};
use crate::rules::{
    Builtin, Claim, CompareOp, Effect, Expr, Interpreter, Outcome, Player, Quantity, Rules, Scope,
    Statement, Value,
};
use crate::search::{Engine, Search};
use crate::value::GameValue;

const STARTS: usize = 120;
const LAW_TIME: Duration = Duration::from_secs(4);
const SEARCH_TIME: Duration = Duration::from_secs(2);

const ITEMS: [&str; 5] = ["nat", "nat", "1..", "0..1", "0..3"];
/// Each ends with its loops, so that a guard may follow.
const MOVES: [&str; 14] = [
    "set(a, i, a[i] - t) for i in indices(a), t in 1..a[i]",
    "set(a, i, a[i] - t) for i in indices(a), t in [1, 3]",
    "set(a, i, a[i] - 1) for i in 0..len(a) - 1",
    "set(a, i, a[i] - 2) for i in 1..len(a) - 1",
    "sorted(set(a, i, t)) for i in indices(a), t in 0..a[i] - 1",
    "remove(a, i) for i in indices(a)",
    "remove(a, i) for i in 0..len(a) - 2",
    "a[..i - 1] ++ a[i + 2..] for i in 0..len(a) - 2",
    "a[..i - 1] ++ [a[i] + a[i + 1]] ++ a[i + 2..] for i in 0..len(a) - 2",
    "a[..i - 1] ++ [a[i] xor a[i + 1]] ++ a[i + 2..] for i in 0..len(a) - 2",
    "set(a, i, a[i] - t, i - 1, a[i - 1] + t) for i in 1..len(a) - 1, t in 1..a[i]",
    "a[..i - 1] ++ [t, a[i] - t] ++ a[i + 1..] for i in indices(a), t in 1..a[i] - 1",
    "(if a[i] == 1 then remove(a, i) else set(a, i, a[i] - 1)) for i in indices(a)",
    "again set(a, i, a[i] - 2) for i in indices(a)",
];
const GUARDS: [&str; 10] = [
    "a[i] % 2 == 1",
    "a[i] > 1",
    "a[i] != 0",
    "i % 2 == 0",
    "a[i] == max(a)",
    "a[i] % 2 == (if alice then 0 else 1)",
    "alice",
    "len(a) > 2",
    "i + 1 < len(a) and a[i] != a[i + 1]",
    "i > 0 and a[i - 1] == a[i]",
];
const OTHER_LINES: [&str; 8] = [
    "misere",
    "misere",
    "lose if sum(a) <= 1",
    "win if len(a) == 1",
    "where len(a) >= 1",
    "given len(a) >= 1",
    "given len(a) % 2 == 0",
    "alice wins if len(a) == 1 and sum(a) % 2 == 0",
];

pub fn random_game(writer: &mut Writer) -> String {
    let mut lines = vec![format!("state a: [{}]", writer.pick(&ITEMS))];
    for _ in 0..writer.pick(&[1, 1, 2]) {
        let guard =
            if writer.chance(45) { format!(" if {}", writer.pick(&GUARDS)) } else { String::new() };
        lines.push(format!("move {}{guard}", writer.pick(&MOVES)));
    }
    if writer.chance(45) {
        lines.push(writer.pick(&OTHER_LINES).to_owned());
    }
    lines.join("\n")
}

/// Runs all comparisons that apply to the game, and names them.
pub fn compare(text: &str, writer: &mut Writer) -> BTreeSet<String> {
    let scope = &Scope::new(&Arc::new(Rules::parse("game", text).unwrap()));
    let rules = &scope.rules;
    let goal = Goal { formula: true, conjecture: writer.chance(30) };
    let law =
        find(scope, Quantity::Outcome, goal, &Budget::new().time(LAW_TIME)).ok().map(Arc::new);
    let budget = &Budget::new().time(SEARCH_TIME);
    let interpreter = &mut Interpreter::new(&Budget::new());
    let plain = &mut Search::new(rules, &[Value::list(Vec::new())], Engine::Plain, budget);
    let mut covered = BTreeSet::new();
    let mut solved = Vec::new();
    for at in 0..STARTS {
        // Few large items, or many small ones.
        let length = writer.rng.usize(..2 + at / 12);
        let largest = 1 + 24 / (1 + length * length / 2) as i64;
        let setting =
            vec![Value::list((0..length).map(|_| writer.rng.i64(0..=largest).into()).collect())];
        if interpreter.is_legal(rules, &setting).unwrap()
            && interpreter.is_given(rules, &setting).unwrap()
        {
            let Ok(outcome) = plain.outcome(std::slice::from_ref(&setting), scope.mover) else {
                break;
            };
            solved.push((setting, outcome));
        }
    }
    if let Some(law) = &law {
        for (setting, outcome) in &solved {
            let value = law.value_at(Quantity::Outcome, setting, scope.mover, interpreter).unwrap();
            assert_eq!(
                value,
                Some(GameValue::Outcome(*outcome)),
                "{:?} at {setting:?}",
                law.claim_texts()
            );
            check_move(law, setting, *outcome, plain);
        }
        covered.insert(format!(
            "lists: {}",
            law.proof().map_or("conjectures", |proof| proof.method())
        ));
        if let Some((setting, _)) = solved.last().filter(|_| law.proof().is_some()) {
            check_altered(law, setting, interpreter);
            covered.insert("lists: altered laws".to_owned());
        }
    }
    if check_parts(scope, &solved, plain) {
        covered.insert("lists: independent items".to_owned());
    }
    covered
}

fn assert_wins(rules: &Rules, effect: &Effect, plain: &mut Search) {
    let Effect::Go { to, again, .. } = effect else { panic!("{effect:?}") };
    let next = rules.next_mover(Player::Alice, *again);
    let wanted = if next == Player::Alice { Outcome::Win } else { Outcome::Lose };
    assert!(
        plain.outcome(std::slice::from_ref(to), next).ok().is_none_or(|outcome| outcome == wanted),
        "{effect:?} does not win"
    );
}

fn check_move(law: &Arc<Law>, setting: &[Value], outcome: Outcome, plain: &mut Search) {
    let mut guide = Guide::new(law, &Budget::new());
    if let Some(found) =
        guide.best_move(setting, Player::Alice, &Aim::Outcome(Outcome::Win)).unwrap()
    {
        assert_eq!(outcome, Outcome::Win, "a winning move from {setting:?}");
        assert_wins(&law.scope.rules, &found.effect, plain);
    }
}

/// The law is turned round for the lists with this one's length and sum.
fn check_altered(law: &Law, setting: &[Value], interpreter: &mut Interpreter) {
    let Form::Formula(Claim { statement: Statement::Iff(outcome, condition), .. }) = &law.form
    else {
        return;
    };
    let rules = &law.scope.rules;
    let is_alike = Expr::all([Builtin::Len, Builtin::Sum].map(|fold| {
        let folded = Expr::builtin(fold, [rules.variable(0)]);
        Expr::value(&interpreter.eval(&folded, setting).unwrap()).equals(folded)
    }));
    let altered = Claim::new(
        rules,
        Statement::Iff(*outcome, condition.clone().compare(CompareOp::Ne, is_alike)),
        None,
    );
    let others = law.support().iter().filter(|other| other.scope.mover != law.scope.mover);
    let other_turn = others.flat_map(|other| other.form.claims()).map(By::BothTurns);
    for by in [By::Induction, By::Deduction(law)].into_iter().chain(other_turn) {
        let form = Form::Formula(altered.clone());
        let judgement = Prover::new(&law.scope).establish(
            Quantity::Outcome,
            form,
            by,
            &Budget::new().time(LAW_TIME),
        );
        assert!(judgement.proved().is_none(), "`{}` is proved", altered.text());
    }
}

/// Whether the items are independent, so that their answers could be compared.
fn check_parts(scope: &Scope, solved: &[(Vec<Value>, Outcome)], plain: &mut Search) -> bool {
    let query = Query {
        scope: scope.clone(),
        quantity: Quantity::Outcome,
        method: Method::Auto,
        format: Format::Exact,
        conjecture: false,
        budget: Budget::new().time(SEARCH_TIME),
    };
    let Some(mut parts) = Planner::parts_of(&query) else { return false };
    for (setting, outcome) in solved {
        let start = Start::at(&scope.rules, setting, std::slice::from_ref(setting));
        let placed = start.place(&scope.rules, &mut Interpreter::new(&query.budget));
        let Ok(Some(answer)) = placed.and_then(|placed| parts.answer(&placed, Want::BestMove))
        else {
            return false;
        };
        assert_eq!(answer.outcome, Some(*outcome), "by parts at {setting:?}");
        if *outcome == Outcome::Win {
            assert_wins(&scope.rules, &answer.best.unwrap().action.effect, plain);
        }
    }
    true
}
