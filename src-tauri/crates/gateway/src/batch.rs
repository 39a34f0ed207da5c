//! Batches, which only 2025-03-26 has. The app gets their messages one by one, and the client one list of replies.

use serde_json::Value;

pub(crate) const LARGEST: usize = 1000;

struct Batch {
    unanswered: Vec<Value>,
    replies: Vec<Vec<u8>>,
}

#[derive(Default)]
pub(crate) struct Batches(Vec<Batch>);

impl Batches {
    /// Takes the id that each reply will have: null for a message that cannot be read.
    pub(crate) fn open(&mut self, unanswered: Vec<Value>) {
        if !unanswered.is_empty() {
            self.0.push(Batch { unanswered, replies: Vec::new() });
        }
    }

    /// Takes a request's reply, or `None` if it was cancelled. Gives the line that is due now, if one is.
    pub(crate) fn settle(&mut self, id: &Value, reply: Option<Vec<u8>>) -> Option<Vec<u8>> {
        let place = |(index, batch): (usize, &Batch)| Some((index, batch.unanswered.iter().position(|it| it == id)?));
        let Some((index, member)) = self.0.iter().enumerate().find_map(place) else { return reply };
        let batch = &mut self.0[index];
        batch.unanswered.swap_remove(member);
        batch.replies.extend(reply.map(|line| line.trim_ascii_end().to_vec()));
        if !batch.unanswered.is_empty() {
            return None;
        }
        let replies = self.0.remove(index).replies;
        if replies.is_empty() { None } else { Some([b"[", &replies.join(&b',')[..], b"]"].concat()) }
    }
}
