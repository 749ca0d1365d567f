//! The calibration routine, and the stored map from camera pixels to motor positions.
