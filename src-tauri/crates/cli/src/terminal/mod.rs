//! Prompts on stderr.
//!
//! A server can withdraw a question at any moment, so each prompt is a future that clears up when it is dropped.
//! Prompt libraries block until a key is pressed, which is why these are built on crossterm's event stream.

mod control;
mod editor;
mod form;
mod moment;
mod nested;
mod offers;
mod picker;
mod remember;
mod review;
mod screen;
mod secret;
mod summary;

use std::io::IsTerminal;

use midcall_form::LinkModel;
use midcall_host::api::{Answer, Protocol};

pub(crate) use self::form::{Form, Walk};
use self::screen::{Line, Screen};
pub(crate) use self::secret::secret;
use crate::exit::Result;

pub(crate) fn is_attended() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

pub(crate) async fn open_or_cancel(heading: &str, label: &'static str) -> Result<Answer> {
    let actions = [(label, Answer::Open), ("Cancel", Answer::Cancel)];
    Ok(picker::menu(&mut Screen::open()?, &[Line::quiet(heading)], &actions).await?.unwrap_or(Answer::Cancel))
}

/// Asks whether to add the server that was just shown. A stray Enter does not approve.
pub(crate) async fn approve(server: &str, is_command: bool) -> Result<bool> {
    let mut heading = vec![Line::strong(format!("Add {server}?"))];
    if is_command {
        heading.insert(0, Line::warning("This command runs on your computer with your permissions."));
    }
    let actions = [("Skip", false), ("Approve and add", true)];
    Ok(picker::menu(&mut Screen::open()?, &heading, &actions).await?.unwrap_or(false))
}

/// A stray Enter does not send.
pub(crate) async fn send_again() -> Result<bool> {
    let heading = [Line::warning("If the first answer arrived, sending it again could run the tool twice.")];
    let actions = [("Go back", false), ("Send again", true)];
    Ok(picker::menu(&mut Screen::open()?, &heading, &actions).await?.unwrap_or(false))
}

/// Asks whether to open the link that was just shown.
pub(crate) async fn consent() -> Result<Answer> {
    let heading = [Line::quiet("It opens in your browser. Midcall does not see what you type there.")];
    let actions = [("Open in browser", Answer::Open), ("Decline", Answer::Decline), ("Cancel", Answer::Cancel)];
    Ok(picker::menu(&mut Screen::open()?, &heading, &actions).await?.unwrap_or(Answer::Cancel))
}

/// `None` is Esc.
pub(crate) async fn message() -> Result<Option<String>> {
    let screen = &mut Screen::open()?;
    let text = editor::edit(screen, &[Line::strong("You")], "", editor::Style::Message).await?;
    let lines = text.iter().flat_map(|text| text.lines()).map(|line| Line::strong(format!("> {line}")));
    screen.say(&lines.collect::<Vec<_>>())?;
    Ok(text)
}

pub(crate) async fn switch_protocol(to: Protocol) -> Result<Answer> {
    let heading = [Line::quiet(format!(
        "Switching to {} reconnects the server, and is saved in its settings.",
        serde_json::json!(to)
    ))];
    let actions = [("Decline", Answer::Decline), ("Switch and run again", Answer::Continue)];
    Ok(picker::menu(&mut Screen::open()?, &heading, &actions).await?.unwrap_or(Answer::Decline))
}

pub(crate) async fn without_panel() -> Result<Answer> {
    let heading = [Line::quiet("The server sent no form to use instead. The app can show the panel.")];
    let actions = [("Decline", Answer::Decline), ("Cancel", Answer::Cancel)];
    Ok(picker::menu(&mut Screen::open()?, &heading, &actions).await?.unwrap_or(Answer::Cancel))
}

pub(crate) async fn wait_for_page(link: &LinkModel) -> Result<Answer> {
    let heading = [Line::strong(format!("Waiting for you to finish on {}", link.domain))];
    let actions = [("Continue", Answer::Continue), ("Open again", Answer::Open), ("Cancel", Answer::Cancel)];
    Ok(picker::menu(&mut Screen::open()?, &heading, &actions).await?.unwrap_or(Answer::Cancel))
}
