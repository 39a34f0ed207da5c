//! The keywords that compute with numbers. jsonschema's own write each number out as a fraction, which takes seconds
//! for a few hundred bytes such as `7e-9000`. These take time in step with the text.

use std::collections::HashSet;

use jsonschema::{Keyword, ValidationError, ValidationOptions};
use serde_json::Value;

use crate::decimal::Decimal;
use crate::double::holds_rounded;
use crate::json::identity;
use crate::limits::number_text;
use crate::wording::some_of;

/// Whether a value passes, given the keyword's number.
type Test = fn(&Decimal, &Decimal) -> bool;

/// Each keyword, its test, and the words before and after its number in the advice.
const NUMBER_RULES: [(&str, Test, [&str; 2]); 5] = [
    ("minimum", Decimal::ge, ["Enter ", " or more"]),
    ("maximum", Decimal::le, ["Enter ", " or less"]),
    ("exclusiveMinimum", Decimal::gt, ["Enter more than ", ""]),
    ("exclusiveMaximum", Decimal::lt, ["Enter less than ", ""]),
    ("multipleOf", Decimal::is_multiple_of, ["Enter a multiple of ", ""]),
];

pub(crate) fn options(schema: &Value) -> ValidationOptions<'static> {
    let mut options = jsonschema::options().with_keyword("uniqueItems", |_, is_on, _| {
        Ok(Box::new(if is_on == true { Rule::Unique } else { Rule::Anything }))
    });
    for (keyword, test, [before, after]) in NUMBER_RULES {
        options = options.with_keyword(keyword, move |_, limit, _| {
            let advice = format!("{before}{}{after}", number_text(limit));
            Ok(Box::new(Decimal::within(limit).map_or(Rule::Anything, |limit| Rule::Number { limit, test, advice })))
        });
    }
    // Its own `enum` speeds up tagged unions, and is slow only for options that round to the same float.
    if holds_rounded(schema) {
        options = options.with_keyword("enum", |_, listed, _| {
            let listed = listed.as_array().map_or(&[][..], Vec::as_slice);
            Ok(Box::new(Rule::OneOf { identities: listed.iter().map(identity).collect(), advice: some_of(listed) }))
        });
    }
    options
}

enum Rule {
    Number { limit: Decimal, test: Test, advice: String },
    OneOf { identities: HashSet<String>, advice: String },
    Unique,
    Anything,
}

impl Rule {
    fn advice_for(&self, value: &Value) -> Option<&str> {
        let (passes, advice) = match (self, value) {
            (Self::Number { limit, test, advice }, Value::Number(number)) => {
                (Decimal::of(number).is_some_and(|number| test(&number, limit)), advice.as_str())
            }
            (Self::OneOf { identities, advice }, _) => (identities.contains(&identity(value)), advice.as_str()),
            (Self::Unique, Value::Array(items)) => {
                (items.iter().map(identity).collect::<HashSet<_>>().len() == items.len(), "Give each item only once")
            }
            _ => return None,
        };
        if passes { None } else { Some(advice) }
    }
}

impl<'i> Keyword<'i> for Rule {
    fn validate(&self, value: &'i Value) -> Result<(), ValidationError<'i>> {
        self.advice_for(value).map_or(Ok(()), |advice| Err(ValidationError::custom(advice)))
    }

    fn is_valid(&self, value: &'i Value) -> bool {
        self.advice_for(value).is_none()
    }
}
