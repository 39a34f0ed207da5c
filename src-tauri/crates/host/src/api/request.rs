//! Everything that the UI can ask of the host.

use midcall_form::{Draft, Input};
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access, ActivityFilter, ActivityId, AppRequest, ArgumentsRequest, Attempt, AuthorRequest, CallId, ChatRequest,
    ConnectWishes, FileChoice, Forget, ImportId, ImportSource, InstallId, Keep, MemoryFilter, MemoryId, PanelSubject,
    PlaygroundId, QuestionId, ReviewSetting, ServerDraft, SetAsideChoice, SetAsideId, SharedMemoryRequest,
    SignInSetting, Switches, SyncRequest, Target, Version, WrappedChange,
};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    Chat {
        request: ChatRequest,
    },
    Author {
        request: AuthorRequest,
    },
    SharedMemory {
        request: SharedMemoryRequest,
    },
    /// Reads a command line, a URL or pasted JSON. Nothing is saved or run.
    ReadServers {
        text: String,
    },
    /// The entry of a configured server, for editing.
    OpenServer {
        name: String,
    },
    /// Adds servers, or with `replaces` edits one. A new or changed command is saved only once its
    /// [`Approval::token`] is in `approved`.
    SaveServers {
        servers: Vec<ServerDraft>,
        replaces: Option<String>,
        approved: Vec<String>,
    },
    /// Takes what has changed in the file into a draft, and settles each conflict. Nothing is saved.
    MergeServer {
        name: String,
        draft: Box<ServerDraft>,
        prefer: Version,
    },
    /// Opens a folder chooser for a server that needs a folder, and saves the choice.
    ChooseServerFolder {
        name: String,
    },
    /// What `SaveServers` would do. Nothing is saved.
    PreviewServers {
        servers: Vec<ServerDraft>,
        replaces: Option<String>,
    },
    /// Whether the keyring has the value of `${secret:NAME}`.
    HasSecret {
        name: String,
    },
    /// Whether a variable or header that is being typed looks like a secret.
    GuessSecret {
        name: String,
        value: String,
    },
    EnableServer {
        name: String,
        enabled: bool,
    },
    RestartServer {
        name: String,
    },
    /// Tells what data a bundle's server has. Nothing is removed.
    OpenRemoval {
        name: String,
    },
    /// Keeps the data in a bundle's folder.
    RemoveServer {
        name: String,
    },
    RemoveServerAndData {
        name: String,
    },
    /// Adds the bundled demo server unless it is there, and replies once its tools are listed.
    AddDemo,
    /// Adds the demo server that sits behind sign-in, unless it is there.
    AddSignInDemo,
    /// Puts up the sign-in question, and replies when it has ended. Backing out is the error `SignIn`.
    SignIn {
        name: String,
    },
    SignOut {
        name: String,
    },
    /// Saves a setting that a failed sign-in offered, which restarts the server.
    SetSignIn {
        name: String,
        setting: SignInSetting,
    },
    /// Reads again each list that is older than its server allows. What has changed arrives as events.
    RefreshLists,
    /// Tries a locked or missing keyring again. When it works, the servers that failed restart.
    RetryKeyring,

    /// Reads servers to pick from. Nothing is saved or run.
    ReadImport {
        source: ImportSource,
    },
    /// The form for the values that the picked servers need.
    OpenImportInputs {
        id: ImportId,
        picked: Vec<usize>,
    },
    PreviewImport {
        id: ImportId,
        picked: Vec<usize>,
        draft: Draft,
        #[serde(default)]
        switches: Switches,
    },
    /// Replies as `SaveServers` does.
    SaveImport {
        id: ImportId,
        picked: Vec<usize>,
        draft: Draft,
        #[serde(default)]
        switches: Switches,
        approved: Vec<String>,
    },
    ListApps,
    /// Asks for a project's folder, in the system's dialog.
    ChooseProject,
    /// An app's servers, and what connecting the ticked ones would change in its settings. Nothing is changed.
    PreviewConnect {
        app: String,
        wishes: ConnectWishes,
    },
    ConnectApp {
        id: ImportId,
    },
    UndoConnect {
        app: String,
    },
    /// `path` is one of the app's `spareBackups`.
    DeleteBackup {
        app: String,
        path: String,
    },

    /// Opens a bundle or a `server.json`. Anything else gives nothing, and is for `ReadImport`.
    OpenInstall {
        source: ImportSource,
    },
    /// Picks one of the offer's ways, and downloads it if it is a bundle.
    ChooseInstall {
        id: InstallId,
        way: usize,
    },
    /// Without `approved`, only shows what would be saved.
    Install {
        id: InstallId,
        name: String,
        draft: Draft,
        #[serde(default)]
        switches: Switches,
        approved: Option<Vec<String>>,
    },
    CloseInstall {
        id: InstallId,
    },
    /// Reads the setting. Only `SearchRegistry` contacts the registry.
    OpenRegistry,
    SetRegistry {
        url: String,
    },
    SearchRegistry {
        query: String,
        cursor: Option<String>,
    },

    OpenArguments {
        target: Target,
    },
    Arguments {
        target: Target,
        request: ArgumentsRequest,
    },
    /// Saves one field of a draft and checks it.
    Edit {
        form: FormRef,
        field: usize,
        input: Input,
    },
    /// Gives a nested field's controls as JSON text, or that text as controls. It saves nothing.
    SwitchView {
        form: FormRef,
        field: usize,
        input: Input,
    },
    StartCall {
        target: Target,
        draft: Draft,
    },
    StopCall {
        id: CallId,
    },
    /// Takes the call's [`super::Offer`], or else just runs it again with the same arguments.
    RunAgain {
        id: CallId,
    },
    /// Forgets a call that has ended.
    DismissCall {
        id: CallId,
    },
    Results {
        request: super::ResultRequest,
    },

    Answer {
        id: QuestionId,
        #[serde(default)]
        attempt: Attempt,
        answer: Answer,
    },
    /// As `Answer`, and keeps the answer as the person asked.
    AnswerAndKeep {
        id: QuestionId,
        #[serde(default)]
        attempt: Attempt,
        answer: Answer,
        keep: Keep,
    },
    /// A form is on screen. The first time, it gains the offers that have come up while it waited, as an event.
    Recall {
        id: QuestionId,
    },
    /// Declines the waiting questions of one server, up to the newest that the person saw.
    DeclineAll {
        server: String,
        through: Option<QuestionId>,
    },
    /// Holds the ticks under a form.
    SetKeep {
        id: QuestionId,
        keep: Keep,
    },
    /// Holds the note under a review, whatever its length. It sends nothing.
    SetDeclineNote {
        id: QuestionId,
        note: String,
    },
    /// Sets the `review` key of this review's tool to `false`. The review itself goes on waiting.
    StopReviewing {
        id: QuestionId,
    },
    /// Puts back what `StopReviewing` replaced.
    ResumeReviewing {
        id: QuestionId,
    },
    /// Whether a map's value is masked under this name.
    IsSecretName {
        name: String,
    },
    /// Names all the questions that do not come up by themselves.
    PutOff {
        ids: Vec<QuestionId>,
    },
    /// Takes a question's [`super::Restorable`].
    RestoreDraft {
        id: QuestionId,
    },
    /// What was typed into a question that has ended.
    ReadTypedText {
        id: QuestionId,
    },

    /// Makes a frame for a panel, in place of the last one for that subject.
    OpenPanel {
        subject: PanelSubject,
    },
    /// `result` is the JSON text of the panel's reply to `elicitation/create`.
    AnswerPanel {
        frame: String,
        result: String,
    },
    /// Holds this JSON text in memory for the frame's question, until that ends.
    KeepPanelState {
        frame: String,
        state: Option<String>,
    },
    ReadPanelState {
        frame: String,
    },
    /// Only a frame of `pack dev` can have one.
    ReadSourceMap {
        frame: String,
    },
    /// Shows the system's file dialog for a panel.
    PickFiles {
        frame: String,
        choice: FileChoice,
    },
    /// With a `fault`, the question falls back to its body.
    ClosePanel {
        frame: String,
        fault: Option<String>,
    },
    /// Switches a question between its panel and its body.
    ShowPanel {
        id: QuestionId,
        shown: bool,
    },
    /// Shows the system's file dialog, for a pack's folder or zip.
    ChoosePack {
        folder: bool,
    },
    InstallPack {
        path: String,
        replace: bool,
    },
    EnablePack {
        id: String,
        enabled: bool,
    },
    RemovePack {
        id: String,
    },
    SetPackAccess {
        pack: String,
        server: String,
        identity: String,
        access: Access,
    },

    App {
        request: AppRequest,
    },

    /// Read it again after each `Wrapped` or `Config` event.
    ListWrapped,
    ChangeWrapped {
        name: String,
        change: WrappedChange,
    },

    /// Read it again after each `Servers`, `Catalog` or `Clients` event.
    OpenGateway,
    OfferServer {
        name: String,
        offered: bool,
    },
    SetReview {
        server: String,
        tool: String,
        setting: ReviewSetting,
    },

    /// What Remember would keep of this draft.
    ValuesToKeep {
        id: QuestionId,
        draft: Draft,
    },
    Sync {
        request: SyncRequest,
    },
    /// The answers from before a server's command or address changed.
    ListSetAside,
    DecideOnSetAside {
        id: SetAsideId,
        choice: SetAsideChoice,
    },
    ListMemory {
        filter: MemoryFilter,
        limit: usize,
    },
    /// The form that edits one entry.
    OpenRemembered {
        id: MemoryId,
    },
    SaveRemembered {
        id: MemoryId,
        draft: Draft,
    },
    /// Activity loses the values of the calls concerned too.
    Forget {
        what: Forget,
    },
    /// Off, nothing is filled in, learnt or answered for this server. What is remembered stays until it is forgotten.
    EnableMemory {
        server: String,
        enabled: bool,
    },
    /// Asks where to save, and writes what matches as JSON.
    ExportMemory {
        filter: MemoryFilter,
    },
    DismissStorageTrouble {
        id: u64,
    },

    ListActivity {
        filter: ActivityFilter,
        limit: usize,
    },
    OpenActivity {
        id: ActivityId,
    },
    /// Starts the same call as the person's own.
    RunActivityAgain {
        id: ActivityId,
    },
    /// Asks where to save, and writes JSON Lines: that one call, or else all that match.
    ExportActivity {
        id: Option<ActivityId>,
        filter: ActivityFilter,
    },
    /// Asks where to save, and writes a script that repeats the call and checks its questions.
    SaveAsTest {
        id: ActivityId,
    },
    /// Forgets every call that has ended.
    ClearActivity,
    /// Turning it off also removes from disk the frames and values that were kept.
    KeepActivityValues {
        enabled: bool,
    },

    /// Reads a question, an `input_required` result or a schema, in place of the last one.
    OpenPlayground {
        text: String,
    },
    TryPlayground {
        id: PlaygroundId,
        draft: Draft,
    },

    /// Splits a link found in a result for display, or refuses it.
    ReadLink {
        url: String,
    },
    /// Opens an http(s) link in the system browser, after the person has seen it.
    OpenLink {
        url: String,
    },

    ReadLog,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum FormRef {
    Question { id: QuestionId },
    Arguments { target: Target },
    Import { id: ImportId },
    Install { id: InstallId },
    Remembered { id: MemoryId },
    Playground { id: PlaygroundId },
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Answer {
    /// Accepts a form as it stands in `draft`.
    Submit {
        draft: Draft,
    },
    /// Accepts with a finished answer, as a script or a panel gives it.
    #[ts(skip)]
    #[serde(skip)]
    Content(serde_json::Value),
    /// Opens a link's page, for the first time or again. The question stays, as opened.
    Open,
    /// Says that the person is done on an opened link's page.
    Continue,
    Decline,
    /// Declines a review, and tells the model these words.
    DeclineWithNote {
        note: String,
    },
    Cancel,
}
