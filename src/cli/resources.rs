//! The budgets: what `--time` and `--memory` say, and what the machine can give.

use std::time::Duration;

use clap::Args;
use sysinfo::{
    MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System,
};

use crate::Budget;

#[derive(Args, Clone, Copy, Debug)]
pub struct BudgetArgs {
    /// Give up after this long [default: 10 for a law, no limit for a search]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    /// Give up beyond this much memory, such as `500M` or `2G` [default: half the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
}

impl BudgetArgs {
    /// A budget whose clock starts now.
    pub fn budget(&self) -> Budget {
        self.time.into_iter().fold(self.untimed(), Budget::time)
    }

    pub fn untimed(&self) -> Budget {
        Budget::new().memory(memory_budget(self.memory))
    }
}

/// The bytes that were asked for, or else half the machine's, as far as there are addresses.
pub fn memory_budget(asked: Option<u64>) -> u64 {
    let memory = asked.unwrap_or_else(|| machine_memory().unwrap_or(8 << 30) / 2);
    // A growing table takes twice its size in addresses, and threads reserve more.
    address_limit().map_or(memory, |limit| memory.min(limit / 3))
}

/// The machine's memory, or the limit of this process's own control group if that is less.
fn machine_memory() -> Option<u64> {
    let memory = MemoryRefreshKind::nothing().with_ram();
    let mut system = System::new_with_specifics(RefreshKind::nothing().with_memory(memory)).ok()?;
    let total = Some(system.total_memory()).filter(|&total| total > 0)?;
    let own = Pid::from_u32(std::process::id());
    let no_details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, no_details);
    let limits = system.process(own).and_then(Process::cgroup_limits);
    Some(limits.map_or(total, |limits| limits.total_memory.min(total)))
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

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds.min(1e9)).ok())
        .ok_or("write a number of seconds above 0")
}

fn size(text: &str) -> Result<u64, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    bytes
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or("write a size of at least 1M, such as `500M` or `2G`")
}

#[test]
fn sizes_are_binary_in_every_spelling() {
    for text in ["1.5G", "1536m", "1536 MB", "1.5GiB", "1610612736"] {
        assert_eq!(size(text), Ok(3 << 29), "{text}");
    }
    assert!(size("500").is_err() && size("-1G").is_err());
}
