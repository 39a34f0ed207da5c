//! Moves lines between the client and the server. Each direction has a thread that only reads, sorts and writes,
//! so a frame costs no hand-over to another.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::state::{Side, State};
use crate::frames::Envelope;
use crate::outline::Outline;

/// Also the most that a buffer keeps once a large frame has passed.
const BUFFER: usize = 64 * 1024;
/// Well above what Midcall takes itself, since the server worked before it was wrapped.
const LONGEST_LINE: usize = 64 << 20;
/// What is passed on waits for its reader, and so holds its sender back. The wrapper's own frames cannot.
const MOST_OWN_BYTES: usize = 16 << 20;
/// One large call that a review has let through says nothing about its reader.
const MOST_COUNTED_AT_ONCE: usize = MOST_OWN_BYTES / 4;

/// The client or the server.
#[derive(Default)]
pub(super) struct Peer {
    /// `None` once it is closed. Whoever holds this lock writes the queue, which keeps the frames in order.
    pub(super) writer: Mutex<Option<Box<dyn Write + Send>>>,
    /// Writes what the wrapper itself sends, so that a peer that is not reading blocks nothing else.
    courier: OnceLock<Thread>,
    /// Counts up before and after each read.
    reads: AtomicUsize,
    /// How much has been left for the courier since the last write began.
    own_bytes: AtomicUsize,
    pub(super) output_ended: CancellationToken,
    pub(super) stopped_reading: CancellationToken,
}

impl Peer {
    /// `Some` while all that it has written has been passed on. The number changes when it writes more.
    pub(super) fn silence(&self) -> Option<usize> {
        Some(self.reads.load(SeqCst)).filter(|reads| reads % 2 == 1)
    }
}

pub(super) struct Pipes {
    state: Mutex<State>,
    peers: [Peer; 2],
    is_stirred: AtomicBool,
    /// Something has changed since [`Pipes::settle`].
    pub(super) stirred: Notify,
    pub(super) question_asked: Notify,
    /// A peer goes on writing, and has stopped reading.
    pub(super) overrun: CancellationToken,
}

impl Pipes {
    pub(super) fn new(state: State) -> Arc<Self> {
        let (peers, is_stirred, stirred, question_asked, overrun) = Default::default();
        Arc::new(Self { state: Mutex::new(state), peers, is_stirred, stirred, question_asked, overrun })
    }

    pub(super) fn peer(&self, side: Side) -> &Peer {
        &self.peers[side as usize]
    }

    /// Both peers must be open before either is read.
    pub(super) fn open(self: &Arc<Self>, side: Side, writer: impl Write + Send + 'static) {
        *self.peer(side).writer.lock() = Some(Box::new(writer));
        let pipes = self.clone();
        let courier = thread::spawn(move || {
            loop {
                thread::park();
                pipes.flush(side);
            }
        });
        let _ = self.peer(side).courier.set(courier.thread().clone());
    }

    pub(super) fn read(self: &Arc<Self>, from: Side, reader: impl Read + Send + 'static) {
        let pipes = self.clone();
        thread::spawn(move || {
            pipes.pump(from, BufReader::with_capacity(BUFFER, reader));
            if from == Side::Client {
                pipes.close_server_input();
            }
            pipes.peer(from).output_ended.cancel();
        });
    }

    pub(super) fn pump(&self, from: Side, mut reader: BufReader<impl Read>) {
        let (mut line, reads) = (Vec::new(), &self.peer(from).reads);
        while !self.overrun.is_cancelled() {
            reads.fetch_add(1, SeqCst);
            let read = next_line(&mut reader, &mut line);
            reads.fetch_add(1, SeqCst);
            match read {
                Ok(Line::Whole) => self.apply(&[from], |state| state.take(from, &line)),
                Ok(Line::TooLong(envelope)) => {
                    tell("A message of over 64 MiB was not passed on.");
                    self.apply(&[from], |state| state.refuse_too_long(from, envelope));
                }
                Ok(Line::None) | Err(_) => return,
            }
            if !reader.buffer().contains(&b'\n') {
                self.flush(from.other());
                // After the write, so that the frame does not wait for it.
                self.stir();
            }
            line.clear();
            line.shrink_to(BUFFER);
        }
    }

