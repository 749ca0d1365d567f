//! From a picture of a tube game to its board.
