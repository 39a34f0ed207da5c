//! The smallest question: one number. The total shows that an answer is used exactly once.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use crate::step::{Answer, Call, Question, Step, ToolError};

const MOST: u64 = 1000;

pub(super) fn describe() -> Value {
    json!({
        "name": "increase_counter",
        "title": "Increase the counter",
        "description": "Asks for an amount and adds it to a running total.",
        "inputSchema": { "type": "object", "properties": {} },
        "annotations": { "readOnlyHint": false, "destructiveHint": false, "idempotentHint": false, "openWorldHint": false },
    })
}

pub(super) fn step(call: &Call) -> Result<Step, ToolError> {
    let total = &call.world.counter;
    match &call.answer {
        None => {
            let message = format!("The counter is at {}. How much should it go up?", total.load(Ordering::Relaxed));
            let amount = json!({ "type": "integer", "title": "Amount", "minimum": 1, "maximum": MOST, "default": 1 });
            Ok(Step::Ask(Question::form(&message, json!({ "amount": amount }), &["amount"])))
        }
        Some(Answer::Accept(content)) => {
            // JSON Schema counts 5.0 as an integer.
            let amount: f64 = content.field("amount")?;
            if amount.fract() != 0.0 || !(1.0..=MOST as f64).contains(&amount) {
                return Err(format!("The amount must be a whole number from 1 to {MOST}.").into());
            }
            let amount = amount as u64;
            let total = total.fetch_add(amount, Ordering::Relaxed) + amount;
            let text = format!("Added {amount}. The counter is now at **{total}**.");
            Ok(Step::done(text, json!({ "status": "increased", "amount": amount, "total": total })))
        }
        Some(answer) => Ok(Step::unanswered(answer, "the counter is unchanged")),
    }
}
