//! A temporary folder to work in, and timing by turns.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
const ROUNDS: usize = 27;
const SLOW_ROUNDS: usize = 3;
/// The other judges take seconds, so they run only in every ninth round.
const PEER_EVERY: usize = 9;

pub type Work<'a> = Box<dyn Fn() + 'a>;

pub struct Bench {
    _root: tempfile::TempDir,
    pub dir: PathBuf,
    /// The real compiler's folder comes first, so that no floor pays for rustup's shim.
    path: String,
}

impl Bench {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
        let path =
            format!("{}/bin:{}", String::from_utf8(sysroot).unwrap().trim(), std::env::var("PATH").unwrap());
        let bench = Self { dir: root.path().join("work"), _root: root, path };
        bench.write("judge.toml", "");
        fs::create_dir(bench.dir.with_file_name("tmp")).unwrap();
        bench
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.dir.join(path).parent().unwrap()).unwrap();
        fs::write(self.dir.join(path), contents).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        // Another build of the judge can be timed in place of this one.
        let judge = std::env::var("JUDGE_BENCH_BINARY").unwrap_or_else(|_| JUDGE.into());
        let mut command = Command::new(if words[0] == "judge" { &judge } else { &words[0] });
        command.args(&words[1..]).current_dir(&self.dir).stdin(Stdio::null()).stdout(Stdio::null());
        command.env("PATH", &self.path).env_remove("RUST_BACKTRACE").env_remove("LD_LIBRARY_PATH");
        for (name, folder) in [("JUDGE_CACHE_DIR", "cache"), ("XDG_CONFIG_HOME", "config"), ("TMPDIR", "tmp")]
        {
            command.env(name, self.dir.with_file_name(folder));
        }
        command
    }

    pub fn run(&self, line: &str) {
        assert!(self.command(line).status().unwrap().success(), "{line} failed");
    }

    pub fn output(&self, line: &str) -> String {
        let output = self.command(line).stdout(Stdio::piped()).output().unwrap();
        assert!(output.status.success(), "{line} failed");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Two loops of bare spawns, which share the inputs and throw the output away.
    pub fn spawn_loops(&self, program: &str, inputs: &[PathBuf]) {
        self.spawn_loops_of(&[self.dir.join(program).display().to_string()], inputs);
    }

    pub fn spawn_loops_of(&self, argv: &[String], inputs: &[PathBuf]) {
        let spawn = |input: &Path| {
            let status = Command::new(&argv[0])
                .args(&argv[1..])
                .current_dir(&self.dir)
                .env_clear()
                .stdin(File::open(input).unwrap())
                .stdout(Stdio::null())
                .status();
            assert!(status.unwrap().success());
        };
        std::thread::scope(|scope| {
            for half in inputs.chunks(inputs.len().div_ceil(2)) {
                scope.spawn(|| half.iter().for_each(|input| spawn(input)));
            }
        });
    }

    /// Prints the peak memory of the judge's own process.
    pub fn show_memory(&self, line: &str) {
        let mut judge = self.command(line).spawn().unwrap();
        let mut peak = 0.0;
        while judge.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap_or_default();
            peak = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok())
                .unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(1));
        }
        println!("  the judge's peak memory: {:.1} MiB", peak / 1024.0);
    }
}

/// After one round to warm up, runs them all by turns, and prints each one's median and its ratio to the
/// floor's.
pub fn compare(floor: impl Fn(), judge: impl Fn(), peers: Vec<(&str, Work<'_>)>) {
    compare_for(ROUNDS, floor, judge, peers);
}

/// For work that takes many seconds.
pub fn compare_slow(floor: impl Fn(), judge: impl Fn()) {
    compare_for(SLOW_ROUNDS, floor, judge, Vec::new());
}

fn compare_for(rounds: usize, floor: impl Fn(), judge: impl Fn(), peers: Vec<(&str, Work<'_>)>) {
    let mut all: Vec<(&str, Work<'_>)> = vec![("floor", Box::new(floor)), ("judge", Box::new(judge))];
    all.extend(peers);
    all.iter().for_each(|(_, work)| work());
    let mut times = vec![Vec::new(); all.len()];
    for round in 0..rounds {
        for (index, (_, work)) in
            all.iter().enumerate().filter(|(index, _)| *index < 2 || round % PEER_EVERY == 0)
        {
            let started = Instant::now();
            work();
            times[index].push(started.elapsed());
        }
    }
    times.iter_mut().for_each(|times| times.sort());
    let median = |times: &[Duration]| times[times.len() / 2].as_secs_f64();
    for ((name, _), own) in all.iter().zip(&times) {
        println!("  {name:<20} {:>9.1} ms {:>7.2} x", median(own) * 1000.0, median(own) / median(&times[0]));
    }
}
