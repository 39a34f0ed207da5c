//! What a sign-in asks for. Providers differ most in how a refresh token is asked for.

use super::provider::Provider;
use super::store::Record;
use crate::config::OAuth;

const OFFLINE_SCOPE: &str = "offline_access";
/// These providers take a parameter in place of that scope.
const OFFLINE_PARAMS: [(&str, &str); 2] =
    [("accounts.google.com", "access_type"), ("www.dropbox.com", "token_access_type")];

#[derive(Clone)]
pub(super) struct Wish {
    pub(super) scopes: Vec<String>,
    pub(super) params: Vec<(String, String)>,
    /// The entry names the offline scope, so that is not Midcall's to drop.
    must_be_offline: bool,
}

impl Wish {
    /// `more` are the scopes of earlier sign-ins, and those that a tool has wanted since.
    pub(super) fn new(provider: &Provider, settings: &OAuth, earlier: &[String], more: &[String]) -> Self {
        let mut named = if settings.scopes.is_empty() { provider.scopes.clone() } else { settings.scopes.clone() };
        // Alone, it would take the place of the scopes that the provider grants by default.
        if settings.scopes.is_empty() && !named.is_empty() && provider.lists("scopes_supported", OFFLINE_SCOPE) {
            named.push(OFFLINE_SCOPE.to_owned());
        }
        let mut scopes = Vec::new();
        for scope in earlier.iter().chain(&named).chain(more) {
            if !scopes.contains(scope) {
                scopes.push(scope.clone());
            }
        }
        let must_be_offline = settings.scopes.iter().any(|scope| scope == OFFLINE_SCOPE);
        Self { scopes, params: params_for(&provider.site, &settings.params), must_be_offline }
    }

    fn has_offline_scope(&self) -> bool {
        self.scopes.iter().any(|scope| scope == OFFLINE_SCOPE)
    }

    /// False if there is none that Midcall may drop.
    pub(super) fn drop_offline_scope(&mut self) -> bool {
        let may_drop = self.has_offline_scope() && !self.must_be_offline;
        self.scopes.retain(|scope| !may_drop || scope != OFFLINE_SCOPE);
        may_drop
    }

    /// Whether the provider has held back a refresh token that it gives only after its consent page. OpenID Connect
    /// then takes the scope out, and Google does so from the second sign-in on. Where an administrator has consented
    /// for everyone, that page would block the sign-in, so it is never asked for at first.
    pub(super) fn needs_consent_page(&self, record: &Record) -> bool {
        let Some(tokens) = record.tokens.as_ref().filter(|tokens| tokens.refresh.is_none()) else { return false };
        let was_taken_out = self.has_offline_scope() && tokens.scopes.iter().all(|scope| scope != OFFLINE_SCOPE);
        let was_ignored = self.params.iter().any(|(name, value)| name == "access_type" && value == "offline");
        (was_taken_out || was_ignored) && self.params.iter().all(|(name, _)| name != "prompt")
    }

    pub(super) fn ask_for_consent_page(&mut self) {
        self.params.push(("prompt".to_owned(), "consent".to_owned()));
    }
}

fn params_for(site: &str, own: &[(String, String)]) -> Vec<(String, String)> {
    let needed = OFFLINE_PARAMS.iter().filter(|(host, name)| *host == site && own.iter().all(|(own, _)| own != name));
    own.iter().cloned().chain(needed.map(|(_, name)| ((*name).to_owned(), "offline".to_owned()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn google_is_asked_for_offline_access_unless_the_entry_says_otherwise() {
        let param = |value: &str| vec![("access_type".to_owned(), value.to_owned())];
        assert_eq!(params_for("accounts.google.com", &[]), param("offline"));
        assert_eq!(params_for("accounts.google.com", &param("online")), param("online"));
        assert_eq!(params_for("login.microsoftonline.com", &[]), []);
    }
}
