//! Asks only for what the arguments left open, and asks again when the dates are the wrong way round.

use chrono::NaiveDate;
use serde_json::{Map, Value, json};

use super::places::{self, City, INTERESTS};
use crate::step::{Answer, Call, Question, Step, ToolError, counted, member, titled};

const DEFAULT_DESTINATION: &str = "Japan";
const MOST_INTERESTS: usize = 2;

pub(super) fn describe() -> Value {
    let mut properties = json!({
        "destination": {
            "type": "string", "title": "Destination", "default": DEFAULT_DESTINATION,
            "description": "Japan, Italy, Portugal or Mexico, or a city there",
        },
        "city": { "type": "string", "title": "City", "description": "Leave it out to be asked" },
    });
    for (name, schema) in details() {
        properties[name] = schema;
    }
    json!({
        "name": "plan_trip",
        "title": "Plan a trip",
        "description": "Sketches a trip, asking for the city, dates and interests that you leave out.",
        "inputSchema": { "type": "object", "properties": properties },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    })
}

/// The fields that the arguments and the question share.
fn details() -> [(&'static str, Value); 3] {
    let date = |title: &str| json!({ "type": "string", "format": "date", "title": title });
    let interests = json!({
        "type": "array", "title": "What are you in the mood for?", "maxItems": MOST_INTERESTS,
        "items": { "anyOf": titled(INTERESTS) },
    });
    [("start_date", date("Start date")), ("end_date", date("End date")), ("interests", interests)]
}

struct Trip {
    cities: Vec<&'static City>,
    start: Option<NaiveDate>,
    end: Option<NaiveDate>,
    /// Indexes into [`INTERESTS`].
    interests: Vec<usize>,
}

impl Trip {
    fn read(known: &Map<String, Value>) -> Result<Self, ToolError> {
        let text = |name: &str| member::<String>(known, name);
        let place = [text("city")?, text("destination")?].into_iter().flatten().find(|place| !place.trim().is_empty());
        let date = |text: String| text.parse().map_err(|_| format!("\"{text}\" is not a date like 2027-04-02."));
        let interest = |name: &String| {
            let index = INTERESTS.iter().position(|(value, _)| value.eq_ignore_ascii_case(name));
            index.ok_or_else(|| format!("\"{name}\" is not an interest. Choose from food, culture and hiking."))
        };
        let mut interests =
            member::<Vec<String>>(known, "interests")?.iter().flatten().map(interest).collect::<Result<Vec<_>, _>>()?;
        interests.dedup();
        if interests.len() > MOST_INTERESTS {
            return Err(format!("Choose at most {MOST_INTERESTS} interests.").into());
        }
        Ok(Self {
            cities: places::find(place.as_deref().unwrap_or(DEFAULT_DESTINATION))?,
            start: text("start_date")?.map(date).transpose()?,
            end: text("end_date")?.map(date).transpose()?,
            interests,
        })
    }

    fn ends_before_it_starts(&self) -> bool {
        self.start.zip(self.end).is_some_and(|(start, end)| end < start)
    }
}

pub(super) fn step(call: &Call) -> Result<Step, ToolError> {
    let given = Trip::read(call.arguments)?;
    let mut known = call.arguments.clone();
    match &call.answer {
        Some(Answer::Accept(content)) => known.extend(content.0.clone()),
        Some(answer) => return Ok(Step::unanswered(answer, "no trip was planned")),
        None => {}
    }
    let trip = Trip::read(&known)?;
    let backwards = trip.ends_before_it_starts();

    let mut fields = Map::new();
    if given.cities.len() > 1 {
        let cities = titled(given.cities.iter().map(|city| (city.id, city.name)));
        fields.insert("city".into(), json!({ "type": "string", "title": "Where to?", "oneOf": cities }));
    }
    for (name, schema) in details() {
        if call.arguments.get(name).is_none_or(Value::is_null) || (backwards && name != "interests") {
            fields.insert(name.into(), schema);
        }
    }
    if let [city] = trip.cities[..]
        && !backwards
        && (call.answer.is_some() || fields.is_empty())
    {
        return Ok(plan(city, &trip));
    }

    for (name, schema) in &mut fields {
        let stale_city = name == "city" && call.answer.is_none();
        if let Some(value) = known.get(name).filter(|value| !value.is_null() && !stale_city) {
            schema["default"] = value.clone();
        }
    }
    let place = if let [city] = given.cities[..] { city.name } else { given.cities[0].country };
    let message = if backwards {
        format!("Your trip to {place} would end before it starts. Please check the dates.")
    } else {
        format!("A few details for your trip to {place}")
    };
    let required: Vec<_> = ["city", "interests"].into_iter().filter(|name| fields.contains_key(*name)).collect();
    Ok(Step::Ask(Question::form(&message, fields.into(), &required)))
}

fn plan(city: &City, trip: &Trip) -> Step {
    let long = |date: NaiveDate| date.format("%-d %B %Y");
    let nights = trip.start.zip(trip.end).map(|(start, end)| (end - start).num_days().unsigned_abs() as usize);
    let when = match (trip.start, trip.end, nights) {
        (Some(start), Some(end), Some(nights @ 1..)) => {
            format!("{} to {}, {}", long(start), long(end), counted(nights, "night"))
        }
        (Some(day), Some(_), _) => format!("A day trip on {}", long(day)),
        (Some(start), None, _) => format!("From {}", long(start)),
        (None, Some(end), _) => format!("Until {}", long(end)),
        (None, None, _) => "Whenever suits you".to_owned(),
    };
    let shown = if trip.interests.is_empty() { (0..INTERESTS.len()).collect() } else { trip.interests.clone() };
    let ideas: Vec<_> =
        shown.iter().map(|&index| format!("- **{}:** {}", INTERESTS[index].1, city.ideas[index])).collect();
    Step::done(
        format!("## Your trip to {}, {}\n\n{when}.\n\n{}", city.name, city.country, ideas.join("\n")),
        json!({
            "status": "planned",
            "city": city.name,
            "country": city.country,
            "start_date": trip.start.map(|date| date.to_string()),
            "end_date": trip.end.map(|date| date.to_string()),
            "nights": nights,
            "interests": trip.interests.iter().map(|&index| INTERESTS[index].0).collect::<Value>(),
        }),
    )
}
