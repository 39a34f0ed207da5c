//! A date and time as one line of text. Only here is the local zone known, so the host gets its offset.

use chrono::{DateTime, FixedOffset, Local, MappedLocalTime, NaiveDateTime, Timelike};
use midcall_form::{DateParts, Input};

pub(super) const HINT: &str = "YYYY-MM-DD HH:MM in local time, or with a zone such as Z or +09:00";
const MOST_FRACTION_DIGITS: usize = 9;

#[derive(Debug, thiserror::Error)]
pub(super) enum BadTime {
    #[error("Enter a real date and time, like 2027-04-02 14:30.")]
    Unreadable,
    #[error("Give at most {MOST_FRACTION_DIGITS} digits after the seconds.")]
    TooPrecise,
    #[error(
        "This time happens twice, because the clocks go back then. Add {} for the first, or {} for the second.",
        first.format("%:z"),
        second.format("%:z")
    )]
    Repeated { first: DateTime<Local>, second: DateTime<Local> },
    #[error("This time does not exist, because the clocks go forward then. Enter another.")]
    Skipped,
}

pub(super) fn read(text: &str) -> Result<Input, BadTime> {
    let spaced = text.trim().replacen(['T', 't'], " ", 1);
    let shapes = ["%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M"];
    let zoned = shapes.iter().find_map(|shape| DateTime::parse_from_str(&spaced, &format!("{shape}%#z")).ok());
    let local = shapes.iter().find_map(|shape| NaiveDateTime::parse_from_str(&spaced, shape).ok());
    let fraction_digits = spaced.split('.').nth(1).unwrap_or_default().bytes().take_while(u8::is_ascii_digit).count();
    match (zoned, local.map(|local| local.and_local_timezone(Local))) {
        _ if spaced.is_empty() => Ok(Input::Text { text: String::new() }),
        // "27" is a year that is half typed far more often than it is the year 27.
        _ if spaced.find('-') != Some(4) => Err(BadTime::Unreadable),
        _ if fraction_digits > MOST_FRACTION_DIGITS => Err(BadTime::TooPrecise),
        (Some(moment), _) => Ok(input(moment)),
        (_, Some(MappedLocalTime::Single(moment))) => Ok(input(moment.fixed_offset())),
        (_, Some(MappedLocalTime::Ambiguous(one, other))) => {
            Err(BadTime::Repeated { first: one.min(other), second: one.max(other) })
        }
        (_, Some(MappedLocalTime::None)) => Err(BadTime::Skipped),
        (None, None) => Err(BadTime::Unreadable),
    }
}

fn input(moment: DateTime<FixedOffset>) -> Input {
    // The segments have no place for a fraction of a second.
    if moment.nanosecond() != 0 {
        return Input::Text { text: moment.to_utc().to_rfc3339_opts(chrono::SecondsFormat::AutoSi, true) };
    }
    let [year, month, day, hour, minute, second] =
        ["%Y", "%m", "%d", "%H", "%M", "%S"].map(|part| moment.format(part).to_string());
    let offsets = vec![moment.offset().local_minus_utc()];
    Input::DateTime { date: DateParts { year, month, day }, hour, minute, second, offsets }
}

/// The text that would type `input`. Inputs that are not typed have none.
pub(super) fn typed(input: &Input) -> String {
    let day = |date: &DateParts| format!("{}-{}-{}", date.year, date.month, date.day);
    match input {
        Input::Text { text } | Input::Number { text, .. } | Input::Search { text, .. } | Input::Json { text } => {
            text.clone()
        }
        Input::Date { date } => day(date),
        Input::DateTime { date, hour, minute, second, offsets } => {
            let zone = offsets.first().and_then(|offset| FixedOffset::east_opt(*offset));
            format!("{} {hour}:{minute}:{second}{}", day(date), zone.map(|zone| zone.to_string()).unwrap_or_default())
        }
        _ => String::new(),
    }
}
