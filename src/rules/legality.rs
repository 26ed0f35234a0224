//! Whether a setting is legal and may be a start, and if not, why.

use super::declared::quoted;
use super::interpreter::Frame;
use super::{Declared, Expr, Interpreter, Player, Rules, Value, Variable};
use crate::error::{Error, Result, Span, abridged};

/// The rule that an illegal setting breaks.
pub(super) enum Breach<'a> {
    Declaration(usize),
    Condition(&'a Expr),
}

impl Interpreter {
    pub fn is_legal(&mut self, rules: &Rules, setting: &[Value]) -> Result<bool> {
        Ok(self.first_breach(rules, setting)?.is_none())
    }

    /// Refuses an illegal setting, naming the rule it breaks.
    pub fn check_legal(&mut self, rules: &Rules, setting: &[Value]) -> Result<()> {
        let Some(breach) = self.first_breach(rules, setting)? else { return Ok(()) };
        let (reason, span) = self.explain(&breach, rules, setting)?;
        let error = Error::input(format!("{} is not legal: {reason}", rules.show_setting(setting)));
        let hint =
            breach.variable(rules).and_then(|at| run_together(&rules.variables[at], &setting[at]));
        Err(hint.into_iter().fold(error.at(span), Error::help))
    }

    /// Whether a legal setting satisfies the `given` lines, as a start must.
    pub fn is_given(&mut self, rules: &Rules, setting: &[Value]) -> Result<bool> {
        Ok(self.broken_guarantee(rules, setting)?.is_none())
    }

    /// Refuses a legal setting that breaks a `given` line.
    pub fn check_given(&mut self, rules: &Rules, setting: &[Value]) -> Result<()> {
        let Some(condition) = self.broken_guarantee(rules, setting)? else { return Ok(()) };
        let setting = rules.show_setting(setting);
        let text = condition.span.text();
        Err(Error::input(format!("{setting} cannot be a start: it breaks `given {text}`"))
            .at(&condition.span))
    }

