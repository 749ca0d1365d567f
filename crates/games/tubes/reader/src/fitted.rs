//! Written by `benches/fit.rs` from 6237 made-up games. Do not edit.

/// The lead that makes a reading sure.
pub(crate) const MARGIN: f32 = 1.50;
/// The score of a reading with no flaw.
pub(crate) const FLAWLESS: f32 = 8.75;
/// For each flaw, the sizes from which its cost rises, and how steeply.
#[allow(clippy::approx_constant)]
#[rustfmt::skip]
pub(crate) const CURVES: [&[(f32, f32)]; crate::evidence::FLAWS.len()] = [
    &[(1.024, 0.685), (2.033, 1.810)], // Spread
    &[(0.096, 3.327), (0.502, 0.268)], // Overlap
    &[(0.545, 0.878), (0.937, 5.641)], // Closeness
    &[(0.000, 1.173), (2.052, 1.473)], // SymbolCloseness
    &[(0.074, 3.032), (0.305, 2.038)], // Noise
    &[(0.189, 0.899), (1.619, 4.000)], // LooseSpread
    &[(0.257, 0.368)], // LooseOverlap
    &[(0.852, 8.889)], // LooseCloseness
    &[(0.162, 1.147)], // LooseNoise
    &[(0.000, 0.852)], // Outlier
    &[(0.000, 2.690), (0.273, 2.665)], // MixedPatterns
    &[(0.000, 2.284)], // LoneDouble
    &[(0.000, 3.519)], // SymbolDouble
    &[(0.000, 1.414)], // Doubles
    &[(0.000, 1.135), (0.394, 1.350)], // DoubleSpread
    &[(0.000, 3.695)], // DoubleExcess
    &[(0.000, 1.268)], // Air
    &[(0.056, 14.809), (0.125, 11.983)], // FewCells
    &[(0.112, 3.814), (0.376, 0.093)], // FaintFill
    &[(0.686, 7.607)], // BuriedAir
    &[(5.000, 0.084), (16.137, 0.028)], // Floating
    &[(11.179, 0.012)], // StrangeGlass
    &[(0.000, 0.015), (14.702, 0.003)], // StrangeAir
    &[(0.656, 12.432)], // Overflow
    &[(0.929, 0.682)], // Straddle
    &[(0.223, 0.629)], // UnevenBall
    &[(0.000, 2.968)], // DeepSurface
    &[(0.696, 4.965), (0.744, 2.771)], // UnclearRule
    &[(0.000, 0.986)], // Masks
    &[(0.000, 1.185)], // FaintMark
    &[(17.678, 0.078)], // VividMask
    &[(0.000, 2.595)], // LikeMask
    &[(0.028, 4.689)], // MarkedAir
    &[(0.007, 1.709), (0.735, 2.588)], // MarkedColour
    &[(0.000, 1.994)], // OutOfStep
    &[(0.000, 3.040), (0.028, 7.715)], // MissedMasks
    &[(4.499, 0.475)], // CombCost
    &[(0.000, 1.477), (0.000, 1.472)], // WorseComb
    &[(0.000, 38.029)], // Base
    &[(0.000, 0.664)], // OddCapacity
    &[(0.000, 1.730)], // NeverFull
    &[(1.475, 1.091)], // Headroom
    &[(0.000, 10.116)], // Subdivided
    &[(0.000, 10.002)], // SubdividedMarks
    &[(0.000, 1.185), (0.500, 10.046)], // UnseenBounds
    &[(0.023, 0.456), (0.761, 0.374)], // MissedBounds
    &[(0.000, 0.548), (0.890, 0.632)], // OtherCapacity
    &[(0.000, 1.097)], // MixedTubes
    &[(0.000, 5.234)], // OddSpare
    &[(0.000, 0.357)], // LittleRoom
    &[(0.006, 4.059), (0.026, 3.133)], // OddRow
    &[], // FaintTube
    &[(0.044, 7.337)], // FaintFilledTube
    &[(0.124, 1.016), (0.309, 0.915)], // OddGlass
    &[(0.036, 8.989), (0.071, 8.477)], // OddPlace
    &[], // Endless
    &[(0.000, 1.610), (0.516, 4.191)], // EndlessFilled
    &[(0.000, 2.903)], // SharedWalls
    &[(0.000, 6.043)], // UnclearTube
    &[(0.000, 7.387)], // OverlookedTube
    &[(0.000, 10.004)], // MaybePadlocked
    &[(1.000, 0.052), (9.360, 0.062)], // LoneMark
    &[(0.000, 10.538)], // MarkedPadlock
];
