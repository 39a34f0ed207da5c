//! The sign-in question. It stays up through denials, errors and closed tabs, until there are tokens or a no.

use std::sync::Arc;

use super::callback::Visit;
use super::flow::Flow;
use super::{Account, SignInError};
use crate::api::SignInStage;
use crate::net::Challenge;
use crate::questions::{Asker, Kind, Pending, Question, Response};
use crate::runs::Run;
use crate::{ErrorCode, HostError, Result};

enum Step {
    Answered(Response),
    Visited(Visit),
    TimedOut,
    SignedInElsewhere,
}

pub(super) async fn ask(account: Arc<Account>, challenge: Challenge, call: Option<Arc<Run>>) -> Result<()> {
    // A keyring that is away must not stop a new sign-in.
    let earlier = account.current().await.ok().and_then(|current| current.record);
    let before = account.last_read();
    let flow = Flow::prepare(&account, &challenge, earlier.as_deref()).await;
    let mut flow = flow.map_err(|error| unusable(account.note_failure(&error).0))?;
    account.unblock();
    let wish =
        if challenge.wants_more { "needs more access. Sign in again to grant it." } else { "needs you to sign in." };
    let message = format!("{} {wish}", account.server);
    let question = Question::own(message, Kind::Own(flow.body(SignInStage::Ready)));
    let asker = Asker::among(&account.server, call.into_iter().collect());
    let mut pending = account.shared.questions.ask(&asker, question).map_err(unusable)?;

    loop {
        let is_signed_in = flow.is_signed_in;
        let step = tokio::select! {
            response = pending.response() => Step::Answered(response),
            visit = flow.visit() => visit.map_or(Step::TimedOut, Step::Visited),
            () = account.signed_in_since(&before), if !is_signed_in => Step::SignedInElsewhere,
        };
        let stage = match step {
            Step::Answered(Response::Opened) => until_answered(flow.open(), &mut pending).await.map(Some),
            Step::Answered(_) => None,
            Step::Visited(visit) => until_answered(flow.receive(visit), &mut pending).await,
            Step::TimedOut if is_signed_in => Some(None),
            Step::TimedOut => Some(Some(flow.fail(&SignInError::TimedOut).await)),
            Step::SignedInElsewhere => Some(None),
        };
        match stage {
            Some(Some(stage)) => pending.show(flow.body(stage)),
            Some(None) => break,
            None if flow.is_signed_in => return Ok(()),
            None => {
                let refusal = format!("{} {wish} You did not sign in.", account.server);
                return Err(HostError::new(ErrorCode::SignIn, refusal));
            }
        }
    }
    pending.fulfil();
    Ok(())
}

fn unusable(cause: impl ToString) -> HostError {
    HostError::new(ErrorCode::Connection, cause.to_string())
}

/// `None` if the person backs out first. Further presses of Sign in meanwhile count as the same one.
async fn until_answered<T>(work: impl Future<Output = T>, pending: &mut Pending) -> Option<T> {
    tokio::select! {
        biased;
        () = async { while matches!(pending.response().await, Response::Opened) {} } => None,
        outcome = work => Some(outcome),
    }
}