    fn broken_guarantee<'a>(
        &mut self,
        rules: &'a Rules,
        setting: &[Value],
    ) -> Result<Option<&'a Expr>> {
        let frame = self.enter(setting, Player::Alice, &[]);
        self.first_false(&rules.given, frame).map_err(|error| rules.in_setting(error, setting))
    }

    fn first_breach<'a>(
        &mut self,
        rules: &'a Rules,
        setting: &[Value],
    ) -> Result<Option<Breach<'a>>> {
        let frame = self.enter(setting, Player::Alice, &[]);
        self.breach(rules, frame).map_err(|error| rules.in_setting(error, setting))
    }

    pub(super) fn breach<'a>(
        &mut self,
        rules: &'a Rules,
        frame: Frame<'_>,
    ) -> Result<Option<Breach<'a>>> {
        for (at, (variable, value)) in rules.variables.iter().zip(frame.setting).enumerate() {
            let is_member = self.memo.is_member(at, &variable.domain, value);
            let mut bound = |bound: &Option<Expr>| {
                bound.as_ref().map(|bound| self.value(bound, frame)).transpose()
            };
            if !is_member
                || bound(&variable.low)?.is_some_and(|low| *value < low)
                || bound(&variable.high)?.is_some_and(|high| *value > high)
            {
                return Ok(Some(Breach::Declaration(at)));
            }
        }
        Ok(self.first_false(&rules.conditions, frame)?.map(Breach::Condition))
    }

    fn first_false<'a>(&mut self, all: &'a [Expr], frame: Frame<'_>) -> Result<Option<&'a Expr>> {
        for condition in all {
            if !self.holds(condition, frame)? {
                return Ok(Some(condition));
            }
        }
        Ok(None)
    }

    /// The cause in words, and the rule's place.
    pub(super) fn explain<'a>(
        &mut self,
        breach: &Breach<'a>,
        rules: &'a Rules,
        setting: &[Value],
    ) -> Result<(String, &'a Span)> {
        let at = match (breach.variable(rules), breach) {
            (Some(at), _) | (None, &Breach::Declaration(at)) => at,
            (None, Breach::Condition(condition)) => {
                return Ok((format!("it breaks `{}`", condition.span.text()), &condition.span));
            }
        };
        let Variable { name, declared, span, .. } = &rules.variables[at];
        let fault = match rules.variables[at].item_condition {
            Some(_) => self.fault(declared, &setting[at], self.beside(setting))?,
            None => None,
        };
        let reason = match (fault, declared) {
            (Some((path, fault)), _) => format!("`{name}{path}` is {fault}"),
            (None, Declared::Between(..)) => format!("it breaks `{}`", span.text()),
            (None, _) => format!("`{name}` is declared with no negative numbers"),
        };
        Ok((reason, span))
    }

    /// The first item that is not of its declared type: its indices, and what is wrong with it.
    fn fault(
        &mut self,
        declared: &Declared,
        value: &Value,
        frame: Frame<'_>,
    ) -> Result<Option<(String, String)>> {
        let shown = || abridged(&value.to_string(), 40);
        let types: Box<dyn Iterator<Item = &Declared>> = match declared {
            Declared::List(item) => Box::new(std::iter::repeat(&**item)),
            Declared::Tuple(fields) => Box::new(fields.iter()),
            Declared::Int | Declared::Bool => return Ok(None),
            Declared::Nat => {
                let fault = || (String::new(), format!("{}, which is negative", shown()));
                return Ok((*value < Value::from(0)).then(fault));
            }
            Declared::Between(low, high) => {
                let low = self.value(low, frame)?;
                let high = high.as_ref().map(|high| self.value(high, frame)).transpose()?;
                let fault = match high {
                    Some(high) if *value < low || *value > high => format!("not in {low}..{high}"),
                    None if *value < low => format!("below {low}"),
                    _ => return Ok(None),
                };
                return Ok(Some((String::new(), format!("{}, which is {fault}", shown()))));
            }
            Declared::Char(alphabet) => {
                let fault = match value.to_char() {
                    Some(found) if alphabet.contains(found) => return Ok(None),
                    Some(found) => {
                        format!("{}, which is not in the alphabet {alphabet}", quoted(found))
                    }
                    None => format!("{}, which is no character", shown()),
                };
                return Ok(Some((String::new(), fault)));
            }
        };
        for (at, (declared, item)) in types.zip(value.items()).enumerate() {
            if let Some((path, fault)) = self.fault(declared, item, frame)? {
                return Ok(Some((format!("[{at}]{path}"), fault)));
            }
        }
        Ok(None)
    }
}

impl Breach<'_> {
    /// The variable whose declaration is broken, if one is.
    fn variable(&self, rules: &Rules) -> Option<usize> {
        match *self {
            Self::Declaration(at) => Some(at),
            Self::Condition(broken) => {
                rules.variables.iter().position(|each| each.item_condition.as_ref() == Some(broken))
            }
        }
    }
}

/// The advice for a list of digits that was written as one number, as in `s=1010`.
fn run_together(variable: &Variable, value: &Value) -> Option<String> {
    let Declared::List(item) = &variable.declared else { return None };
    let (Declared::Between(_, Some(high)), [only]) = (&**item, value.items()) else { return None };
    let is_digit = high.span.text().len() == 1 && high.span.text().parse::<u8>().is_ok();
    let digits = Vec::from_iter(only.to_string().chars().map(String::from)).join(",");
    let name = &variable.name;
    (is_digit && *only > Value::from(9)).then(|| {
        format!(
            "write `{name}={}`, or declare a string, as in `{name}: [\"01\"]`",
            abridged(&digits, 40)
        )
    })
}

impl Rules {
    pub(super) fn in_setting(&self, error: Error, setting: &[Value]) -> Error {
        error.note(format!("in the position {}", self.show_setting(setting)))
    }
}
