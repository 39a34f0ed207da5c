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

use crate::step::Tool;

pub(crate) const TOOLS: &[Tool] = &[
    Tool { describe: plan_trip::describe, step: plan_trip::step },
    Tool { describe: delete_files::describe, step: delete_files::step },
    Tool { describe: increase_counter::describe, step: increase_counter::step },
    Tool { describe: configure_service::describe, step: configure_service::step },
    Tool { describe: save_to_calendar::describe, step: save_to_calendar::step },
    Tool { describe: pick_seat::describe, step: pick_seat::step },
    Tool { describe: connect_account::describe, step: connect_account::step },
    Tool { describe: attach_files::describe, step: attach_files::step },
    Tool { describe: create_issue::describe, step: create_issue::step },
];
