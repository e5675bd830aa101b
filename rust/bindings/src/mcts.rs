//! The tree search over a user's evaluator. It has no Python twin, and `bots/_mcts.py` drives it.

use nova_luna::features_v2::width;
use nova_luna::mcts::Size;
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::batch::{Batch, run};
use crate::convert::{require, sized};

/// One search in every row of a batch.
#[pyclass(module = "nova_luna._native")]
pub struct Mcts {
    search: nova_luna::mcts::Mcts,
    rows: usize,
}

#[pymethods]
impl Mcts {
    #[new]
    fn new(
        py: Python<'_>,
        batch: &Batch,
        seeds: Vec<u64>,
        simulations: usize,
        explore: bool,
    ) -> PyResult<Self> {
        let (batch, rows) = (batch.rows(), seeds.len());
        require(rows == batch.games().len() && simulations > 0, "wrong shape")?;
        let search =
            run(py, rows, || nova_luna::mcts::Mcts::new(batch, &seeds, simulations, explore));
        Ok(Self { search: search.map_err(|_| PyMemoryError::new_err(()))?, rows })
    }

    fn num_root_moves(&self) -> usize {
        self.search.roots().moves
    }

    fn descend(&mut self, py: Python<'_>) -> (usize, usize) {
        run(py, self.rows, || self.search.descend());
        let Size { positions, moves } = self.search.leaves();
        (positions, moves)
    }

    fn features(
        &self,
        py: Python<'_>,
        mut states: PyReadwriteArray2<'_, f32>,
        mut moves: PyReadwriteArray2<'_, f32>,
        mut row: PyReadwriteArray1<'_, i64>,
        mut action: PyReadwriteArray1<'_, i64>,
    ) -> PyResult<()> {
        let size = self.search.leaves();
        let states = sized(&mut states, size.positions * width(self.search.num_players()))?;
        let moves = moves.as_slice_mut()?.as_chunks_mut().0;
        require(moves.len() == size.moves, "wrong shape")?;
        let (row, action) = (sized(&mut row, size.moves)?, sized(&mut action, size.moves)?);
        run(py, self.rows, || self.search.features(states, moves, row, action));
        Ok(())
    }

    fn back_up(
        &mut self,
        py: Python<'_>,
        logits: PyReadonlyArray1<'_, f32>,
        values: PyReadonlyArray2<'_, f32>,
    ) -> PyResult<()> {
        let (size, logits, values) = (self.search.leaves(), logits.as_slice()?, values.as_slice()?);
        let expected = (size.moves, size.positions * self.search.num_players());
        require((logits.len(), values.len()) == expected, "wrong shape")?;
        run(py, self.rows, || self.search.back_up(logits, values));
        Ok(())
    }

    fn results(
        &self,
        py: Python<'_>,
        mut action: PyReadwriteArray1<'_, i64>,
        mut policy: PyReadwriteArray1<'_, f32>,
        mut value: PyReadwriteArray2<'_, f32>,
    ) -> PyResult<()> {
        let action = sized(&mut action, self.rows)?;
        let policy = sized(&mut policy, self.search.roots().moves)?;
        let value = sized(&mut value, self.rows * self.search.num_players())?;
        run(py, self.rows, || self.search.results(action, policy, value));
        Ok(())
    }
}
