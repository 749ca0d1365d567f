//! Real hardware behind the rig's traits.
