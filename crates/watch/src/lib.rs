//! A screen over time: what the gantry hides, intruders, known buttons, and the record of a run.
