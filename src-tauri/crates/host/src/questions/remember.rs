//! Where the queue meets memory. Memory serves a person, so it stays out of what a script answers.

use std::sync::Arc;

use midcall_form::Draft;

use super::life::Given;
use super::{Asker, Kind, Question, Questions, Response, gone};
use crate::Result;
use crate::api::{AnsweredBy, Attempt, Keep, QuestionId, Recall, ValueToKeep};
use crate::memory::{Subject, cannot_stand};
use crate::runs::Repeats;

impl Questions {
    pub(super) fn recall(&self, asker: &Asker, question: &Question) -> Option<Arc<Recall>> {
        self.memory.recall(&self.subject(asker, question)?).map(Arc::new)
    }

    /// Only a form's first showing counts, so one that was on screen or put off never changes by itself.
    pub(crate) fn recall_to_show(&self, id: QuestionId) -> Result<()> {
        self.revise(
            id,
            |subject, before| {
                if before.shown { before.clone() } else { self.memory.recall_to_show(subject, before) }
            },
        )
    }

    /// Takes what the person has just had forgotten out of the forms that wait.
    pub(crate) fn drop_forgotten(&self) {
        let ids = self.queue.lock().ids(|open| open.is_shown());
        for id in ids {
            // One that ended meanwhile holds nothing.
            let _ = self.revise(id, |subject, before| self.memory.without_forgotten(subject, before));
        }
    }

    pub(crate) fn values_to_keep(&self, id: QuestionId, draft: &Draft) -> Result<Vec<ValueToKeep>> {
        let (asker, question) = self.asked(id)?;
        Ok(self.subject(&asker, &question).map(|it| self.memory.values_to_keep(&it, draft)).unwrap_or_default())
    }

    fn revise(&self, id: QuestionId, revise: impl FnOnce(&Subject<'_>, &Recall) -> Recall) -> Result<()> {
        let (asker, question) = self.asked(id)?;
        let before = self.queue.lock().get_mut(id).and_then(|open| open.view.memory.clone());
        if let (Some(subject), Some(before)) = (self.subject(&asker, &question), before) {
            let revised = Arc::new(revise(&subject, &before));
            self.queue.lock().set_memory(id, Some(revised));
        }
        Ok(())
    }

    pub(super) fn standing_answer(&self, asker: &Asker, question: &Question) -> Option<Response> {
        // An answer could run a tool that the person has just stopped.
        if !asker.runs.iter().all(|run| run.is_running()) {
            return None;
        }
        let call = asker.runs.first().filter(|call| call.takes_standing_answers())?;
        self.memory.standing_answer(&self.subject(asker, question)?).inspect(|_| call.count_standing_answer())
    }

    /// Turns down, while the person can still change it, a wish that could not be met later.
    pub(super) fn check_keep(&self, asker: &Asker, question: &Question, response: &Response, keep: Keep) -> Result<()> {
        let Some(lasting) = keep.standing else { return Ok(()) };
        let subject = self.subject(asker, question).ok_or_else(cannot_stand)?;
        self.memory.check_standing(&subject, response, lasting).map(drop)
    }

    /// Comes once the server has the answer.
    pub(super) fn learn(&self, asker: &Asker, question: &Question, given: &Given) {
        let Given { response, keep, by } = given;
        let Some(subject) = self.subject(asker, question) else { return };
        if *by == AnsweredBy::Standing {
            return;
        }
        if let Response::Accept { content, .. } = response {
            self.memory.learn(&subject, content, *keep);
            asker.run().into_iter().for_each(|run| run.overrule_arguments(content));
        }
        if let Some(Ok(standing)) = keep.standing.map(|lasting| self.memory.check_standing(&subject, response, lasting))
        {
            self.memory.make_standing(standing);
            self.answer_waiting(&asker.server);
        }
    }

    /// Gives a new standing answer to the identical forms that wait, unless the person has typed in them.
    fn answer_waiting(&self, server: &str) {
        let untouched = self.queue.lock().untouched_forms(server);
        for id in untouched {
            if let Ok((asker, question)) = self.asked(id)
                && let Some(response) = self.standing_answer(&asker, &question)
            {
                let given = Given { response, keep: Keep::default(), by: AnsweredBy::Standing };
                // One that ended meanwhile needs no answer.
                let _ = self.settle(id, Attempt::default(), given);
            }
        }
    }

    pub(super) fn asked(&self, id: QuestionId) -> Result<(Asker, Arc<Question>)> {
        self.queue.lock().get_mut(id).map(|waiting| (waiting.asker.clone(), waiting.question.clone())).ok_or_else(gone)
    }

    pub(super) fn subject<'a>(&self, asker: &'a Asker, question: &'a Question) -> Option<Subject<'a>> {
        let Kind::Form(form) = &question.kind else { return None };
        // Memory belongs to a server, and one that has an agent's name is another.
        if self.queue.lock().answerer != AnsweredBy::Person || asker.runs.iter().any(|run| run.is_an_agents()) {
            return None;
        }
        // The runs that may be asking share one process of the server.
        let any_run = asker.runs.first();
        Some(Subject {
            server: &asker.server,
            wrapped_identity: any_run.and_then(|run| run.identity.as_deref()),
            folder: any_run.and_then(|run| run.folder.as_deref()),
            tool: asker.shared(|run| run.name.as_str()),
            message: &question.message,
            form,
            natures: &question.natures,
            schema: &question.schema,
            arguments: asker.run().map(|run| run.known_arguments()),
            telling_arguments: asker.shared(|run| run.telling_arguments()).flatten(),
            for_client: asker.runs.iter().any(|run| run.caller.is_some()),
            repeats: Repeats::among(&asker.runs),
        })
    }
}
