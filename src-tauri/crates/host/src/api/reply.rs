//! What comes back from a request.

use midcall_form::{Draft, FieldCheck, FormModel, Input, LinkModel};
use serde::Serialize;
use ts_rs::TS;

use super::{
    ActivityPage, AppReply, AppView, Approval, ArgumentsReply, AuthorReply, BundleData, CallId, ChatReply,
    ConnectPreview, GatewaySettings, ImportView, InstallForm, InstallOffer, InstallStep, LogView, MemoryPage,
    PackInstall, PanelFrame, PlaygroundAnswer, PlaygroundView, RegistryPage, RegistrySetting, SavePreview, SavedTest,
    ServerDraft, SetAside, SharedMemoryReply, SignedOut, SyncStatus, Target, Timeline, ValueToKeep, WrappedServer,
};

/// Requests that have a value to return use their own name here. The others reply `Done`.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", content = "value", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Reply {
    Done,
    ReadServers(Vec<ServerDraft>),
    OpenServer(Box<ServerDraft>),
    MergeServer(Box<ServerDraft>),
    /// The commands that still need approval. Empty means saved.
    SaveServers(Vec<Approval>),
    PreviewServers(SavePreview),
    HasSecret(bool),
    GuessSecret(bool),
    IsSecretName(bool),
    /// The demo tool to show first.
    AddDemo(Target),
    /// The entry's name.
    AddSignInDemo(String),
    SignOut(SignedOut),
    OpenArguments {
        form: FormModel,
        draft: Draft,
        /// The text that stands in the form's place.
        json: Option<String>,
    },
    Arguments(ArgumentsReply),
    ReadImport(ImportView),
    OpenImportInputs(FormModel),
    PreviewImport(SavePreview),
    SaveImport(Vec<Approval>),
    ListApps(Vec<AppView>),
    ChooseProject(Option<String>),
    PreviewConnect(ConnectPreview),
    /// The backups' paths. A new file has none.
    ConnectApp(Vec<String>),
    /// What was done, in a sentence or two.
    UndoConnect(String),
    OpenRemoval(Option<BundleData>),
    OpenInstall(Option<InstallOffer>),
    ChooseInstall(InstallForm),
    Install(InstallStep),
    OpenRegistry(RegistrySetting),
    SetRegistry(RegistrySetting),
    SearchRegistry(RegistryPage),
    Edit(FieldCheck),
    SwitchView(Input),
    StartCall(CallId),
    RunAgain(CallId),
    Results(std::sync::Arc<super::ResultView>),
    ReadTypedText(String),
    OpenPanel(PanelFrame),
    ReadPanelState(Option<String>),
    ReadSourceMap(Option<String>),
    PickFiles(Vec<String>),
    ChoosePack(Option<String>),
    InstallPack(PackInstall),
    App(AppReply),
    ListWrapped(Vec<WrappedServer>),
    OpenGateway(GatewaySettings),
    ValuesToKeep(Vec<ValueToKeep>),
    ListSetAside(Vec<SetAside>),
    ListMemory(MemoryPage),
    Sync(SyncStatus),
    OpenRemembered {
        form: FormModel,
        draft: Draft,
    },
    /// The file's path, or `None` if the person backed out.
    ExportMemory(Option<String>),
    ListActivity(ActivityPage),
    OpenActivity(Box<Timeline>),
    RunActivityAgain(CallId),
    ExportActivity(Option<String>),
    SaveAsTest(Option<SavedTest>),
    OpenPlayground(PlaygroundView),
    TryPlayground(PlaygroundAnswer),
    Chat(ChatReply),
    Author(AuthorReply),
    SharedMemory(SharedMemoryReply),
    ReadLog(LogView),
    ReadLink(LinkModel),
}
