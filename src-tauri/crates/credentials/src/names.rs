//! Guesses from a name whether its value is a secret, so that it is masked and never stored.

#[rustfmt::skip]
const SECRET_WORDS: &[&str] = &[
    "authorization", "bearer", "cookie", "credential", "credentials", "cvc", "cvv", "jwt", "mnemonic", "otp",
    "passcode", "passphrase", "passwd", "passwords", "secrets", "ssn", "totp",
];
/// These also end names that are written without separators, such as `PGPASSWORD`.
#[rustfmt::skip]
const SECRET_ENDINGS: &[&str] = &[
    "accesskey", "accesstoken", "apikey", "apitoken", "authtoken", "bottoken", "passwd", "password", "privatekey",
    "refreshtoken", "secret", "secretkey", "sessiontoken",
];
/// "Password", "secret" and "token" in other languages, many of which join words.
#[rustfmt::skip]
const FOREIGN_ENDINGS: &[&str] = &[
    "passwort", "passwoerter", "passwörter", "kennwort", "geheim", "geheimnis", "geheimzahl", "zugangsdaten",
    "zugangscode", "zugangstoken", "zugriffstoken", "apischluessel", "apischlüssel", "zugangsschluessel",
    "zugangsschlüssel", "zugriffsschluessel", "zugriffsschlüssel", "lizenzschluessel", "lizenzschlüssel", "contrasena",
    "contraseña", "contrasenya", "secreto", "secreta", "credenciales", "motdepasse", "jeton", "secrète", "senha",
    "segredo", "credenciais", "segreto", "segreta", "credenziali", "wachtwoord", "toegangscode", "losenord", "lösenord",
    "passord", "adgangskode", "kodeord", "salasana", "haslo", "hasło", "heslo", "jelszo", "jelszó", "lozinka", "parolă",
    "sifre", "şifre", "sifresi", "şifresi", "şifreniz", "katasandi", "matkhau", "пароль", "пароля", "парола", "токен",
    "секрет", "συνθηματικό", "סיסמה", "סיסמא", "گذرواژه", "पासवर्ड", "令牌", "トークン", "シークレット", "apiキー", "토큰",
    "암호", "api키", "einmalcode", "bestätigungscode", "bestaetigungscode", "sicherheitscode",
    "verifizierungscode", "verificatiecode",
];
/// In these languages a password's word may stand anywhere in a run of letters.
#[rustfmt::skip]
const UNSPACED: &[&str] = &[
    "密码", "密碼", "口令", "密钥", "秘钥", "私钥", "密鑰", "金鑰", "验证码", "パスワード", "暗証番号", "秘密鍵", "비밀번호",
    "비밀키", "รหัสผ่าน", "驗證碼", "認証コード", "確認コード", "ワンタイム", "セキュリティコード", "인증번호", "인증코드",
];
/// Passwords that take two words.
#[rustfmt::skip]
const FOREIGN_PAIRS: &[(&str, &str)] = &[
    ("de", "passe"), ("palavra", "passe"), ("d", "ordine"), ("kata", "sandi"), ("mật", "khẩu"), ("mat", "khau"),
    ("κωδικός", "πρόσβασης"), ("كلمة", "المرور"), ("كلمة", "السر"), ("رمز", "عبور"), ("clave", "acceso"),
    ("chave", "acesso"), ("code", "acces"), ("code", "accès"), ("код", "подтверждения"),
];
#[rustfmt::skip]
const FOREIGN_KEYS: &[&str] = &[
    "schluessel", "schlüssel", "clave", "cle", "clé", "clef", "chave", "chiave", "sleutel", "nyckel", "klucz", "anahtar",
    "anahtari", "anahtarı", "ключ",
];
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
    "address", "algorithm", "amount", "arn", "audience", "backend", "budget", "count", "dir", "domain", "email",
    "enabled", "endpoint", "error", "exception", "expiration", "expiry", "file", "flow", "format", "hint", "host", "id",
    "ids", "index", "issuer", "kind", "label", "length", "lifetime", "limit", "location", "method", "mode", "name",
    "names", "path", "policy", "port", "prefix", "provider", "region", "required", "scope", "scopes", "size", "source",
    "storage", "store", "strategy", "symbol", "threshold", "timeout", "ttl", "type", "uri", "url", "usage", "version",
];
/// Other words that end so are passwords in a variable's name, as `PGPASS` is.
const NO_PASSWORDS: &[&str] = &["bypass", "compass", "multipass", "oldpwd", "overpass", "renderpass", "askpass"];
/// A browser's sign-in goes by these, and so does the name of a desktop.
const SESSIONS: &[&str] = &["sessdata", "session", "sessionid", "sid"];

