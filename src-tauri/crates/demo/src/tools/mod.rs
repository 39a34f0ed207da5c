//! The demo's tools, one to a file, in the order that they are listed.

mod attach_files;
mod configure_service;
mod connect_account;
mod create_issue;
mod delete_files;
mod increase_counter;
mod pick_seat;
mod places;
mod plan_trip;
mod save_to_calendar;

pub(crate) use create_issue::Issues;
pub(crate) use delete_files::Files;
pub(crate) use increase_counter::Counter;

use crate::step::Tool;

pub(crate) const TOOLS: &[Tool] = &[
    plan_trip::TOOL,
    delete_files::TOOL,
    increase_counter::TOOL,
    configure_service::TOOL,
    save_to_calendar::TOOL,
    pick_seat::TOOL,
    connect_account::TOOL,
    attach_files::TOOL,
    create_issue::TOOL,
];
