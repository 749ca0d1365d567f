//! Playing a level: look, plan, tap, check, recover.
