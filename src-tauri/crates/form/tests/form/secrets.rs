//! What counts as a secret, and that none is kept or repeated.

use midcall_credentials::is_secret_name;
use midcall_form::{Draft, visible};
use serde_json::json;

use crate::support::{describe, form, optional, rows, sent, text};

#[test]
fn secrets_are_known_by_their_words() {
    let secret = "apiKey APIKey x-api-key apikey GITHUB_TOKEN GITHUB_TOKEN_2 password newPassword2 PGPASSWORD DB_PASS \
        Authorization client_secret AWS_SECRET_ACCESS_KEY STRIPE_KEY privateKey pin otp Cookie 2fa_code GITHUB_PAT";
    let plain = "max_tokens tokenizer keyword sort_key SORT_KEY author key page_token nextPageToken token_count PWD PATH \
        secretary passenger password_file authorization_url public_key pinned zip_code AWS_ACCESS_KEY_ID";
    secret.split_whitespace().for_each(|name| assert!(is_secret_name(name), "{name}"));
    plain.split_whitespace().for_each(|name| assert!(!is_secret_name(name), "{name}"));
}

#[test]
fn secrets_are_known_in_other_languages() {
    let secret = "DB_PASSWORT KENNWORT Datenbankpasswort API_SCHLUESSEL apiSchlüssel contraseña CLAVE_API mot_de_passe \
        SENHA_DB wachtwoord ПАРОЛЬ 数据库密码 パスワード STRIPE_SK ADMIN_PW";
    let plain = "PALABRA_CLAVE MOT_CLE schluessel clave passe Stichwort PASSWORT_FILE sk name_sk API";
    secret.split_whitespace().for_each(|name| assert!(is_secret_name(name), "{name}"));
    plain.split_whitespace().for_each(|name| assert!(!is_secret_name(name), "{name}"));
}

#[test]
fn a_remembered_draft_has_no_secrets() {
    let form = form(json!({ "properties": {
        "user": { "type": "string" },
        "api_key": { "type": "string" },
        "pin": { "type": "integer" },
        "secrets": { "type": "array", "items": { "type": "string" } },
        "headers": { "type": "object" },
        "place": { "type": "object" },
        "save_password": { "type": "boolean" },
    } }));
    let controls: Vec<_> = form.model().fields.iter().map(|field| describe(&field.control)).collect();
    assert_eq!(controls, ["text", "secret", "secret", "list of secret", "{*: any}", "{*: any}", "boolean"]);
    let inputs = [
        text("me"),
        text("k"),
        text("12"),
        rows(&[text("k")]),
        text(r#"{"Authorization" : "Bea"#),
        text(r#"{"x": 1}"#),
    ];
    let draft = Draft(inputs.into_iter().enumerate().chain([(99, text("stray"))]).collect());
    assert_eq!(form.without_secrets(&draft).0.into_keys().collect::<Vec<_>>(), [0, 5]);
}

#[test]
fn a_masked_number_is_still_sent_as_a_number() {
    assert_eq!(sent(&optional(json!({ "type": "integer", "title": "PIN" })), text("1234")), Ok(Some(json!(1234))));
}

#[test]
fn no_error_or_note_repeats_a_secret() {
    let form = optional(json!({ "type": "string", "format": "password", "pattern": "^h\\w+$", "default": "hunter2" }));
    let checks = [form.check_input(0, &text("")), form.check_input(0, &text("my hunter3"))];
    assert!(checks[0].note.is_some() && checks[1].error.is_some());
    assert!(!format!("{checks:?} {form:?}").contains("hunter3") && !format!("{checks:?}").contains("hunter2"));
}

#[test]
fn hidden_characters_become_visible() {
    assert_eq!(visible("a\u{202e}b\u{1b}[2J\n"), r"a\u{202e}b\u{1b}[2J\n");
    assert_eq!(visible("שלום 👩‍💻"), "שלום 👩‍💻");
}
