//! Guesses from a name whether its value is a secret, so that it is masked and never stored.

#[rustfmt::skip]
const SECRET_WORDS: &[&str] = &[
    "authorization", "bearer", "cookie", "credential", "credentials", "cvc", "cvv", "jwt", "mnemonic", "otp",
    "passcode", "passphrase", "passwd", "passwords", "secrets", "ssn", "totp",
];
/// These also end names that are written without separators, such as `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] =
    &["password", "secret", "apikey", "accesskey", "privatekey", "secretkey", "accesstoken", "apitoken", "authtoken"];
/// "Password" and "secret" in other languages, many of which join words.
#[rustfmt::skip]
const FOREIGN_ENDINGS: &[&str] = &[
    "passwort", "passwoerter", "passwörter", "kennwort", "geheimnis", "geheimzahl", "zugangsdaten", "zugangscode",
    "zugangsschluessel", "zugangsschlüssel", "contrasena", "contraseña", "secreto", "secreta", "motdepasse", "senha",
    "segredo", "segreto", "wachtwoord", "losenord", "lösenord", "passord", "adgangskode", "salasana", "haslo", "hasło",
    "heslo", "jelszo", "jelszó", "sifre", "şifre", "пароль", "токен", "密码", "密碼", "密钥", "パスワード", "暗証番号",
    "비밀번호",
];
const FOREIGN_KEYS: &[&str] =
    &["schluessel", "schlüssel", "clave", "cle", "clé", "chave", "chiave", "sleutel", "nyckel", "klucz", "ключ"];
#[rustfmt::skip]
const SECRET_KEYS: &[&str] = &[
    "access", "account", "admin", "api", "app", "auth", "client", "consumer", "deploy", "encryption", "licence",
    "license", "master", "private", "recovery", "role", "service", "session", "signing", "ssh", "subscription",
];
#[rustfmt::skip]
const PLAIN_KEYS: &[&str] = &[
    "cache", "foreign", "idempotency", "issue", "object", "partition", "primary", "project", "public", "publishable",
    "sort", "space", "mot", "mots", "palabra", "palavra", "parola",
];
const PLAIN_TOKENS: &[&str] =
    &["continuation", "cursor", "max", "min", "next", "page", "pagination", "per", "progress", "stop", "sync"];
const SECRET_CODES: &[&str] = &["access", "auth", "backup", "fa", "mfa", "pin", "recovery", "security", "verification"];
/// A name that ends so describes a secret and does not hold it.
#[rustfmt::skip]
const DESCRIPTIONS: &[&str] = &[
    "address", "amount", "arn", "budget", "count", "dir", "email", "enabled", "endpoint", "expiry", "file", "format",
    "hint", "id", "ids", "index", "kind", "label", "length", "limit", "method", "mode", "name", "names", "path",
    "policy", "required", "scope", "scopes", "size", "symbol", "timeout", "ttl", "type", "uri", "url", "usage",
];

/// Whether a property, header or variable with this name probably holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    let Some(last) = words.last().filter(|last| !DESCRIPTIONS.contains(&last.as_str())) else { return false };
    // Variables such as STRIPE_KEY name the service and nothing else.
    let is_variable = !name.contains(char::is_lowercase);
    let mut previous = "";
    words.iter().any(|word| {
        let before = std::mem::replace(&mut previous, word);
        match in_english(word) {
            "key" | "keys" if is_variable => !before.is_empty() && !PLAIN_KEYS.contains(&before),
            "pin" | "pat" | "auth" => word == last,
            "sk" | "pw" => word == last && is_variable && !before.is_empty(),
            "pass" | "pwd" => word == last && (is_variable || before.is_empty() || before == "db") && name != "PWD",
            word => is_secret_after(before, word),
        }
    })
}

fn in_english(word: &str) -> &str {
    if FOREIGN_KEYS.contains(&word) { "key" } else { word }
}

fn is_secret_after(before: &str, word: &str) -> bool {
    match in_english(word) {
        "api" => FOREIGN_KEYS.contains(&before),
        "passe" => matches!(before, "de" | "palavra"),
        "token" => !PLAIN_TOKENS.contains(&before),
        "tokens" => matches!(before, "access" | "api" | "auth" | "refresh"),
        "key" | "keys" => SECRET_KEYS.contains(&before),
        "code" => SECRET_CODES.contains(&before),
        "phrase" => matches!(before, "pass" | "recovery" | "seed"),
        "number" => before == "card",
        word => {
            SECRET_WORDS.contains(&word) || SECRET_ENDINGS.iter().chain(FOREIGN_ENDINGS).any(|end| word.ends_with(end))
        }
    }
}

/// Whether a sentence, split into [`words`], speaks of a secret anywhere.
pub fn mentions_secret(words: &[String]) -> bool {
    words.iter().enumerate().any(|(at, word)| {
        let before = words[..at].last().map_or("", String::as_str);
        let is_yours = || words[at.saturating_sub(3)..at].iter().any(|word| word == "your");
        let is_sent = || words[at..].iter().take(4).any(|word| word == "sent");
        is_secret_after(before, word)
            || match word.as_str() {
                "pin" | "pat" => true,
                "key" => is_yours() && !PLAIN_KEYS.contains(&before),
                "code" => matches!(before, "time" | "digit" | "sms" | "login" | "authenticator") || is_sent(),
                _ => false,
            }
    })
}

/// Whether JSON text, finished or not, has a key that looks like a secret's.
pub fn has_secret_key(json: &str) -> bool {
    json.split(':')
        .rev()
        .skip(1)
        .filter_map(|before| before.trim_end().strip_suffix('"'))
        .any(|before| before.rsplit('"').next().is_some_and(is_secret_name))
}

/// Splits at anything but a letter and at changes of case, keeping acronyms whole: `myAPIKey2` is my, api, key.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|character: char| !character.is_alphabetic()) {
        let mut letters = run.chars().peekable();
        let mut word = String::new();
        let mut after_lower = false;
        while let Some(letter) = letters.next() {
            let before_lower = letters.peek().is_some_and(|next| next.is_lowercase());
            if letter.is_uppercase() && (after_lower || before_lower) && !word.is_empty() {
                words.push(std::mem::take(&mut word));
            }
            after_lower = letter.is_lowercase();
            word.extend(letter.to_lowercase());
        }
        words.extend((!word.is_empty()).then_some(word));
    }
    words
}
