//! Lets a request that meets a 401 or a 403 wait for a sign-in, and then go again.

use std::sync::Arc;

use super::Account;
use crate::ErrorCode;
use crate::net::Fault;
use crate::runs::Run;

pub(crate) async fn signed_in<T, F: Future<Output = Result<T, Fault>>>(
    account: Option<&Arc<Account>>,
    call: Option<&Arc<Run>>,
    send: impl Fn() -> F,
) -> Result<T, Fault> {
    let mut sign_ins = 0;
    loop {
        let (challenge, account) = match (send().await, account) {
            (Err(Fault::SignIn(challenge)), Some(account)) => (challenge, account),
            (outcome, _) => return outcome,
        };
        if sign_ins == Account::MOST_SIGN_INS || sign_ins > 0 && !account.asks_for_more().await {
            return Err(Fault::TurnedAway(format!("The new sign-in was not accepted. {challenge}")));
        }
        sign_ins += 1;
        account.sign_in(call, Some(challenge.clone())).await.map_err(|error| match error.code {
            ErrorCode::SignIn => Fault::TurnedAway(error.message),
            // It was not the person's choice, so an answer on board goes back to them.
            _ => Fault::Credentials(format!("{challenge} {}", error.message)),
        })?;
    }
}
