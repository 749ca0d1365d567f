//! Decoding pictures, finding and flattening a screen, and colour.
