//! Reads dates and times from their segments. A plain date never meets a time zone, so it cannot move.

use std::ops::RangeInclusive;

use chrono::{DateTime, Datelike, Month, NaiveDate, TimeDelta, Timelike};

use super::number::ascii;
use super::{Mistake, Parsed};
use crate::DateParts;
use crate::text::listed;

pub(crate) const DATE_EXAMPLE: &str = "Enter a real date like 2031-04-28";
pub(crate) const DATE_TIME_EXAMPLE: &str = "Enter a real date and time with its zone, like 2031-04-28T09:30:00Z";

const YEARS: RangeInclusive<u32> = 0..=9999;
const SECONDS_A_DAY: u32 = 24 * 60 * 60;

pub(super) fn date(parts: &DateParts) -> Parsed {
    if is_blank(&segments(parts))? {
        return Ok(None);
    }
    Ok(Some(calendar_day(parts)?.to_string().into()))
}

/// `YYYY-MM-DD`. Anything else is left for the validator to turn down.
pub(super) fn date_text(text: &str) -> Parsed {
    match text.split('-').collect::<Vec<_>>().as_slice() {
        [year, month, day] if (year.len(), month.len(), day.len()) == (4, 2, 2) => {
            date(&DateParts { year: (*year).to_owned(), month: (*month).to_owned(), day: (*day).to_owned() })?
                .map_or(Err(DATE_EXAMPLE.into()), |date| Ok(Some(date)))
        }
        _ => Ok(Some(text.into())),
    }
}

pub(super) fn is_date(text: &str) -> bool {
    text.parse::<NaiveDate>().is_ok_and(|date| date.to_string() == text && text.len() == "YYYY-MM-DD".len())
}

pub(super) fn is_date_time(text: &str) -> bool {
    text.is_ascii() && DateTime::parse_from_rfc3339(text).is_ok()
}

/// Local wall time, sent in UTC with seconds and `Z`. Seconds may be left empty.
pub(super) fn date_time(parts: &DateParts, [hour, minute, second]: [&str; 3], offsets: &[i32]) -> Parsed {
    let needed = [&segments(parts)[..], &[("hour", hour), ("minute", minute)]].concat();
    let has_second = !second.trim().is_empty();
    if is_blank(&needed)? {
        return if has_second { Err("Fill in the date and the time".into()) } else { Ok(None) };
    }
    let day = calendar_day(parts)?;
    let hour = segment(hour, 0..=23).ok_or("Enter an hour from 0 to 23")?;
    let minute = segment(minute, 0..=59).ok_or("Enter minutes from 0 to 59")?;
    let second = if has_second { segment(second, 0..=59).ok_or("Enter seconds from 0 to 59")? } else { 0 };
    let offset = match offsets {
        [] => return Err("This time does not exist, because the clocks go forward then. Enter another".into()),
        [offset] => *offset,
        _ => return Err("This time happens twice, because the clocks go back then. Choose which one".into()),
    };
    if offset.unsigned_abs() >= SECONDS_A_DAY {
        return Err("The time zone's offset must be less than a day".into());
    }
    let utc = day
        .and_hms_opt(hour, minute, second)
        .and_then(|local| local.checked_sub_signed(TimeDelta::seconds(offset.into())))
        .filter(|utc| u32::try_from(utc.year()).is_ok_and(|year| YEARS.contains(&year)))
        .ok_or("In UTC this time is outside the years 0000 to 9999")?;
    Ok(Some(format!("{}T{:02}:{:02}:{:02}Z", utc.date(), utc.hour(), utc.minute(), utc.second()).into()))
}

fn segments(parts: &DateParts) -> [(&'static str, &str); 3] {
    [("day", &parts.day), ("month", &parts.month), ("year", &parts.year)]
}

/// Whether every segment is empty. Some of them being empty is an error.
fn is_blank(segments: &[(&str, &str)]) -> Result<bool, Mistake> {
    let empty: Vec<_> =
        segments.iter().filter(|(_, text)| text.trim().is_empty()).map(|(name, _)| (*name).to_owned()).collect();
    match empty.len() {
        0 => Ok(false),
        count if count == segments.len() => Ok(true),
        _ => Err(format!("Fill in the {}", listed(&empty, "and")).into()),
    }
}

fn calendar_day(parts: &DateParts) -> Result<NaiveDate, Mistake> {
    // "31" is a year that is half typed far more often than it is the year 31.
    let year = if ascii(&parts.year).len() == 4 { segment(&parts.year, YEARS) } else { None };
    let year = year.ok_or("Enter the year with four digits")?;
    let month = segment(&parts.month, 1..=12).and_then(|month| Month::try_from(month as u8).ok());
    let month = month.ok_or("Enter a month from 1 to 12")?;
    let day = segment(&parts.day, 1..=31).ok_or("Enter a day from 1 to 31")?;
    NaiveDate::from_ymd_opt(year as i32, month.number_from_month(), day).ok_or_else(|| {
        format!("{} {year} has only {} days", month.name(), month.num_days(year as i32).unwrap_or_default()).into()
    })
}

fn segment(text: &str, range: RangeInclusive<u32>) -> Option<u32> {
    let digits = ascii(text);
    digits.parse().ok().filter(|number| range.contains(number) && !digits.starts_with('+'))
}
