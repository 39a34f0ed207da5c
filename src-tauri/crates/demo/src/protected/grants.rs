//! What the demo's authorization server remembers, from a request for consent to the tokens that come of it.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use uuid::Uuid;

/// Short, so that anyone who plays for a while has had a silent refresh.
const TOKEN_LIFETIME: Duration = Duration::from_secs(120);
const MOST_KEPT: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Client {
    pub(super) name: String,
    pub(super) redirects: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Wish {
    pub(super) client_id: String,
    pub(super) redirect: String,
    pub(super) state: Option<String>,
    pub(super) challenge: String,
    pub(super) scope: String,
}

#[derive(Serialize, Deserialize)]
struct Grant {
    client_id: String,
    scope: String,
    access_digest: String,
    issued: SystemTime,
}

/// Values under keys that nobody can guess. It holds only each key's digest. The oldest make room.
#[derive(Serialize, Deserialize)]
pub(super) struct Table<T>(VecDeque<(String, T)>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Table<T> {
    pub(super) fn add(&mut self, value: T) -> String {
        let key = random();
        self.0.truncate(MOST_KEPT - 1);
        self.0.push_front((digest(&key), value));
        key
    }

    pub(super) fn get(&self, key: &str) -> Option<&T> {
        let key = digest(key);
        self.0.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
    }

    pub(super) fn take(&mut self, key: &str) -> Option<T> {
        let key = digest(key);
        let index = self.0.iter().position(|(known, _)| *known == key)?;
        self.0.remove(index).map(|(_, value)| value)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Grants {
    pub(super) clients: Table<Client>,
    #[serde(skip)]
    pub(super) awaiting_consent: Table<Wish>,
    #[serde(skip)]
    pub(super) codes: Table<Wish>,
    by_refresh_token: Table<Grant>,
}

impl Grants {
    pub(super) fn redeem(&mut self, client_id: &str, code: &str, verifier: &str, redirect: &str) -> Option<Value> {
        let wish = self.codes.take(code)?;
        let proven = digest(verifier) == wish.challenge && wish.client_id == client_id && wish.redirect == redirect;
        if proven { Some(self.issue(client_id, wish.scope)) } else { None }
    }

    /// Each refresh token works once.
    pub(super) fn refresh(&mut self, client_id: &str, token: &str) -> Option<Value> {
        let grant = self.by_refresh_token.take(token).filter(|grant| grant.client_id == client_id)?;
        Some(self.issue(client_id, grant.scope))
    }

    pub(super) fn revoke(&mut self, token: &str) {
        let token = digest(token);
        self.by_refresh_token.0.retain(|(refresh, grant)| *refresh != token && grant.access_digest != token);
    }

    pub(super) fn scope_of(&self, access: &str) -> Option<String> {
        let access = digest(access);
        let (_, grant) = self.by_refresh_token.0.iter().find(|(_, grant)| grant.access_digest == access)?;
        if grant.issued.elapsed().ok()? < TOKEN_LIFETIME { Some(grant.scope.clone()) } else { None }
    }

    fn issue(&mut self, client_id: &str, scope: String) -> Value {
        let access = random();
        let mut reply = json!({
            "access_token": access, "token_type": "Bearer", "expires_in": TOKEN_LIFETIME.as_secs(), "scope": scope,
        });
        let grant =
            Grant { client_id: client_id.to_owned(), scope, access_digest: digest(&access), issued: SystemTime::now() };
        reply["refresh_token"] = self.by_refresh_token.add(grant).into();
        reply
    }
}

/// As PKCE's S256 makes it.
fn digest(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(text))
}

fn random() -> String {
    Uuid::new_v4().simple().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The example of RFC 7636.
    const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
    const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

    fn code(grants: &mut Grants) -> String {
        let [client_id, redirect, challenge, scope] = ["app", "back", CHALLENGE, "read"].map(str::to_owned);
        grants.codes.add(Wish { client_id, redirect, state: None, challenge, scope })
    }

    #[test]
    fn a_code_needs_its_verifier_its_client_and_its_redirect() {
        let grants = &mut Grants::default();
        for (client, verifier, redirect) in
            [("app", "guess", "back"), ("other", VERIFIER, "back"), ("app", VERIFIER, "away")]
        {
            let code = code(grants);
            assert_eq!(grants.redeem(client, &code, verifier, redirect), None);
        }
    }

    #[test]
    fn codes_and_refresh_tokens_work_once_and_revoking_ends_access() {
        let grants = &mut Grants::default();
        let text = |reply: &Value, key: &str| reply[key].as_str().unwrap().to_owned();
        let code = code(grants);
        let first = grants.redeem("app", &code, VERIFIER, "back").unwrap();
        assert_eq!(grants.redeem("app", &code, VERIFIER, "back"), None);
        let second = grants.refresh("app", &text(&first, "refresh_token")).unwrap();
        assert_eq!(grants.refresh("app", &text(&first, "refresh_token")), None);
        assert_eq!(grants.scope_of(&text(&second, "access_token")).as_deref(), Some("read"));
        grants.revoke(&text(&second, "refresh_token"));
        assert_eq!(grants.scope_of(&text(&second, "access_token")), None);
    }
}
