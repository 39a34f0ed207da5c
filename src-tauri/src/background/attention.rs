//! Follows the question queue, keeps the tray's count, and makes sure that a question which arrives unseen is noticed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;
use std::time::Duration;

use midcall_form::visible;
use midcall_host::Subscription;
use midcall_host::api::{Event, QuestionBody, QuestionId, QuestionView};
use tauri::{AppHandle, Manager, UserAttentionType};
use tokio::time::{Instant, sleep_until};

use super::desktop::Notifier;
use super::{Background, may_stay_hidden, tray, waiting_phrase};
use crate::main_window::{self, Showing};
use crate::{idle_clock, prompt};

/// How often the window and the tray are looked at while a question waits. It also gathers the start of a burst.
const LOOK_EVERY: Duration = Duration::from_millis(400);
/// Drawing the tray takes the main thread, which the question needs first. It also gathers a burst into one drawing.
const DRAW_AFTER: Duration = Duration::from_millis(200);
/// The least time between two notifications about a queue that nobody has looked at.
const QUIET: Duration = Duration::from_secs(15);
const LONGEST_NAME: usize = 60;

/// Who asks. It holds nothing of a message or a field, since a notification can show on a locked screen.
struct Waiting {
    server: String,
    tool: Option<String>,
    is_review: bool,
    /// The prompt shows it, so the main window can stay where it is.
    is_from_ai_app: bool,
    /// The person has had the window in front of them, or was told.
    noticed: bool,
}

struct Watch {
    app: AppHandle,
    waiting: BTreeMap<QuestionId, Waiting>,
    /// The questions from AI apps that the prompt has not been considered for.
    arrived: Vec<QuestionId>,
    notifier: Notifier,
    notified_at: Option<Instant>,
    count: usize,
    /// When the tray gets the count, if it lags behind.
    next_draw: Option<Instant>,
}

pub(super) async fn follow(app: AppHandle, mut events: Subscription) {
    let notifier = Notifier::new(&app);
    let mut watch = Watch {
        notifier,
        app,
        waiting: BTreeMap::new(),
        arrived: Vec::new(),
        notified_at: None,
        count: 0,
        next_draw: None,
    };
    let (mut batch, mut next_look) = (Vec::new(), None);
    loop {
        tokio::select! {
            received = events.recv_many(&mut batch, usize::MAX) => {
                if received == 0 {
                    return;
                }
                batch.drain(..).for_each(|event| watch.apply(event));
                watch.update_prompt();
                watch.publish_count().await;
            }
            () = sleep_until(next_look.unwrap_or_else(Instant::now)), if next_look.is_some() => {
                watch.look().await;
                next_look = None;
            }
            () = sleep_until(watch.next_draw.unwrap_or_else(Instant::now)), if watch.next_draw.is_some() => {
                let _ = tray::show_count(&watch.app, watch.count);
                watch.next_draw = None;
            }
        }
        next_look = if watch.count > 0 { next_look.or(Some(Instant::now() + LOOK_EVERY)) } else { None };
    }
}

impl Watch {
    fn apply(&mut self, event: Event) {
        match event {
            Event::Snapshot { questions, keyring, .. } => {
                self.apply(Event::Keyring { keyring });
                let open: BTreeSet<QuestionId> = questions.iter().map(|question| question.id).collect();
                self.waiting.retain(|id, _| open.contains(id));
                questions.into_iter().for_each(|question| self.add(question));
            }
            Event::Question { question } => self.add(question),
            Event::QuestionEnded { ended } => drop(self.waiting.remove(&ended.id)),
            Event::Keyring { keyring } => {
                let holds_secrets = keyring.is_some_and(|trouble| !trouble.in_memory.is_empty());
                self.app.state::<Background>().holds_secrets.store(holds_secrets, Ordering::SeqCst);
            }
            _ => {}
        }
    }

    fn add(&mut self, QuestionView { id, server, tool, body, client, candidates, .. }: QuestionView) {
        let is_review = matches!(body, QuestionBody::Review { .. });
        let new = Waiting { server, tool, is_review, is_from_ai_app: false, noticed: false };
        let question = self.waiting.entry(id).or_insert(new);
        // Who asks can become known later.
        if !question.is_from_ai_app && (client.is_some() || candidates.iter().any(|call| call.client.is_some())) {
            question.is_from_ai_app = true;
            self.arrived.push(id);
        }
    }

