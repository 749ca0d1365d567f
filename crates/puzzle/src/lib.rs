//! Boards, rules, notation and search for tube-sorting puzzles.
