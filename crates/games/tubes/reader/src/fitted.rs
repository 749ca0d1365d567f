//! Written by `benches/fit.rs` from 3700 made-up games. Do not edit.

/// The lead that makes a reading sure.
pub(crate) const MARGIN: f32 = 1.25;
/// The score of a reading with no flaw.
pub(crate) const FLAWLESS: f32 = 8.42;
/// For each flaw, the sizes from which its cost rises, and how steeply.
#[allow(clippy::approx_constant)]
#[rustfmt::skip]
pub(crate) const CURVES: [&[(f32, f32)]; crate::evidence::FLAWS.len()] = [
    &[(1.144, 0.173), (2.000, 2.757)], // Spread
    &[(0.105, 1.029), (0.409, 2.917)], // Overlap
    &[(0.596, 1.232), (1.034, 6.010)], // Closeness
    &[(0.221, 4.966)], // Noise
    &[(0.279, 0.036), (1.641, 5.448)], // LooseSpread
    &[], // LooseOverlap
    &[(0.096, 1.487), (0.843, 8.725)], // LooseCloseness
    &[(0.160, 6.350)], // LooseNoise
    &[(0.000, 0.660), (0.761, 2.432)], // Outlier
    &[(0.000, 0.542), (2.474, 5.144)], // MixedPatterns
    &[(0.000, 2.814)], // LoneDouble
    &[(0.000, 3.807)], // Doubles
    &[(0.000, 0.663)], // Air
    &[(0.059, 25.895)], // FewCells
    &[(0.129, 0.527), (0.448, 9.582)], // FaintFill
    &[(0.211, 1.652), (0.748, 13.803)], // BuriedAir
    &[(5.489, 0.136)], // Floating
    &[(11.336, 0.006), (33.423, 0.011)], // StrangeGlass
    &[(0.734, 16.048)], // Overflow
    &[(0.463, 0.537), (1.744, 1.966)], // Straddle
    &[(0.000, 2.117)], // DeepSurface
    &[(0.000, 0.630)], // Masks
    &[(18.812, 0.003)], // MaskSpread
    &[(0.108, 0.598), (0.991, 0.388)], // FaintMark
    &[(0.000, 0.015), (18.251, 0.082)], // VividMask
    &[(0.000, 1.304), (0.015, 1.331)], // LikeMask
    &[(0.025, 4.594)], // MarkedAir
    &[(0.000, 1.377), (0.708, 1.338)], // MarkedColour
    &[(0.000, 0.963)], // OutOfStep
    &[(0.000, 10.520), (0.024, 5.449)], // MissedMasks
    &[(0.003, 5.011)], // MissedRhythm
    &[(3.388, 0.130), (4.474, 0.425)], // CombCost
    &[(0.000, 3.175), (0.035, 1.431)], // WorseComb
    &[(0.000, 17.964)], // Base
    &[(0.000, 0.899)], // OddCapacity
    &[(0.000, 1.530)], // NeverFull
    &[(0.896, 0.310), (1.495, 1.041)], // Headroom
    &[(0.000, 10.010)], // Subdivided
    &[(0.000, 10.362)], // SubdividedMarks
    &[(0.500, 12.650)], // UnseenBounds
    &[(0.133, 3.080)], // MissedBounds
    &[(2.213, 0.596)], // OtherCapacity
    &[(0.000, 1.770)], // MixedTubes
    &[(0.034, 2.280)], // OddHeight
    &[(0.298, 1.043)], // SmallCells
    &[(0.000, 0.590)], // LittleRoom
    &[(0.048, 10.398)], // FaintTube
    &[(0.000, 8.376)], // UnclearTube
    &[(0.000, 6.576)], // OverlookedTube
    &[(0.000, 10.005)], // MaybePadlocked
    &[(0.000, 12.247)], // MarkedPadlock
];
