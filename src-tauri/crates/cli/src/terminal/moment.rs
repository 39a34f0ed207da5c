//! A date and time as one line of text. Only here is the local zone known, so the host gets its offset.

use chrono::{DateTime, FixedOffset, Local, MappedLocalTime, NaiveDateTime, Timelike};
use midcall_form::{DateParts, Input};

pub(super) const HINT: &str = "YYYY-MM-DD HH:MM in local time, or with a zone such as Z or +09:00";

pub(super) fn read(text: &str) -> Result<Input, String> {
    let spaced = text.trim().replacen(['T', 't'], " ", 1);
    let shapes = ["%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M"];
    let zoned = shapes.iter().find_map(|shape| DateTime::parse_from_str(&spaced, &format!("{shape}%#z")).ok());
    let local = shapes.iter().find_map(|shape| NaiveDateTime::parse_from_str(&spaced, shape).ok());
    match (zoned, local.map(|local| local.and_local_timezone(Local))) {
        _ if spaced.is_empty() => Ok(Input::Text { text: String::new() }),
        (Some(moment), _) => Ok(input(moment)),
        (_, Some(MappedLocalTime::Single(moment))) => Ok(input(moment.fixed_offset())),
        (_, Some(_)) => Err("The clocks change at that time. Add the zone, such as +01:00.".into()),
        (None, None) => Err("Enter a real date and time, like 2027-04-02 14:30.".into()),
    }
}

fn input(moment: DateTime<FixedOffset>) -> Input {
    // The segments have no place for a fraction of a second.
    if moment.nanosecond() != 0 {
        return Input::Text { text: moment.to_utc().to_rfc3339_opts(chrono::SecondsFormat::AutoSi, true) };
    }
    let [year, month, day, hour, minute, second] =
        ["%Y", "%m", "%d", "%H", "%M", "%S"].map(|part| moment.format(part).to_string());
    let offset_minutes = moment.offset().local_minus_utc() / 60;
    Input::DateTime { date: DateParts { year, month, day }, hour, minute, second, offset_minutes }
}

/// The text that would type `input`. Inputs that are not typed have none.
pub(super) fn typed(input: &Input) -> String {
    let day = |date: &DateParts| format!("{}-{}-{}", date.year, date.month, date.day);
    match input {
        Input::Text { text } | Input::Number { text, .. } => text.clone(),
        Input::Date { date } => day(date),
        Input::DateTime { date, hour, minute, second, offset_minutes } => {
            let (sign, offset) = (if *offset_minutes < 0 { '-' } else { '+' }, offset_minutes.abs());
            format!("{} {hour}:{minute}:{second}{sign}{:02}:{:02}", day(date), offset / 60, offset % 60)
        }
        Input::Boolean { .. } | Input::Choice { .. } | Input::List { .. } => String::new(),
    }
}
