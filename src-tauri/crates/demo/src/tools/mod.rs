//! The demo's tools, one to a file, in the order that they are listed.

mod configure_service;
mod delete_files;
mod increase_counter;
mod places;
mod plan_trip;
mod save_to_calendar;

pub(crate) use delete_files::Files;
pub(crate) use increase_counter::Counter;

use crate::step::Tool;

pub(crate) const TOOLS: &[Tool] =
    &[plan_trip::TOOL, delete_files::TOOL, increase_counter::TOOL, configure_service::TOOL, save_to_calendar::TOOL];
