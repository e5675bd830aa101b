//! Trains the weights of the search by self-play, in stages, starting from random ones.
//!
//! `cargo run --release -p nova_luna_fit -- solo` (or `multiplayer`) overwrites that weights file
//! in the core crate. The same code always produces the same file. An optional second argument is
//! the number of threads. An interrupted run resumes from its last checkpoint, under `target`.

mod learner;
mod multiplayer;
mod optimizer;
mod random;
mod recipe;
mod samples;
mod solo;
#[cfg(test)]
mod tests;
mod trainer;

use std::error::Error;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use recipe::Recipe;
use trainer::{Trainer, fingerprint};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(20);
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const USAGE: &str = "usage: nova_luna_fit solo|multiplayer [THREADS]";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (name, threads) = match &arguments[..] {
        [name] => (name, std::thread::available_parallelism()?),
        [name, threads] => (name, threads.parse::<NonZero<usize>>().map_err(|_| USAGE)?),
        _ => return Err(USAGE.into()),
    };
    let recipe = match name.as_str() {
        "solo" => recipe::SOLO,
        "multiplayer" => recipe::MULTIPLAYER,
        _ => return Err(USAGE.into()),
    };
    fs::create_dir_all(Path::new(ROOT).join("../../target"))?;
    let weights = train(name, recipe, threads.get())?.weights();
    let file = Path::new(ROOT).join(format!("../core/src/search/eval/weights/{name}.bin"));
    replace(&file, &recipe.mode.write(fingerprint(recipe), &weights))?;
    let stages = std::iter::successors(Some(&recipe), |stage| stage.before);
    let checkpoints = stages.map(|&stage| checkpoint_of(name, stage));
    checkpoints.filter(|file| file.exists()).try_for_each(fs::remove_file)?;
    Ok(())
}

fn checkpoint_of(name: &str, recipe: Recipe) -> PathBuf {
    Path::new(ROOT).join(format!("../../target/{name}-{:016x}.checkpoint", fingerprint(recipe)))
}

/// Trains a stage and the stages before it. Each leaves a checkpoint when it finishes.
fn train(name: &str, recipe: Recipe, threads: usize) -> Result<Trainer, Box<dyn Error>> {
    let (mut trainer, checkpoint) = (Trainer::new(recipe, threads), checkpoint_of(name, recipe));
    if let Ok(bytes) = fs::read(&checkpoint) {
        trainer = trainer.resume(&bytes).ok_or(format!("{} is damaged", checkpoint.display()))?;
    } else if let Some(&before) = recipe.before {
        trainer = trainer.starting_from(train(name, before, threads)?);
    }
    let mut saved = Instant::now();
    while trainer.generation < recipe.generations {
        let [result, value, policy] = trainer.advance();
        let generation = trainer.generation;
        println!("generation {generation}: result {result:.1}, errors {value:.4} and {policy:.4}");
        if saved.elapsed() > CHECKPOINT_INTERVAL || generation == recipe.generations {
            replace(&checkpoint, &trainer.checkpoint())?;
            saved = Instant::now();
        }
    }
    Ok(trainer)
}

/// Writes a file atomically.
fn replace(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let partial = file.with_extension("partial");
    fs::write(&partial, bytes)?;
    fs::rename(partial, file)
}
