//! The training samples from self-play.

/// The features and targets of a group of inputs whose outputs go into one loss.
pub struct Sample {
    pub bucket: usize,
    pub inputs: Vec<(Vec<u16>, f32)>,
}

/// The samples of some games, for both networks.
#[derive(Default)]
pub struct Samples {
    pub value: Vec<Sample>,
    pub policy: Vec<Sample>,
    /// For each game, the solo score or the winner's time, for tracking progress.
    pub results: Vec<f32>,
}

impl Samples {
    pub fn append(&mut self, mut other: Self) {
        self.value.append(&mut other.value);
        self.policy.append(&mut other.policy);
        self.results.append(&mut other.results);
    }
}
