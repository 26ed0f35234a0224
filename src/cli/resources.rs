//! The budgets: what `--time` and `--memory` say, and what the machine can give.

use std::time::Duration;

use clap::Args;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::budget::Budget;

#[derive(Args, Clone, Copy, Debug)]
pub struct BudgetArgs {
    /// Give up after this long [default: 10 for a law, no limit for a search]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Give up beyond this much memory, such as `500M` or `2G` [default: half the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
}

impl BudgetArgs {
    /// A budget whose clock starts now.
    pub fn budget(&self) -> Budget {
        let memory = self.memory.unwrap_or_else(|| machine_memory().unwrap_or(8 << 30) / 2);
        // A growing table takes twice its size in addresses, and threads reserve more.
        let budget =
            Budget::new().memory(address_limit().map_or(memory, |limit| memory.min(limit / 3)));
        match self.time {
            Some(time) => budget.time(time),
            None => budget,
        }
    }
}

/// The machine's memory, or its container's.
fn machine_memory() -> Option<u64> {
    let memory = MemoryRefreshKind::nothing().with_ram();
    let system = System::new_with_specifics(RefreshKind::nothing().with_memory(memory)).ok()?;
    let total = Some(system.total_memory()).filter(|&total| total > 0)?;
    Some(system.cgroup_limits().map_or(total, |limits| limits.total_memory.min(total)))
}

/// What `ulimit -v` allows, on Linux.
fn address_limit() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    limits
        .lines()
        .find_map(|line| line.strip_prefix("Max address space"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds.min(1e9)).ok())
        .ok_or("write a number of seconds above 0")
}

fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let text = text.trim_end_matches("IB").trim_end_matches('B');
    let number = text.strip_suffix(['K', 'M', 'G', 'T']).unwrap_or(text);
    let unit = text[number.len()..]
        .chars()
        .next()
        .and_then(|unit| "KMGT".find(unit))
        .map_or(1.0, |at| 1024f64.powi(at as i32 + 1));
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .map(|number| number * unit)
        .filter(|&bytes| bytes >= f64::from(1 << 20));
    bytes.map(|bytes| bytes as u64).ok_or("write a size of at least 1M, such as `500M` or `2G`")
}