/// A flag that starts so takes no value.
const SWITCHES: &[&str] = &["allow", "ask", "disable", "enable", "no", "prompt", "require", "skip", "use", "without"];
/// A random value under a name that ends so says which thing is meant.
#[rustfmt::skip]
const IDENTIFIERS: &[&str] = &[
    "account", "checksum", "client", "commit", "commits", "database", "digest", "env", "folder", "guid", "hash",
    "instance", "org", "organization", "page", "project", "ref", "rev", "sha", "signature", "subscription", "tag",
    "team", "tenant", "uuid", "workspace",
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
            "pin" | "pat" | "auth" | "mdp" | "parola" => word == last,
            "tan" => word == last && (is_variable || matches!(before, "sms" | "photo" | "push" | "chip")),
            "sk" => word == last && is_variable && !before.is_empty(),
            "pw" => is_variable,
            word if is_variable && (word.ends_with("pass") || word.ends_with("pwd")) => {
                name != "PWD" && !NO_PASSWORDS.contains(&word) && (word == last || !before.is_empty())
            }
            "pass" | "pwd" => word == last && (before.is_empty() || before == "db"),
            word => is_secret_after(before, word),
        }
    })
}

/// In a server's entry, `--stripe-key` and `stripeKey` mean what `STRIPE_KEY` does. In a form they may be any key.
pub(crate) fn is_secret_in_entry(name: &str) -> bool {
    is_secret_name(name) || is_secret_name(&words(name).join("_").to_uppercase())
}

pub(crate) fn is_switch(flag: &str) -> bool {
    words(flag).first().is_some_and(|first| SWITCHES.contains(&first.as_str()))
}

/// Under such a name, a plain word says how to sign in, as in `--auth browser`.
pub(crate) fn takes_modes(name: &str) -> bool {
    words(name).last().is_some_and(|last| ["auth", "credential", "credentials"].contains(&last.as_str()))
}

pub(crate) fn names_session(name: &str) -> bool {
    let words = words(name);
    words.iter().rfind(|word| *word != "id").is_some_and(|last| SESSIONS.contains(&last.as_str()))
}

/// Whether the name says that its value is no secret, however random it looks.
pub(crate) fn describes(name: &str) -> bool {
    words(name).last().is_some_and(|last| [DESCRIPTIONS, IDENTIFIERS].iter().any(|list| list.contains(&last.as_str())))
}

fn in_english(word: &str) -> &str {
    if FOREIGN_KEYS.contains(&word) { "key" } else { word }
}

fn is_secret_after(before: &str, word: &str) -> bool {
    match in_english(word) {
        "api" => FOREIGN_KEYS.contains(&before),
        "token" => !PLAIN_TOKENS.contains(&before),
        "tokens" => matches!(before, "access" | "api" | "auth" | "refresh"),
        "key" | "keys" => SECRET_KEYS.contains(&before),
        "code" => SECRET_CODES.contains(&before),
        "phrase" => matches!(before, "pass" | "recovery" | "seed"),
        "number" => before == "card",
        "hash" => before == "api",
        word => {
            SECRET_WORDS.contains(&word)
                || SECRET_ENDINGS.iter().chain(FOREIGN_ENDINGS).any(|end| word.ends_with(end))
                || !word.is_ascii() && UNSPACED.iter().any(|part| word.contains(part))
                || FOREIGN_PAIRS.contains(&(before, word))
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
    // Hindi and Thai have marks inside words that count as no letters.
    let is_letter = |c: char| c.is_alphabetic() || matches!(c, '\u{94d}' | '\u{e47}'..='\u{e4e}');
    for run in name.split(|character| !is_letter(character)) {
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
