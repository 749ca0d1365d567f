//! A flawed rig, a tablet and a game, behind the same traits as the real ones.
