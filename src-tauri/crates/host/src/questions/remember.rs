//! Where the queue meets memory. Memory serves a person, so it stays out of what a script answers.

use std::sync::Arc;

use super::life::Given;
use super::{Asker, Kind, Question, Questions, Response, gone};
use crate::Result;
use crate::api::{AnsweredBy, Attempt, Keep, QuestionId, Recall};
use crate::memory::{Subject, cannot_stand};

impl Questions {
    pub(super) fn recall(&self, asker: &Asker, question: &Question) -> Option<Arc<Recall>> {
        self.memory.recall(&self.subject(asker, question)?).map(Arc::new)
    }

    /// Looks a waiting form up again.
    pub(crate) fn recall_again(&self, id: QuestionId) -> Result<()> {
        let (asker, question) = self.asked(id)?;
        let memory = self.recall(&asker, &question);
        self.queue.lock().set_memory(id, memory);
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
    pub(super) fn learn(&self, id: QuestionId, asker: &Asker, question: &Question, given: &Given) {
        let Given { response, keep, by } = given;
        let Some(subject) = self.subject(asker, question) else { return };
        if *by == AnsweredBy::Standing {
            return;
        }
        if let Response::Accept { content, .. } = response {
            self.memory.learn(&subject, content, keep.remember);
            asker.run().into_iter().for_each(|run| run.overrule_arguments(content));
        }
        if let Some(Ok(standing)) = keep.standing.map(|lasting| self.memory.check_standing(&subject, response, lasting))
        {
            self.memory.make_standing(standing);
        }
        if response.accepts() || keep.standing.is_some() {
            self.share_with_waiting(&asker.server, id, *keep);
        }
    }

    /// Lets the forms that already wait have the benefit of the answer to `answered`.
    fn share_with_waiting(&self, server: &str, answered: QuestionId, keep: Keep) {
        if keep.standing.is_some() {
            let untouched = self.queue.lock().untouched_forms(server);
            for id in untouched {
                let standing =
                    self.asked(id).ok().and_then(|(asker, question)| self.standing_answer(&asker, &question));
                // One that ended meanwhile needs no answer.
                let _ = standing.map(|response| {
                    self.settle(
                        id,
                        Attempt::default(),
                        Given { response, keep: Keep::default(), by: AnsweredBy::Standing },
                    )
                });
            }
        }
        // The others are looked up when they are opened, or each answer would cost a look-up of them all.
        let next = self.queue.lock().next_in_line(server, answered);
        next.into_iter().for_each(|id| drop(self.recall_again(id)));
    }

    fn asked(&self, id: QuestionId) -> Result<(Asker, Arc<Question>)> {
        self.queue.lock().get_mut(id).map(|waiting| (waiting.asker.clone(), waiting.question.clone())).ok_or_else(gone)
    }

    fn subject<'a>(&self, asker: &'a Asker, question: &'a Question) -> Option<Subject<'a>> {
        let Kind::Form(form) = &question.kind else { return None };
        let is_attended = self.queue.lock().answerer == AnsweredBy::Person;
        is_attended.then(|| Subject {
            server: &asker.server,
            tool: asker.shared(|call| call.name.as_str()),
            message: &question.message,
            form,
            natures: &question.natures,
            schema: &question.schema,
            arguments: asker.run().map(|call| call.known_arguments()),
            for_client: asker.runs.iter().any(|call| call.caller.is_some()),
        })
    }
}