    fn update_prompt(&mut self) {
        prompt::follow_queue(&self.app, self.waiting.keys().copied().collect());
        let mut arrived = std::mem::take(&mut self.arrived);
        arrived.retain(|id| self.waiting.contains_key(id));
        if !arrived.is_empty() && !is_in_front(&self.app) {
            prompt::invite(&self.app, arrived);
        }
    }

    async fn publish_count(&mut self) {
        if std::mem::replace(&mut self.count, self.waiting.len()) == self.count {
            return;
        }
        self.app.state::<Background>().waiting.store(self.count, Ordering::SeqCst);
        self.next_draw.get_or_insert_with(|| Instant::now() + DRAW_AFTER);
        if self.count == 0 {
            idle_clock::restart(&self.app);
            self.stand_down().await;
        }
    }

    async fn look(&mut self) {
        let window = main_window::get(&self.app);
        let open = window.as_ref().filter(|window| window.is_visible().unwrap_or(false));
        let (is_open, on_screen) = (open.is_some(), open.is_some_and(|window| !window.is_minimized().unwrap_or(true)));
        if is_in_front(&self.app) || prompt::has_focus(&self.app) {
            self.mark_noticed();
            return self.stand_down().await;
        }
        let is_due = self.notified_at.is_none_or(|at| at.elapsed() >= QUIET);
        let has_news = is_due && self.waiting.values().any(|question| !question.noticed);
        let untold = has_news && !self.notify().await;
        if self.waiting.values().all(|question| question.is_from_ai_app) {
            return;
        }
        // A tray can also go away under a question that was announced long ago.
        let must_appear = !on_screen && (untold || !is_open && !may_stay_hidden(&self.app).await);
        if must_appear {
            main_window::show(&self.app, Showing::WithoutFocus);
        }
        // GTK loses a request for a hidden window, and then ignores the same one again.
        if let Some(window) = window.filter(|_| must_appear || has_news && is_open) {
            let _ = window.request_user_attention(None);
            let _ = window.request_user_attention(Some(UserAttentionType::Informational));
        }
    }

    /// Whether the desktop took the notification.
    async fn notify(&mut self) -> bool {
        let (title, body) = wording(&self.waiting.values().collect::<Vec<_>>());
        self.mark_noticed();
        self.notified_at = Some(Instant::now());
        let is_shown = self.notifier.show(&title, &body).await;
        if !is_shown {
            log::warn!("The desktop did not take a notification about a question.");
        }
        is_shown
    }

    fn mark_noticed(&mut self) {
        self.waiting.values_mut().for_each(|question| question.noticed = true);
    }

    async fn stand_down(&mut self) {
        if self.notified_at.take().is_some() {
            let _ = main_window::get(&self.app).map(|window| window.request_user_attention(None));
            self.notifier.withdraw().await;
        }
    }
}

fn is_in_front(app: &AppHandle) -> bool {
    main_window::get(app).is_some_and(|window| {
        window.is_visible().unwrap_or(false)
            && !window.is_minimized().unwrap_or(true)
            && window.is_focused().unwrap_or(false)
    })
}

/// A notification's title and body. It names the newest question.
fn wording(waiting: &[&Waiting]) -> (String, String) {
    let Some(newest) = waiting.last() else { return (waiting_phrase(0), String::new()) };
    let short = |name: &str| visible(&name.chars().take(LONGEST_NAME).collect::<String>()).into_owned();
    let (server, tool) = (short(&newest.server), newest.tool.as_deref().map(short));
    let (title, body) = match (newest.is_review, tool) {
        (true, Some(tool)) => (format!("Review a call to {server}"), format!("{tool} runs once you agree.")),
        (_, Some(tool)) => (format!("{server} has a question"), format!("{tool} waits for your answer.")),
        (_, None) => (format!("{server} has a question"), "Open Midcall to answer.".to_owned()),
    };
    if waiting.len() == 1 { (title, body) } else { (title, format!("{body}\n{}.", waiting_phrase(waiting.len()))) }
}
