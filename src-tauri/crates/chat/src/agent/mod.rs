//! A turn with an AG-UI agent: one run after another, for as long as it asks for an answer or for one of our tools.

mod asking;
mod events;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzz;
mod history;
mod interrupt;
mod state;
mod transport;

use midcall_host::chats::Miss;
use serde_json::{Value, json};

use self::asking::Resumption;
use self::events::{Reader, Step};
use self::transport::Events;
pub(crate) use self::transport::test;
use crate::failure::{Failure, Outcome};
use crate::json::new_id;
use crate::toolbox::{Offer, Toolbox};
use crate::turn::Turn;

/// Of runs that follow each other with no question to the person between them.
const MOST_RUNS: usize = 25;

pub(crate) async fn take_turn(turn: &Turn) -> Outcome<()> {
    let mut unattended = 0;
    while unattended < MOST_RUNS {
        let Some(resumption) = asking::settle_interrupts(turn).await? else { return Ok(()) };
        unattended = if resumption.is_attended() { 1 } else { unattended + 1 };
        let toolbox = Toolbox::of(turn).await?;
        let ours = run(turn, &toolbox, resumption).await?;
        toolbox.run(turn, &ours, None).await?;
        if ours.is_empty() && turn.conversation.with_thread(|thread| thread.interrupts.is_empty()) {
            return Ok(());
        }
    }
    Err(Failure::Runaway(MOST_RUNS))
}

/// Gives the positions of the calls that are Midcall's to run.
async fn run(turn: &Turn, toolbox: &Toolbox, resumption: Resumption) -> Outcome<Vec<usize>> {
    let body = input(turn, toolbox, &resumption);
    resumption.sending(turn).await?;
    let mut reader = Reader::new(turn, toolbox, body["state"].clone());
    let mut unconfirmed = Some(resumption);
    let outcome = async {
        let mut retries = 0;
        let mut events = loop {
            match Events::open(&turn.provider, &body).await {
                Ok(events) => break events,
                Err(failure) if failure.is_refusal() => turn.sit_out(failure, retries).await?,
                Err(failure) => return Err(failure),
            }
            retries += 1;
        };
        loop {
            let event = events.next().await?;
            if events::shows_progress(&event) {
                unconfirmed.take().into_iter().for_each(|resumption| resumption.received(turn, &body["state"]));
            }
            if let Step::Finished(ours) = reader.take(event)? {
                return Ok(ours);
            }
        }
    };
    match (outcome.await, unconfirmed.filter(Resumption::has_answers)) {
        (Err(failure), Some(resumption)) => {
            let (miss, fate) = if failure.is_refusal() {
                (Miss::NotSent(failure.to_string()), "Your answer was not sent. Retry shows it again.")
            } else {
                (
                    Miss::Unsure(failure.to_string()),
                    "Your answer may have arrived, so sending it again could repeat its effect.",
                )
            };
            resumption.missed(turn, &miss);
            Err(Failure::WithAnswer { failure: Box::new(failure), fate })
        }
        (outcome, _) => outcome,
    }
}

fn input(turn: &Turn, toolbox: &Toolbox, resumption: &Resumption) -> Value {
    let tool =
        |offer: &Offer| json!({ "name": offer.name, "description": offer.description, "parameters": offer.schema });
    let thread = turn.conversation.with_thread(|thread| thread.clone());
    let awaited = resumption.awaited_calls();
    let messages = turn.conversation.read(|entries| history::messages(entries, &awaited, &turn.provider));
    let mut input = json!({
        "protocolVersion": "1.0",
        "threadId": thread.id,
        "runId": new_id(),
        "state": thread.state.0,
        "messages": messages,
        "tools": toolbox.offers.iter().map(tool).collect::<Value>(),
        "context": [],
        "forwardedProps": {},
    });
    resumption.add_to(&mut input, &thread.interrupts.into_iter().filter_map(|it| it.state_key).collect::<Vec<_>>());
    input
}
