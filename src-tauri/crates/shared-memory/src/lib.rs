//! Remembered answers that follow the person to another computer, and what their other agents know.

pub mod service;
