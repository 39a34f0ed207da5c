//! Moves lines between the client and the server. Each direction has a thread that only reads, sorts and writes,
//! so a frame costs no hand-over to another.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::state::{Side, State};

/// Also the most that a buffer keeps once a large frame has passed.
const BUFFER: usize = 64 * 1024;

/// The client or the server.
#[derive(Default)]
pub(super) struct Peer {
    /// `None` once it is closed. Whoever holds this lock writes the queue, which keeps the frames in order.
    pub(super) writer: Mutex<Option<Box<dyn Write + Send>>>,
    /// Writes what the wrapper itself sends, so that a peer that is not reading blocks nothing else.
    courier: OnceLock<Thread>,
    /// Counts up before and after each read.
    reads: AtomicUsize,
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
}

impl Pipes {
    pub(super) fn new(state: State) -> Arc<Self> {
        let (peers, is_stirred, stirred, question_asked) = Default::default();
        Arc::new(Self { state: Mutex::new(state), peers, is_stirred, stirred, question_asked })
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
        loop {
            reads.fetch_add(1, SeqCst);
            let read = reader.read_until(b'\n', &mut line);
            reads.fetch_add(1, SeqCst);
            if !matches!(read, Ok(1..)) {
                return;
            }
            self.apply(&[from], |state| state.take(from, &line));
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
        let bytes = std::mem::take(self.state.lock().outgoing(to));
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
            if state.outgoing(to).len() > queued[to as usize] {
                self.peer(to).courier.get().into_iter().for_each(Thread::unpark);
            }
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
