//! What is served over HTTP.

mod api;
mod connections;
mod guard;
mod page;
mod reply;
pub mod server;
mod streams;
pub mod tablet;
