//! Asks for the bundled seat map. The schema lists the same seats, so that the standard form works too.

use serde_json::{Value, json};

use crate::step::{Answer, Call, Question, Step, ToolError};

const FLIGHT: &str = "MC 204";
const ROUTE: &str = "Lisbon → Rome";
/// The letters that are taken, from row 1 on.
const TAKEN: [&str; 12] = ["BCE", "AF", "CD", "ABDE", "CF", "ABCD", "BE", "C", "ADEF", "BC", "AEF", "D"];
const EXIT_ROW: usize = 8;

pub(super) fn describe() -> Value {
    json!({
        "name": "pick_seat",
        "title": "Pick a seat",
        "description": "Shows a custom panel: the seat map of a pretend flight.",
        "inputSchema": { "type": "object", "properties": {} },
        "annotations": { "readOnlyHint": false, "destructiveHint": false, "idempotentHint": true, "openWorldHint": false },
    })
}

/// In euros.
fn price(row: usize) -> u32 {
    match row {
        1..=2 => 24,
        3..=5 => 9,
        EXIT_ROW => 18,
        _ => 0,
    }
}

fn cost(price: u32) -> String {
    if price == 0 { "included".to_owned() } else { format!("€{price}") }
}

/// Each seat's name and price.
fn free_seats() -> impl Iterator<Item = (String, u32)> {
    (1..).zip(TAKEN).flat_map(|(row, taken)| {
        ('A'..='F').filter(|letter| !taken.contains(*letter)).map(move |letter| (format!("{row}{letter}"), price(row)))
    })
}

fn question() -> Question {
    let options: Value = free_seats()
        .map(|(seat, price)| json!({ "const": seat, "title": format!("{seat}, {}", cost(price)) }))
        .collect();
    let row = |(number, taken): (usize, &str)| {
        let exit = number == EXIT_ROW;
        json!({ "number": number, "taken": taken, "price": price(number), "legroom": exit || number <= 2, "exit": exit })
    };
    let rows: Value = (1..).zip(TAKEN).map(row).collect();
    let cabin = json!({ "flight": FLIGHT, "route": ROUTE, "currency": "EUR", "letters": "ABC DEF", "rows": rows });
    let fields = json!({ "seat": { "type": "string", "title": "Seat", "oneOf": options } });
    Question::form("Pick your seat", fields, &["seat"])
        .with_meta(json!({ "handlerType": "midcall-seats:pick-seat", "midcall-seats/cabin": cabin }))
}

pub(super) fn step(call: &Call) -> Result<Step, ToolError> {
    match &call.answer {
        None => Ok(Step::Ask(question())),
        Some(Answer::Accept(content)) => {
            let picked: String = content.field("seat")?;
            let (seat, price) = free_seats().find(|(seat, _)| *seat == picked).ok_or("That seat is not free.")?;
            Ok(Step::done(
                format!("## Seat {seat} is yours\n\n- **Flight:** {FLIGHT}, {ROUTE}\n- **Price:** {}", cost(price)),
                json!({ "status": "reserved", "seat": seat, "price_eur": price }),
            ))
        }
        Some(answer) => Ok(Step::unanswered(answer, "no seat was reserved")),
    }
}
