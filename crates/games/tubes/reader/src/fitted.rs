//! Written by `benches/fit.rs` from 6237 made-up games. Do not edit.

/// The lead that makes a reading sure.
pub(crate) const MARGIN: f32 = 1.50;
/// The score of a reading with no flaw.
pub(crate) const FLAWLESS: f32 = 8.77;
/// For each flaw, the sizes from which its cost rises, and how steeply.
#[allow(clippy::approx_constant)]
#[rustfmt::skip]
pub(crate) const CURVES: [&[(f32, f32)]; crate::evidence::FLAWS.len()] = [
    &[(1.024, 0.625), (2.039, 2.132)], // Spread
    &[(0.095, 3.551)], // Overlap
    &[(0.546, 0.935), (0.938, 5.698)], // Closeness
    &[(0.000, 1.188), (2.014, 1.530)], // SymbolCloseness
    &[(0.074, 2.217), (0.303, 3.334)], // Noise
    &[(0.189, 0.901), (1.623, 4.119)], // LooseSpread
    &[(0.259, 0.620)], // LooseOverlap
    &[(0.857, 9.030)], // LooseCloseness
    &[(0.160, 0.750)], // LooseNoise
    &[(0.000, 0.812)], // Outlier
    &[(0.000, 3.689), (0.241, 1.424)], // MixedPatterns
    &[(0.000, 2.292)], // LoneDouble
    &[(0.000, 3.529)], // SymbolDouble
    &[(0.000, 1.440)], // Doubles
    &[(0.000, 1.127), (0.420, 1.401)], // DoubleSpread
    &[(0.000, 3.710)], // DoubleExcess
    &[(0.000, 1.197)], // Air
    &[(0.056, 14.609), (0.125, 12.596)], // FewCells
    &[(0.112, 3.660), (0.378, 0.202)], // FaintFill
    &[(0.686, 7.343)], // BuriedAir
    &[(4.975, 0.086), (16.173, 0.025)], // Floating
    &[(11.180, 0.011)], // StrangeGlass
    &[(0.000, 0.016), (14.727, 0.002)], // StrangeAir
    &[(0.658, 12.817)], // Overflow
    &[(0.929, 0.620)], // Straddle
    &[(0.221, 0.643)], // UnevenBall
    &[(0.000, 2.951)], // DeepSurface
    &[(0.696, 5.027), (0.744, 3.040)], // UnclearRule
    &[(0.000, 0.958)], // Masks
    &[(0.000, 1.169)], // FaintMark
    &[(17.827, 0.081)], // VividMask
    &[(0.000, 2.484)], // LikeMask
    &[(0.028, 4.674)], // MarkedAir
    &[(0.007, 1.836), (0.735, 2.343)], // MarkedColour
    &[(0.000, 2.011)], // OutOfStep
    &[(0.000, 3.511), (0.028, 7.224)], // MissedMasks
    &[(4.497, 0.397)], // CombCost
    &[(0.000, 1.520), (0.002, 1.490)], // WorseComb
    &[(0.000, 10.677)], // Base
    &[(0.000, 0.680)], // OddCapacity
    &[(0.000, 1.742)], // NeverFull
    &[(0.904, 0.136), (1.479, 0.809)], // Headroom
    &[(0.000, 10.117)], // Subdivided
    &[(0.000, 10.002)], // SubdividedMarks
    &[(0.000, 1.155), (0.500, 10.012)], // UnseenBounds
    &[(0.024, 0.441), (0.762, 0.404)], // MissedBounds
    &[(0.000, 0.550), (0.903, 0.633)], // OtherCapacity
    &[(0.000, 1.121)], // MixedTubes
    &[(0.000, 5.241)], // OddSpare
    &[(0.000, 0.363)], // LittleRoom
    &[(0.006, 4.307), (0.028, 3.011)], // OddRow
    &[], // FaintTube
    &[(0.044, 7.438)], // FaintFilledTube
    &[(0.124, 1.746)], // OddGlass
    &[(0.036, 7.365), (0.071, 10.222)], // OddPlace
    &[], // Endless
    &[(0.000, 1.517), (0.517, 4.405)], // EndlessFilled
    &[(0.000, 2.939)], // SharedWalls
    &[(0.000, 6.025)], // UnclearTube
    &[(0.000, 7.305)], // OverlookedTube
    &[(0.000, 10.004)], // MaybePadlocked
    &[(1.000, 0.050), (9.380, 0.065)], // LoneMark
    &[(0.000, 10.965)], // MarkedPadlock
];