    /// Blocks until the server has read what was sent.
    pub(super) fn close_server_input(&self) {
        self.change(State::end_input);
        self.flush(Side::Server);
        self.peer(Side::Server).writer.lock().take();
    }

    /// Blocks while that peer is not reading.
    pub(super) fn flush(&self, to: Side) {
        let mut writer = self.peer(to).writer.lock();
        let bytes = {
            let mut state = self.state.lock();
            self.peer(to).own_bytes.store(0, SeqCst);
            std::mem::take(state.outgoing(to))
        };
        if let Some(open) = &mut *writer
            && open.write_all(&bytes).and_then(|()| open.flush()).is_err()
        {
            *writer = None;
            self.peer(to).stopped_reading.cancel();
        }
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = self.with_state(change);
        self.stir();
        outcome
    }

    /// For a change that leaves nothing new to time or to report.
    pub(super) fn with_state<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        self.apply(&[Side::Client, Side::Server], change)
    }

    /// The caller writes the queue of a side that is not in `by_courier`.
    fn apply<T>(&self, by_courier: &[Side], change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let (queued, was_urgent) =
            ([Side::Client, Side::Server].map(|to| state.outgoing(to).len()), state.outbox.is_urgent);
        let outcome = change(&mut state);
        state.translate_replies();
        for &to in by_courier {
            let (peer, queue, before) = (self.peer(to), state.outgoing(to), queued[to as usize]);
            if queue.len() <= before {
                continue;
            }
            if peer.own_bytes.fetch_add(MOST_COUNTED_AT_ONCE.min(queue.len() - before), SeqCst) > MOST_OWN_BYTES {
                queue.truncate(before);
                self.overrun.cancel();
            }
            peer.courier.get().into_iter().for_each(Thread::unpark);
        }
        if state.outbox.is_urgent && !was_urgent {
            self.question_asked.notify_one();
        }
        outcome
    }

    fn stir(&self) {
        if !self.is_stirred.swap(true, SeqCst) {
            self.stirred.notify_one();
        }
    }

    /// The next change is announced again.
    pub(super) fn settle(&self) {
        self.is_stirred.store(false, SeqCst);
    }
}

/// An AI app keeps a server's stderr as its log.
pub(super) fn tell(sentence: &str) {
    let _ = writeln!(io::stderr(), "midcall wrap: {sentence}");
}

enum Line {
    Whole,
    /// It was skipped.
    TooLong(Option<Envelope>),
    None,
}

fn next_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Line> {
    if reader.take(LONGEST_LINE as u64 + 1).read_until(b'\n', line)? == 0 {
        return Ok(Line::None);
    }
    if line.ends_with(b"\n") || line.len() <= LONGEST_LINE {
        return Ok(Line::Whole);
    }
    let mut outline = Outline::default();
    loop {
        outline.feed(line);
        if line.is_empty() || line.ends_with(b"\n") {
            return Ok(Line::TooLong(Envelope::of(&outline.text)));
        }
        *line = Vec::new();
        reader.take(BUFFER as u64).read_until(b'\n', line)?;
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use midcall_host::Profile;
    use midcall_host::wrapped::{Introduction, Preferences, SecretValues};

    use super::{MOST_OWN_BYTES, Pipes, Side, State};

    #[test]
    fn the_wrappers_own_frames_stop_piling_up_for_a_peer_that_takes_none() {
        let (home, words) = (tempfile::tempdir().unwrap(), ["server".to_owned()]);
        let server = Introduction::of(None, &words, &SecretValues::default());
        let preferences = Preferences::of(&Profile::at(home.path()), &server);
        let pipes = Pipes::new(State::new(server, Duration::from_secs(45), preferences));
        let frame = "x".repeat(1 << 20);
        let send = |count| (0..count).for_each(|_| pipes.change(|state| state.send(Side::Server, &frame)));
        send(15);
        pipes.flush(Side::Server);
        send(15);
        assert!(!pipes.overrun.is_cancelled());
        send(15);
        assert!(pipes.overrun.is_cancelled());
        assert!(pipes.with_state(|state| state.outgoing(Side::Server).len()) <= MOST_OWN_BYTES + frame.len());
    }
}
