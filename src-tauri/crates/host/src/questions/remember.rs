//! Where the queue meets memory. Memory serves a person, so it stays out of what a script answers.

use std::sync::Arc;

use super::{Asker, Kind, Question, Questions, Response, gone};
use crate::Result;
use crate::api::{AnsweredBy, Keep, QuestionId, Recall};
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
        let call = asker.calls.first().filter(|call| call.takes_standing_answers())?;
        self.memory.standing_answer(&self.subject(asker, question)?).inspect(|_| call.count_standing_answer())
    }

    /// Comes before the answer is sent, so that the very next question can use it.
    pub(super) fn learn(&self, id: QuestionId, response: &Response, keep: Keep) -> Result<()> {
        let (asker, question) = self.asked(id)?;
        let Some(subject) = self.subject(&asker, &question) else {
            return keep.standing.map_or(Ok(()), |_| Err(cannot_stand()));
        };
        let standing =
            keep.standing.map(|lasting| self.memory.check_standing(&subject, response, lasting)).transpose()?;
        if let Response::Accept { content, .. } = response {
            self.memory.learn(&subject, content, keep.remember);
            asker.call().into_iter().for_each(|call| call.overrule_arguments(content));
        }
        standing.into_iter().for_each(|standing| self.memory.make_standing(standing));
        Ok(())
    }

    /// Lets the forms that already wait have the benefit of the answer to `answered`.
    pub(super) fn share_with_waiting(&self, server: &str, answered: QuestionId, keep: Keep) {
        if keep.standing.is_some() {
            let untouched = self.queue.lock().untouched_forms(server);
            for id in untouched {
                let standing =
                    self.asked(id).ok().and_then(|(asker, question)| self.standing_answer(&asker, &question));
                // One that ended meanwhile needs no answer.
                let _ = standing.map(|response| self.settle(id, response, Some(AnsweredBy::Standing)));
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
            tool: asker.shared(|call| &call.name),
            message: &question.message,
            form,
            natures: &question.natures,
            schema: &question.schema,
            arguments: asker.call().map(|call| call.known_arguments()),
            for_client: asker.calls.iter().any(|call| call.caller.is_some()),
        })
    }
}
