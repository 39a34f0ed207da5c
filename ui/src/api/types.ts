// Generated from the host's Rust types by `cargo xtask types`. Do not edit.

/**
 * What a bundle or a `server.json` says of itself.
 */
export type About = { title: string, version: string, 
/**
 * A bundle's author, or a registry entry's full name.
 */
publisher: string, description: string, };

/**
 * Whether a pack may serve a server.
 */
export type Access = "allowed" | "refused" | "ask";

export type AccountDraft = { api: MemoryApi, url: string, user: string, store: string, 
/**
 * `None` keeps the saved key, and an empty one removes it.
 */
key: string | null, };

export type Action = "accept" | "decline" | "cancel";

export type ActivityFilter = { 
/**
 * Found in any case in names, and in messages and values while those are at hand.
 */
query: string, server: string | null, only: ActivityOnly | null, };

export type ActivityOnly = "failures" | "withQuestions" | "withFindings" | "withStandingAnswers" | "fromClients";

export type ActivityPage = { 
/**
 * The latest first.
 */
calls: Array<ActivityRow>, 
/**
 * More match than the limit let through.
 */
more: boolean, 
/**
 * Every server in the history, whatever the filter.
 */
servers: Array<string>, 
/**
 * Frames and values are written to disk too.
 */
keepsValues: boolean, caps: HistoryCaps, };

export type ActivityRow = { id: string, target: Target, title: string, startedBy: Starter, startedAt: number, endedAt: number | null, status: ActivityStatus, questions: number, standingAnswers: number, findings: number, 
/**
 * The time for which some question, since ended, waited for its answer.
 */
waitedMs: number, };

export type ActivityStatus = "running" | "done" | "toolError" | "failed" | "stopped" | "unfinished";

export type AddressDraft = { "type": "command", commandLine: string, cwd: string, env: Array<Pair>, } | { "type": "url", url: string, headers: Array<Pair>, };

export type Answer = { "type": "submit", draft: Draft, } | { "type": "open" } | { "type": "continue" } | { "type": "decline" } | { "type": "declineWithNote", note: string, } | { "type": "cancel" };

export type AnsweredBy = "person" | "standing" | "script" | "nobody";

/**
 * JSON as text, so that it can be stored as it is.
 */
export type AppCall = { argumentsJson: string, resultJson: string | null, identity: string | null, folder: string | null, };

export type AppDecision = { "type": "allow", domains: Array<string>, } | { "type": "refuse" } | { "type": "forget" } | { "type": "dynamicCode", allowed: boolean, };

export type AppDomain = { source: string, isThisComputer: boolean, };

export type AppFrame = { 
/**
 * Names this frame in requests. It reaches no other server or question.
 */
frame: string, 
/**
 * Loads once.
 */
url: string, identity: string, dynamicCode: boolean, 
/**
 * The tool as its server lists it, or the params of the question.
 */
subject: { _meta: Record<string, unknown> }, };

export type AppOpening = { "type": "frame" } & AppFrame | { "type": "consent" } & AppWish | { "type": "refused" };

/**
 * What the person has decided about one server's apps.
 */
export type AppPermission = { server: string, identity: string, 
/**
 * There is none once the name stands for another command or URL, or for nothing.
 */
address: string | null, allowed: boolean, domains: Array<string>, dynamicCode: boolean, };

/**
 * Requests that have a value to return use their own name here.
 */
export type AppReply = { "type": "done" } | { "type": "open", "value": AppOpening } | { "type": "relay", "value": string } | { "type": "readCall", "value": AppCall } | { "type": "list", "value": Array<AppPermission> };

export type AppRequest = { "type": "open", subject: AppSubject, retry: boolean, } | { "type": "check", frame: string, } | { "type": "close", frame: string, fault: string | null, } | { "type": "relay", frame: string, method: string, params: string, } | { "type": "answer", frame: string, result: string, } | { "type": "readCall", id: number, } | { "type": "list" } | { "type": "decide", server: string, identity: string, decision: AppDecision, };

export type AppSubject = { "type": "tool", server: string, tool: string, 
/**
 * What the server was at the call. One project's result must not get a page that acts on another.
 */
identity: string | null, folder: string | null, } | { "type": "question", id: number, inPrompt: boolean, };

export type AppView = { name: string, file: string, installed: boolean, 
/**
 * How many of its own servers go through this Midcall.
 */
connected: number, 
/**
 * It starts plain `midcall gateway`.
 */
hasGateway: boolean, canUndo: boolean, 
/**
 * Backups that outlasted their undo, with any secrets in them.
 */
spareBackups: Array<string>, 
/**
 * Why its main file cannot be read.
 */
error: string | null, };

/**
 * What the person is asked before a page loads.
 */
export type AppWish = { 
/**
 * The command line or the URL.
 */
address: string, 
/**
 * Where the command runs, if its entry says so.
 */
folder: string | null, 
/**
 * Stands for that address in a decision, so that the decision is about what the person saw.
 */
identity: string, reason: AppWishReason, 
/**
 * Those that are not allowed yet.
 */
domains: Array<AppDomain>, 
/**
 * What the page lists and cannot have, even if it is allowed.
 */
leftOut: Array<string>, };

export type AppWishReason = "first" | "serverChanged" | "moreDomains";

/**
 * A command as it would run, with control and bidi characters made visible.
 */
export type Approval = { server: string, command: string, cwd: string | null, 
/**
 * `NAME=value` lines, secret values masked.
 */
env: Array<string>, 
/**
 * Says that the program is not installed, and how to get it.
 */
missing: string | null, token: string, };

/**
 * Requests that have a value to return use their own name here.
 */
export type ArgumentsReply = { "type": "done" } | { "type": "showJson", "value": string } | { "type": "editJson", "value": JsonCheck } | { "type": "startWithJson", "value": number } | { "type": "complete", "value": Completions };

export type ArgumentsRequest = { "type": "showJson", draft: Draft, } | { "type": "editJson", text: string, } | { "type": "showForm", text: string, } | { "type": "discardJson" } | { "type": "startWithJson", text: string, } | { "type": "complete", field: number, draft: Draft, };

export type AskedKind = "form" | "link" | "panel" | "review" | "signIn" | "switchProtocol" | "unusable";

/**
 * Counts up from 1 each time that a question comes back. An answer names it, so that a late duplicate sends nothing.
 */
export type Attempt = number;

export type AuthorReply = { "type": "done" } | { "type": "readServerLog", "value": ServerLogPage };

export type AuthorRequest = { "type": "readServerLog", server: string, after: number, } | { "type": "watchServer", server: string, enabled: boolean, } | { "type": "chooseWatchedFolder", server: string, } | { "type": "clearServerLog", server: string, };

export type Block = { "type": "text", text: string, } | { "type": "markdown", text: string, } | { "type": "json", text: string, } | { "type": "image", mimeType: string, data: string, } | { "type": "audio", mimeType: string, data: string, } | { "type": "resource", uri: string, mimeType: string | null, size: number, body: Block | null, } | { "type": "resourceLink", uri: string, title: string, description: string | null, } | { "type": "message", role: string, body: Block, };

/**
 * What a bundle's server has written in its folder.
 */
export type BundleData = { folder: string, names: Array<string>, 
/**
 * Otherwise Midcall cannot tell the data from the files that came with the bundle.
 */
isCertain: boolean, };

export type CallState = { "type": "running", progress: Progress | null, asking: boolean, } | { "type": "done", result: ResultView, } | { "type": "failed", message: string, } | { "type": "stopped" };

export type CallView = { id: number, 
/**
 * Its place in Activity.
 */
activity: string, target: Target, title: string, arguments: Array<ShownArgument>, 
/**
 * The outside client that made the call.
 */
client: string | null, 
/**
 * Milliseconds since the Unix epoch.
 */
startedAt: number, endedAt: number | null, state: CallState, offer: Offer | null, };

/**
 * A call that may be the one that asks.
 */
export type Candidate = { call: number, title: string, arguments: Array<ShownArgument>, client: QuestionClient | null, stopped: boolean, };

/**
 * All that one server offers, every page of it.
 */
export type Catalog = { server: string, items: Array<CatalogItem>, 
/**
 * The lists that could not be read, and why.
 */
problems: Array<string>, 
/**
 * A sentence for each item that the server lists and Midcall cannot use.
 */
leftOut: Array<string>, };

export type CatalogItem = { kind: ItemKind, 
/**
 * A tool's or prompt's name, a resource's URI, or a URI template.
 */
name: string, title: string, description: string | null, readOnly: boolean, destructive: boolean, 
/**
 * It is a tool with a page of its own.
 */
hasApp: boolean, };

export type ChatApi = "openai" | "anthropic" | "gemini" | "ollama" | "ag-ui";

export type ChatCallStage = { "type": "queued" } | { "type": "running", call: number | null, } | { "type": "done", result: ResultView, resultJson: string, 
/**
 * The model got only its start.
 */
isCut: boolean, } | { "type": "failed", message: string, } | { "type": "notRun", reason: string, } | { "type": "declined", note: string | null, } | { "type": "unfinished" };

export type ChatCallView = { 
/**
 * `None` for a tool that is not Midcall's, such as an agent's own.
 */
server: string | null, tool: string, title: string, 
/**
 * As they were sent, with secrets masked: in brief, and whole as JSON.
 */
arguments: Array<ShownArgument>, argumentsJson: string, isEdited: boolean, 
/**
 * The message of each question that the tool has asked.
 */
asked: Array<string>, stage: ChatCallStage, 
/**
 * What the server was when it ran.
 */
identity: string | null, 
/**
 * What the tool's page has asked the model to know. A change of it is not announced.
 */
context: string, };

export type ChatChange = { "type": "opened", title: string, provider: string, first: number, entries: Array<ChatEntry>, turn: TurnState, } | { "type": "entry", position: number, entry: ChatEntry, } | { "type": "text", position: number, text: string, } | { "type": "reasoning", position: number, text: string, } | { "type": "cut", length: number, } | { "type": "turn", turn: TurnState, } | { "type": "saved", title: string, } | { "type": "deleted" };

export type ChatEntry = { "type": "user", text: string, } | { "type": "reply", text: string, reasoning: string, } | { "type": "call", call: ChatCallView, } | { "type": "question", message: string, outcome: string, waiting: number | null, } | { "type": "state", json: string, } | { "type": "note", text: string, isFailure: boolean, };

export type ChatReply = { "type": "done" } | { "type": "listProviders", "value": Array<ProviderView> } | { "type": "listModels", "value": Array<string> } | { "type": "listTools", "value": Array<ChatServer> } | { "type": "listConversations", "value": Array<ConversationRow> } | { "type": "readEarlier", "value": Array<ChatEntry> } | { "type": "send", "value": string } | { "type": "export", "value": string | null };

/**
 * A `provider` is the name of a model or an agent, under `chat` in `mcp.json`.
 */
export type ChatRequest = { "type": "listProviders" } | { "type": "saveProvider", draft: ProviderDraft, } | { "type": "removeProvider", name: string, } | { "type": "listModels", draft: ProviderDraft, } | { "type": "testProvider", draft: ProviderDraft, } | { "type": "setProposing", name: string, on: boolean, } | { "type": "listTools", provider: string, } | { "type": "chooseTools", provider: string, server: string, tools: ToolChoice, } | { "type": "allowTool", provider: string, server: string, tool: string, allowed: boolean, } | { "type": "listConversations", query: string, limit: number, } | { "type": "open", id: string, } | { "type": "readEarlier", id: string, before: number, } | { "type": "send", id: string | null, provider: string, text: string, } | { "type": "rewrite", id: string, provider: string, text: string, } | { "type": "retry", id: string, provider: string, } | { "type": "stop", id: string, } | { "type": "setContext", id: string, position: number, text: string, } | { "type": "rename", id: string, title: string, } | { "type": "export", id: string, } | { "type": "delete", id: string, };

/**
 * An enabled server, as one model or agent has it.
 */
export type ChatServer = { name: string, choice: ToolChoice, tools: Array<ChatTool>, 
/**
 * Why it offers no tools.
 */
problem: string | null, };

export type ChatTool = { name: string, title: string, isChosen: boolean, 
/**
 * It runs without a review.
 */
isAllowed: boolean, };

export type CheckMethod = "run" | "read";

export type CheckedHost = { name: string, version: string, method: CheckMethod, repository: string, 
/**
 * The package that was run, or the files that were read.
 */
source: string, };

export type ChoiceOption = { label: string, description?: string, };

/**
 * An outside app that is connected to the gateway.
 */
export type ClientView = { id: number, 
/**
 * What it calls itself. Nothing vouches for that.
 */
name: string, version: string | null, protocol: string, 
/**
 * Its project, if it has one.
 */
folder: string | null, 
/**
 * The one entry that it asked for by name.
 */
server: string | null, connectedAt: number, };

export type Completions = { values: Array<string>, 
/**
 * Whether the server has others.
 */
more: boolean, };

export type ConfigView = { path: string, 
/**
 * Why the file cannot be read, with its line. The last good servers go on, and edits are refused.
 */
error: string | null, };

export type ConnectFile = { path: string, 
/**
 * The project's folder. `None` for a file that counts in every project.
 */
project: string | null, 
/**
 * Git tracks it, or it is in a repository and git cannot tell.
 */
tracked: boolean, 
/**
 * Why it cannot be read or changed.
 */
error: string | null, servers: Array<ConnectServer>, 
/**
 * Empty when nothing would change. Secrets are masked.
 */
diff: Array<DiffLine>, };

export type ConnectPreview = { id: number, files: Array<ConnectFile>, 
/**
 * The app reads servers from a file in each project too.
 */
hasProjects: boolean, };

export type ConnectServer = { key: string, name: string, 
/**
 * The server's own command line or URL, without secrets.
 */
address: string, 
/**
 * The one project that Claude Code keeps it for.
 */
project: string | null, 
/**
 * It is plain `midcall gateway`, whether or not the file has that yet.
 */
isGateway: boolean, 
/**
 * It goes through Midcall now.
 */
connected: boolean, 
/**
 * It will after the change.
 */
ticked: boolean, 
/**
 * The tick cannot change, and the first note says why.
 */
fixed: boolean, notes: Array<string>, };

/**
 * What the person has changed in a preview.
 */
export type ConnectWishes = { 
/**
 * Projects to look in, beside those that the app has on record.
 */
folders: Array<string>, 
/**
 * By `ConnectServer.key`.
 */
ticks: { [key in string]: boolean }, };

/**
 * Where on the way to a server something went wrong.
 */
export type ConnectionStep = "address" | "protocol" | "signIn" | "lists";

export type Control = { "type": "text", multiline: boolean, format: string | null, placeholder: string | null, } | { "type": "secret" } | { "type": "date" } | { "type": "dateTime" } | { "type": "number", integer: boolean, } | { "type": "boolean" } | { "type": "choice", options: Array<ChoiceOption>, } | { "type": "multiChoice", options: Array<ChoiceOption>, } | { "type": "list", item: Control, } | { "type": "json", placeholder: string | null, } | { "type": "object", fields: Array<Field>, other: Control, open: boolean, } | { "type": "nestedList", item: Control, } | { "type": "shapes", shapes: Array<Shape>, } | { "type": "any" };

export type ConversationRow = { id: string, title: string, provider: string, updatedAt: number, };

/**
 * Gregorian date segments as typed. Any may be empty.
 */
export type DateParts = { year: string, month: string, day: string, };

/**
 * Which of the built-in demos a server is, whatever its name.
 */
export type Demo = "tools" | "signIn";

export type DiffLine = { sign: DiffSign, text: string, };

export type DiffSign = "same" | "added" | "removed" | "gap";

/**
 * The inputs of the fields that were touched, by field index.
 */
export type Draft = Array<[number, Input]>;

/**
 * A server that runs the same bundle, or the data that it left.
 */
export type EarlierInstall = { name: string, version: string, isRemoved: boolean, 
/**
 * The files that stay as they are.
 */
kept: Array<string>, 
/**
 * The files that are replaced, of which a copy goes to `set_aside_in`.
 */
setAside: Array<string>, setAsideIn: string, 
/**
 * With the saved settings as its defaults.
 */
form: FormModel, };

export type EndedQuestion = { id: number, attempt: Attempt, server: string, 
/**
 * The call that asked, if that is known.
 */
call: number | null, tool: string | null, 
/**
 * The start of the message.
 */
summary: string, endedAt: number, outcome: Outcome, answeredBy: AnsweredBy, 
/**
 * What was entered is kept for when the question returns.
 */
hasDraft: boolean, 
/**
 * Typed text was kept, which `ReadTypedText` gives.
 */
hasText: boolean, };

/**
 * A variable, a header, an argument or a URL's path, or a secret inside one of those.
 */
export type EntryValue = { server: string, key: string, label: string, 
/**
 * With a mask for what goes to the keyring.
 */
shown: string, 
/**
 * It goes to the keyring. Otherwise it stays in `mcp.json`.
 */
secret: boolean, 
/**
 * The variable or header, if this is the whole value of one.
 */
row: string | null, };

export type ErrorCode = "invalid" | "config" | "conflict" | "unknownServer" | "gone" | "connection" | "signIn" | "system";

export type Event = { "type": "snapshot", config: ConfigView, servers: Array<ServerView>, catalogs: Array<Catalog>, questions: Array<QuestionView>, ended: Array<EndedQuestion>, calls: Array<CallView>, clients: Array<ClientView>, packs: PacksView, preview: PreviewView | null, keyring: KeyringTrouble | null, storage: Array<StorageTrouble>, } | { "type": "storage", storage: Array<StorageTrouble>, } | { "type": "recall", id: number, memory: Recall | null, } | { "type": "memory" } | { "type": "apps" } | { "type": "wrapped" } | { "type": "activity" } | { "type": "serverLog", server: string, } | { "type": "keyring", keyring: KeyringTrouble | null, } | { "type": "packs", packs: PacksView, } | { "type": "packServer", rows: Array<PackRow>, } | { "type": "preview", preview: PreviewView | null, } | { "type": "clientCame", client: ClientView, } | { "type": "clientLeft", id: number, } | { "type": "config", config: ConfigView, } | { "type": "servers", servers: Array<ServerView>, } | { "type": "server", server: ServerView, } | { "type": "catalog", catalog: Catalog, } | { "type": "question", question: QuestionView, } | { "type": "questionEnded", ended: EndedQuestion, } | { "type": "call", call: CallView, } | { "type": "doneAsking", call: number, } | { "type": "callRemoved", id: number, } | { "type": "chat", id: string, change: ChatChange, };

export type Field = { name: string, 
/**
 * The title, or else the property name.
 */
label: string, description?: string, required: boolean, 
/**
 * Whether to offer [`Input::Null`].
 */
nullable: boolean, 
/**
 * The field's limits in a few words, such as "0 to 40" or "up to 2".
 */
limits?: string, control: Control, 
/**
 * The default, as the control shows it. Inside an object: what the field starts with when that object is new.
 */
initial?: Input, 
/**
 * In a review: what the server uses when this argument is left out, as the control shows it.
 */
serverDefault?: Input, 
/**
 * What to know about the untouched field, when its control does not show all that it sends.
 */
note?: string, };

/**
 * The verdict on one control's input.
 */
export type FieldCheck = { error: string | null, 
/**
 * Something to know that is no error, such as that the default applies.
 */
note: string | null, 
/**
 * The errors of a nested value, each at its own control. `error` is the first of them, with its place in words.
 */
parts: Array<PartError>, };

/**
 * A problem with an answer or, as a finding, with a request. `field` is a property name, or empty for the whole.
 */
export type FieldMessage = { field: string, message: string, };

export type FieldQuotes = { field: number, 
/**
 * The closest first.
 */
quotes: Array<Recollection>, };

/**
 * What the system's file dialog is to ask for.
 */
export type FileChoice = { title: string, multiple: boolean, directory: boolean, filters: Array<FileFilter>, };

export type FileFilter = { name: string, extensions: Array<string>, };

/**
 * Something in a request that is outside the specification, or unwise.
 */
export type Finding = { 
/**
 * A property name, or empty for the whole.
 */
field: string, message: string, fix: string, 
/**
 * What is known to go wrong in other hosts.
 */
hosts: Array<HostFact>, };

/**
 * An entry's server in an AI app's folder.
 */
export type FolderServer = { folder: string, state: ServerState, };

export type Forget = { "type": "one", id: MemoryId, } | { "type": "server", name: string, wrapped: boolean, } | { "type": "setAside", id: SetAsideId, } | { "type": "everything" };

/**
 * A form's fields, in wire order.
 */
export type FormModel = { fields: Array<Field>, };

export type FormRef = { "type": "question", id: number, } | { "type": "arguments", target: Target, } | { "type": "import", id: number, } | { "type": "install", id: number, } | { "type": "remembered", id: MemoryId, } | { "type": "playground", id: number, };

export type FoundServer = { 
/**
 * Picks it, among all sources of one import.
 */
key: number, 
/**
 * The name that it gets here.
 */
name: string, 
/**
 * The command line or the URL, without secrets.
 */
address: string, notes: Array<string>, };

/**
 * One JSON-RPC message as it crossed the wire. A long one ends with `…`.
 */
export type Frame = { at: number, 
/**
 * From Midcall to the server.
 */
outgoing: boolean, text: string, };

/**
 * What a client's config needs in order to start the gateway on this profile.
 */
export type GatewayEntry = { command: string, args: Array<string>, env?: { [key in string]: string }, };

export type GatewaySettings = { entry: GatewayEntry, 
/**
 * Why clients cannot connect, if they cannot.
 */
problem: string | null, servers: Array<OfferedServer>, };

/**
 * Each optional text is `None` without [`Timeline::has_values`].
 */
export type Happened = { "type": "started", names: Array<string>, arguments: string | null, } | { "type": "question", kind: AskedKind, message: string | null, fields: Array<string>, 
/**
 * Several calls were running, and the server did not say which one asked.
 */
uncertain: boolean, 
/**
 * These three are `None` while it waits.
 */
outcome: Outcome | null, answeredBy: AnsweredBy | null, waitedMs: number | null, 
/**
 * The `content` that was sent.
 */
answer: string | null, 
/**
 * What the person changed in a review.
 */
edits: Array<ReviewEdit>, } | { "type": "ended", status: ActivityStatus, 
/**
 * Why it failed.
 */
cause: string | null, result: string | null, };

export type HistoryCaps = { days: number, calls: number, mebibytes: number, };

export type HostEffect = "refuses" | "drops" | "misdraws" | "ignores";

export type HostError = { code: ErrorCode, 
/**
 * A sentence that names the cause and says what to do.
 */
message: string, 
/**
 * For a form, by property name. For a server's entry, by `name`, `address`, `cwd`, `env`, `headers` or `timeout`.
 */
fields: Array<FieldMessage>, };

/**
 * One thing that some hosts do.
 */
export type HostFact = { 
/**
 * Ids in the file, and names once it is loaded.
 */
hosts: Array<string>, effect: HostEffect, detail: string, };

export type ImportSource = { "type": "apps" } | { "type": "text", text: string, } | { "type": "file", name: string, base64: string, } | { "type": "project", project: string, };

export type ImportView = { id: number, sources: Array<SourceView>, 
/**
 * There is nothing to ask or explain, so `readServers` takes the same text to the editor.
 */
plain: boolean, };

/**
 * What a control holds, exactly as the person left it, valid or not.
 */
export type Input = { "type": "text", text: string, } | { "type": "number", text: string, decimal: string, } | { "type": "boolean", value: boolean | null, } | { "type": "choice", picked: Array<number>, } | { "type": "search", text: string, picked: Array<number>, } | { "type": "date", date: DateParts, } | { "type": "dateTime", date: DateParts, hour: string, minute: string, second: string, offsets: Array<number>, } | { "type": "list", rows: Array<Input>, } | { "type": "object", members: Array<Member>, } | { "type": "shape", shape: number, input: Input, } | { "type": "json", text: string, } | { "type": "null" } | { "type": "unset" };

export type InstallForm = { 
/**
 * A free name for the server, or the name of the first in `earlier`.
 */
name: string, 
/**
 * The installed version that it replaces under that name.
 */
updates: string | null, notes: Array<string>, 
/**
 * The form under that name. All of these forms have the same fields.
 */
form: FormModel, 
/**
 * Installing under one of these names takes its place. Any other name makes a new server.
 */
earlier: Array<EarlierInstall>, newForm: FormModel, };

export type InstallOffer = { id: number, about: About, 
/**
 * At least one has no `obstacle`.
 */
ways: Array<InstallWay>, };

export type InstallStep = { "type": "approve", approvals: Array<Approval>, values: Array<EntryValue>, } | { "type": "confirm", url: string, headers: Array<string>, values: Array<EntryValue>, } | { "type": "saved" };

/**
 * One package or remote address of a server.
 */
export type InstallWay = { label: string, detail: string, 
/**
 * Choosing it fetches a file.
 */
downloads: boolean, 
/**
 * Why Midcall cannot use it.
 */
obstacle: string | null, };

export type ItemKind = "tool" | "prompt" | "resource" | "template";

export type JsonCheck = { "type": "unreadable", cause: string, } | { "type": "readable", misfits: Array<string>, secret: boolean, };

/**
 * What the person asked Midcall to do with an answer, besides sending it.
 */
export type Keep = { 
/**
 * "Remember these answers".
 */
remember: boolean, 
/**
 * "Always use this answer". It goes with `Submit` or `Decline`.
 */
standing: Lasting | null, };

/**
 * Why the keyring cannot be used. There is none until a secret is needed.
 */
export type KeyringTrouble = { 
/**
 * Names the state and says what to do.
 */
message: string, 
/**
 * The keys of the secrets that are held in memory only, and are lost on quitting.
 */
inMemory: Array<string>, };

/**
 * A value that the person had Midcall remember for this same question.
 */
export type Known = { field: number, input: Input, 
/**
 * The value in a few words, with options by their labels.
 */
text: string, 
/**
 * It came from shared memory.
 */
shared: boolean, 
/**
 * It goes into the summary, in place of its control.
 */
folds: boolean, };

export type Lasting = "untilQuit" | "forGood";

/**
 * An http(s) URL split for display: `before`, `domain` and `after` join to the exact URL that would open.
 */
export type LinkModel = { before: string, 
/**
 * The registrable domain, or else the whole host.
 */
domain: string, after: string, warnings: Array<string>, };

export type LogView = { path: string, 
/**
 * The oldest line comes first.
 */
text: string, };

export type MarkedArgument = { name: string, prompt: string | null, };

/**
 * One key of an object, with its input.
 */
export type Member = { key: string, 
/**
 * It belongs to the object's field of that name. Otherwise the key can be edited too.
 */
listed: boolean, 
/**
 * The key is not listed, and looks like a secret's.
 */
masked: boolean, input: Input, };

export type MemoryApi = "agent-memory-server" | "redis";

export type MemoryFilter = { 
/**
 * Found in any case in the server, label, tool, message, arguments or value.
 */
query: string, server: string | null, };

export type MemoryId = { lasting: Lasting, row: number, };

export type MemoryPage = { 
/**
 * Every configured server, then any other that has answers. The filter does not apply.
 */
servers: Array<MemoryServer>, 
/**
 * Standing answers first, then the latest first. Only what the person chose to keep is listed.
 */
entries: Array<Remembered>, 
/**
 * How many match the filter, on this page or beyond.
 */
total: number, };

export type MemoryServer = { name: string, 
/**
 * It runs under `midcall wrap`, and shares nothing with an entry of the same name.
 */
wrapped: boolean, 
/**
 * `None` for a server that is no longer in `mcp.json`.
 */
enabled: boolean | null, entries: number, 
/**
 * How many values it was given since launch without Remember.
 */
unlisted: number, };

/**
 * A `${secret:…}` that has no row of its own to be replaced in.
 */
export type NamedSecret = { server: string, name: string, label: string, alsoUsedBy: Array<string>, };

/**
 * A way out of a failure that only the person may choose.
 */
export type Offer = { "type": "switchProtocol", to: Protocol, } | { "type": "runAgain" };

/**
 * An `occasion` tells the question that got the answer from this one: its message, or else its call's arguments.
 */
export type OfferSource = { "type": "arguments" } | { "type": "clientArguments" } | { "type": "earlier", occasion: string | null, } | { "type": "kept", occasion: string | null, } | { "type": "shared", occasion: string | null, } | { "type": "model", name: string, };

export type OfferedServer = { name: string, offered: boolean, 
/**
 * Why its `review` key cannot be read. Its tools fail until that is mended.
 */
problem: string | null, folders: Array<FolderServer>, tools: Array<ToolReview>, };

/**
 * A value that goes into its field only when the person takes it.
 */
export type OfferedValue = { field: number, input: Input, text: string, source: OfferSource, 
/**
 * It shows only while its field has the focus.
 */
onFocus: boolean, 
/**
 * "Use earlier answers" takes it. A field has at most one.
 */
best: boolean, };

export type Outcome = { "type": "answered" } | { "type": "sent" } | { "type": "accepted" } | { "type": "declined" } | { "type": "cancelled" } | { "type": "notSent", reason: string, } | { "type": "unsure", reason: string, } | { "type": "withdrawn", reason: string, } | { "type": "refused", reason: string, };

export type PackInstall = { name: string, version: string, 
/**
 * The name and version of the installed pack with this id.
 */
replaces: string | null, 
/**
 * False when it would replace a pack, and the request did not say to.
 */
installed: boolean, };

/**
 * A new entry of [`PackView::servers`].
 */
export type PackRow = { at: number, server: PackServer, };

export type PackServer = { name: string, 
/**
 * The command line or the URL. A name that is not in `mcp.json` has none.
 */
address: string | null, 
/**
 * Stands for that address in a decision, so that the decision is about what the person saw.
 */
identity: string, access: Access, 
/**
 * The name was allowed when it stood for another command or URL.
 */
changed: boolean, };

export type PackView = { id: string, name: string, version: string, handlers: Array<string>, enabled: boolean, 
/**
 * It comes with Midcall, and cannot be removed.
 */
bundled: boolean, 
/**
 * Why it cannot be used.
 */
problem: string | null, 
/**
 * Every server of `mcp.json`, then the allowed names that are not in it.
 */
servers: Array<PackServer>, };

export type PacksView = { packs: Array<PackView>, 
/**
 * A sentence for each handler type that several packs claim.
 */
conflicts: Array<string>, };

export type Pair = { name: string, value: string, 
/**
 * Saving moves the value to the keyring. One that is already there shows only as `${secret:NAME}`.
 */
secret: boolean, 
/**
 * The name of the secret that Midcall made, if `value` is that and nothing else. Only the host sets it.
 */
stored?: string, };

export type PanelFrame = { 
/**
 * Names this frame in requests. It works for no other subject.
 */
frame: string, 
/**
 * Loads once.
 */
url: string, 
/**
 * For `elicitation/create`.
 */
params: { _meta: Record<string, unknown> }, };

/**
 * Belongs to a question that has a `handlerType` or a page. The question's body is what stands in for the panel.
 */
export type PanelState = { "type": "ready", pack: string, revision: string, } | { "type": "consent", pack: string, packId: string, server: PackServer, } | { "type": "setAside", pack: string, fault: string | null, } | { "type": "page" } | { "type": "pageSetAside", fault: string | null, } | { "type": "unavailable", reason: string, };

/**
 * What a frame is made for. The prompt's frame for a question works beside the main window's.
 */
export type PanelSubject = { "type": "question", id: number, } | { "type": "inPrompt", id: number, } | { "type": "sample", index: number, };

export type PartError = { 
/**
 * The keys and row indexes that lead from the field to the control. Empty for the field itself.
 */
path: Array<string>, message: string, };

/**
 * Something that Midcall has no finding for, and that another host gets wrong.
 */
export type Pitfall = { 
/**
 * Empty for the whole.
 */
fields: Array<string>, message: string, fix: string, hosts: Array<HostFact>, };

export type PlaygroundAnswer = { 
/**
 * The `ElicitResult` that the server would get, indented, with secrets masked. `None` while there are errors.
 */
result: string | null, errors: Array<FieldMessage>, };

export type PlaygroundBody = { "type": "form", form: FormModel, } | { "type": "link", link: LinkModel, } | { "type": "panel" } | { "type": "refused" };

export type PlaygroundQuestion = { id: number, 
/**
 * Its key in an `input_required` result.
 */
key: string | null, message: string, handlerType: string | null, body: PlaygroundBody, 
/**
 * Those of `midcall check`. A refusal's reason comes first.
 */
findings: Array<Finding>, elsewhere: Array<Pitfall>, };

/**
 * About an `input_required` result as a whole.
 */
export type PlaygroundRound = { 
/**
 * Midcall would fail the call, and ask none of its questions.
 */
isRefused: boolean, findings: Array<Finding>, elsewhere: Array<Pitfall>, };

export type PlaygroundView = { 
/**
 * Set for an `input_required` result.
 */
round: PlaygroundRound | null, questions: Array<PlaygroundQuestion>, checkedHosts: Array<CheckedHost>, };

export type PreviewSample = { name: string, message: string, };

/**
 * What a running `midcall pack dev` last built.
 */
export type PreviewView = { project: string, pack: string | null, samples: Array<PreviewSample>, error: string | null, 
/**
 * Changes with each build. There is none without a panel to show.
 */
revision: string | null, };

export type Progress = { done: number | null, total: number | null, message: string | null, };

/**
 * The `protocol` key of an entry.
 */
export type Protocol = "auto" | "2026-07-28" | "2025-11-25" | "2025-06-18" | "2025-03-26" | "2024-11-05";

export type ProviderDraft = { name: string, 
/**
 * Otherwise it edits the entry of that name.
 */
isNew: boolean, api: ChatApi, url: string, model: string, 
/**
 * `None` keeps the entry's key, and an empty one removes it.
 */
key: string | null, };

export type ProviderView = { name: string, 
/**
 * `None` for an entry that cannot be read. `problem` then says why.
 */
api: ChatApi | null, url: string, 
/**
 * Who gets the conversation: the address without its path, or `None` for this computer.
 */
site: string | null, model: string, hasKey: boolean, 
/**
 * The model is asked for values for a tool's form.
 */
proposes: boolean, 
/**
 * The model may search shared memory.
 */
searchesMemory: boolean, problem: string | null, };

export type QuestionBody = { "type": "signIn", link: LinkModel, scopes: Array<string>, stage: SignInStage, } | { "type": "form", form: FormModel, draft: Draft, } | { "type": "review", form: FormModel, draft: Draft, leading: number, 
/**
 * As `SetDeclineNote` left it. Only `DeclineWithNote` sends a note, of at most `longest_note` characters.
 */
note: string, longestNote: number, 
/**
 * `StopReviewing` has switched this tool's reviews off, and `ResumeReviewing` can undo that.
 */
hasStoppedReviews: boolean, terms: ReviewTerms, 
/**
 * What an agent says of the call that it wants approved.
 */
remark: string, } | { "type": "switchProtocol", to: Protocol, } | { "type": "link", link: LinkModel, opened: boolean, } | { "type": "missingPanel", handlerType: string, };

/**
 * The conversation that a question comes from.
 */
export type QuestionChat = { conversation: string, 
/**
 * An agent asks, and no server does.
 */
isAgent: boolean, };

/**
 * The outside client behind a question.
 */
export type QuestionClient = { name: string, 
/**
 * The path of its project.
 */
folder: string | null, 
/**
 * The client was told to come back later. An answer still takes effect.
 */
movedOn: boolean, 
/**
 * Set when it is Midcall's own chat.
 */
chat: QuestionChat | null, };

export type QuestionView = { id: number, attempt: Attempt, server: string, 
/**
 * The call that asks, its tool's title and its AI app, each only if it is known.
 */
call: number | null, tool: string | null, client: QuestionClient | null, arguments: Array<ShownArgument>, 
/**
 * Several calls may be asking. `candidates` lists them, unless they are too many.
 */
isCallUnknown: boolean, candidates: Array<Candidate>, 
/**
 * One of them has been stopped, and an answer could still make its tool act.
 */
mayBeStopped: boolean, message: string, askedAt: number, 
/**
 * Why the question does not start out empty.
 */
returned: Returned | null, restorable: Restorable | null, 
/**
 * The server asks again for a page that the person has opened and moved on from.
 */
isPageUnfinished: boolean, 
/**
 * These two are as `PutOff` and `SetKeep` left them. As with an edit, no event follows those.
 */
putOff: boolean, keep: Keep, body: QuestionBody, panel: PanelState | null, 
/**
 * Only a server's form has it, and only while memory is on for that server.
 */
memory: Recall | null, 
/**
 * The fields under which other agents' memories may be quoted.
 */
quoted: Array<number>, };

/**
 * What memory has for one form. None of it is sent unless it is in the submitted draft.
 */
export type Recall = { 
/**
 * What is filled in, in the form's order. A field's entry in the question's draft comes before this.
 */
known: Array<Known>, 
/**
 * By field, and then the best first.
 */
offers: Array<OfferedValue>, 
/**
 * Some field's answer may be kept.
 */
canRemember: boolean, 
/**
 * What is kept also goes to shared memory.
 */
isShared: boolean, 
/**
 * The question may get a standing answer.
 */
canStand: boolean, 
/**
 * The form has been on screen, so it gains nothing more.
 */
shown: boolean, };

/**
 * Something that another agent knows about the person. Anyone with the key can write one.
 */
export type Recollection = { text: string, 
/**
 * Where the service says that it came from.
 */
source: string | null, };

export type RegistryEntry = { about: About, deprecated: boolean, 
/**
 * Its `server.json`, for `openInstall`.
 */
document: string, };

export type RegistryPage = { entries: Array<RegistryEntry>, 
/**
 * The cursor of the next page.
 */
next: string | null, };

export type RegistrySetting = { url: string, isDefault: boolean, };

/**
 * One value of one field, or one standing answer.
 */
export type Remembered = { id: MemoryId, server: string, standing: boolean, 
/**
 * The field's label. A standing answer has none.
 */
label: string | null, 
/**
 * The question that got the answer, as far as that is known.
 */
tool: string | null, message: string | null, 
/**
 * Those of the call, in a few words.
 */
arguments: string | null, 
/**
 * The only folder in which it counts.
 */
folder: string | null, 
/**
 * It is only ever offered, and never filled in.
 */
offered: boolean, 
/**
 * It came from shared memory.
 */
shared: boolean, 
/**
 * It is from an earlier command or address of its server, and not in use.
 */
setAside: boolean, 
/**
 * The value in a few words. For a standing answer: "Decline", "Confirm", or each field with its value.
 */
text: string, 
/**
 * False when there is no field to edit.
 */
editable: boolean, uses: number, usedAt: number, };

/**
 * Requests that have a value to return use their own name here. The others reply `Done`.
 */
export type Reply = { "type": "done" } | { "type": "readServers", "value": Array<ServerDraft> } | { "type": "openServer", "value": ServerDraft } | { "type": "mergeServer", "value": ServerDraft } | { "type": "saveServers", "value": Array<Approval> } | { "type": "previewServers", "value": SavePreview } | { "type": "hasSecret", "value": boolean } | { "type": "guessSecret", "value": boolean } | { "type": "isSecretName", "value": boolean } | { "type": "addDemo", "value": Target } | { "type": "addSignInDemo", "value": string } | { "type": "signOut", "value": SignedOut } | { "type": "openArguments", "value": { form: FormModel, draft: Draft, 
/**
 * The text that stands in the form's place.
 */
json: string | null, } } | { "type": "arguments", "value": ArgumentsReply } | { "type": "readImport", "value": ImportView } | { "type": "openImportInputs", "value": FormModel } | { "type": "previewImport", "value": SavePreview } | { "type": "saveImport", "value": Array<Approval> } | { "type": "listApps", "value": Array<AppView> } | { "type": "chooseProject", "value": string | null } | { "type": "previewConnect", "value": ConnectPreview } | { "type": "connectApp", "value": Array<string> } | { "type": "undoConnect", "value": string } | { "type": "openRemoval", "value": BundleData | null } | { "type": "openInstall", "value": InstallOffer | null } | { "type": "chooseInstall", "value": InstallForm } | { "type": "install", "value": InstallStep } | { "type": "openRegistry", "value": RegistrySetting } | { "type": "setRegistry", "value": RegistrySetting } | { "type": "searchRegistry", "value": RegistryPage } | { "type": "edit", "value": FieldCheck } | { "type": "switchView", "value": Input } | { "type": "startCall", "value": number } | { "type": "runAgain", "value": number } | { "type": "results", "value": ResultView } | { "type": "readTypedText", "value": string } | { "type": "openPanel", "value": PanelFrame } | { "type": "readPanelState", "value": string | null } | { "type": "readSourceMap", "value": string | null } | { "type": "pickFiles", "value": Array<string> } | { "type": "choosePack", "value": string | null } | { "type": "installPack", "value": PackInstall } | { "type": "app", "value": AppReply } | { "type": "listWrapped", "value": Array<WrappedServer> } | { "type": "openGateway", "value": GatewaySettings } | { "type": "valuesToKeep", "value": Array<ValueToKeep> } | { "type": "listSetAside", "value": Array<SetAside> } | { "type": "listMemory", "value": MemoryPage } | { "type": "sync", "value": SyncStatus } | { "type": "openRemembered", "value": { form: FormModel, draft: Draft, } } | { "type": "exportMemory", "value": string | null } | { "type": "listActivity", "value": ActivityPage } | { "type": "openActivity", "value": Timeline } | { "type": "runActivityAgain", "value": number } | { "type": "exportActivity", "value": string | null } | { "type": "saveAsTest", "value": SavedTest | null } | { "type": "openPlayground", "value": PlaygroundView } | { "type": "tryPlayground", "value": PlaygroundAnswer } | { "type": "chat", "value": ChatReply } | { "type": "author", "value": AuthorReply } | { "type": "sharedMemory", "value": SharedMemoryReply } | { "type": "readLog", "value": LogView } | { "type": "readLink", "value": LinkModel };

export type Request = { "type": "chat", request: ChatRequest, } | { "type": "author", request: AuthorRequest, } | { "type": "sharedMemory", request: SharedMemoryRequest, } | { "type": "readServers", text: string, } | { "type": "openServer", name: string, } | { "type": "saveServers", servers: Array<ServerDraft>, replaces: string | null, approved: Array<string>, } | { "type": "mergeServer", name: string, draft: ServerDraft, prefer: Version, } | { "type": "chooseServerFolder", name: string, } | { "type": "previewServers", servers: Array<ServerDraft>, replaces: string | null, } | { "type": "hasSecret", name: string, } | { "type": "guessSecret", name: string, value: string, } | { "type": "enableServer", name: string, enabled: boolean, } | { "type": "restartServer", name: string, } | { "type": "openRemoval", name: string, } | { "type": "removeServer", name: string, } | { "type": "removeServerAndData", name: string, } | { "type": "addDemo" } | { "type": "addSignInDemo" } | { "type": "signIn", name: string, } | { "type": "signOut", name: string, } | { "type": "setSignIn", name: string, setting: SignInSetting, } | { "type": "refreshLists" } | { "type": "retryKeyring" } | { "type": "readImport", source: ImportSource, } | { "type": "openImportInputs", id: number, picked: Array<number>, } | { "type": "previewImport", id: number, picked: Array<number>, draft: Draft, switches: { [key in string]: boolean }, } | { "type": "saveImport", id: number, picked: Array<number>, draft: Draft, switches: { [key in string]: boolean }, approved: Array<string>, } | { "type": "listApps" } | { "type": "chooseProject" } | { "type": "previewConnect", app: string, wishes: ConnectWishes, } | { "type": "connectApp", id: number, } | { "type": "undoConnect", app: string, } | { "type": "deleteBackup", app: string, path: string, } | { "type": "openInstall", source: ImportSource, } | { "type": "chooseInstall", id: number, way: number, } | { "type": "install", id: number, name: string, draft: Draft, switches: { [key in string]: boolean }, approved: Array<string> | null, } | { "type": "closeInstall", id: number, } | { "type": "openRegistry" } | { "type": "setRegistry", url: string, } | { "type": "searchRegistry", query: string, cursor: string | null, } | { "type": "openArguments", target: Target, } | { "type": "arguments", target: Target, request: ArgumentsRequest, } | { "type": "edit", form: FormRef, field: number, input: Input, } | { "type": "switchView", form: FormRef, field: number, input: Input, } | { "type": "startCall", target: Target, draft: Draft, } | { "type": "stopCall", id: number, } | { "type": "runAgain", id: number, } | { "type": "dismissCall", id: number, } | { "type": "results", request: ResultRequest, } | { "type": "answer", id: number, attempt: Attempt, answer: Answer, } | { "type": "answerAndKeep", id: number, attempt: Attempt, answer: Answer, keep: Keep, } | { "type": "recall", id: number, } | { "type": "declineAll", server: string, through: number | null, } | { "type": "setKeep", id: number, keep: Keep, } | { "type": "setDeclineNote", id: number, note: string, } | { "type": "stopReviewing", id: number, } | { "type": "resumeReviewing", id: number, } | { "type": "isSecretName", name: string, } | { "type": "putOff", ids: Array<number>, } | { "type": "restoreDraft", id: number, } | { "type": "readTypedText", id: number, } | { "type": "openPanel", subject: PanelSubject, } | { "type": "answerPanel", frame: string, result: string, } | { "type": "keepPanelState", frame: string, state: string | null, } | { "type": "readPanelState", frame: string, } | { "type": "readSourceMap", frame: string, } | { "type": "pickFiles", frame: string, choice: FileChoice, } | { "type": "closePanel", frame: string, fault: string | null, } | { "type": "showPanel", id: number, shown: boolean, } | { "type": "choosePack", folder: boolean, } | { "type": "installPack", path: string, replace: boolean, } | { "type": "enablePack", id: string, enabled: boolean, } | { "type": "removePack", id: string, } | { "type": "setPackAccess", pack: string, server: string, identity: string, access: Access, } | { "type": "app", request: AppRequest, } | { "type": "listWrapped" } | { "type": "changeWrapped", name: string, change: WrappedChange, } | { "type": "openGateway" } | { "type": "offerServer", name: string, offered: boolean, } | { "type": "setReview", server: string, tool: string, setting: ReviewSetting, } | { "type": "valuesToKeep", id: number, draft: Draft, } | { "type": "sync", request: SyncRequest, } | { "type": "listSetAside" } | { "type": "decideOnSetAside", id: SetAsideId, choice: SetAsideChoice, } | { "type": "listMemory", filter: MemoryFilter, limit: number, } | { "type": "openRemembered", id: MemoryId, } | { "type": "saveRemembered", id: MemoryId, draft: Draft, } | { "type": "forget", what: Forget, } | { "type": "enableMemory", server: string, enabled: boolean, } | { "type": "exportMemory", filter: MemoryFilter, } | { "type": "dismissStorageTrouble", id: number, } | { "type": "listActivity", filter: ActivityFilter, limit: number, } | { "type": "openActivity", id: string, } | { "type": "runActivityAgain", id: string, } | { "type": "exportActivity", id: string | null, filter: ActivityFilter, } | { "type": "saveAsTest", id: string, } | { "type": "clearActivity" } | { "type": "keepActivityValues", enabled: boolean, } | { "type": "openPlayground", text: string, } | { "type": "tryPlayground", id: number, draft: Draft, } | { "type": "readLink", url: string, } | { "type": "openLink", url: string, } | { "type": "readLog" };

/**
 * What was typed into the same fields for another call. `RestoreDraft` takes it.
 */
export type Restorable = { from: number, 
/**
 * The start of that question's message.
 */
summary: string, };

export type ResultRequest = { "type": "read", id: number, };

export type ResultView = { isError: boolean, blocks: Array<Block>, 
/**
 * `structuredContent` as JSON, which is indented unless it has many values.
 */
structured: string | null, 
/**
 * The size in bytes of a large result, whose blocks and structure are left out until they are asked for.
 */
withheld?: number, };

export type Returned = { "type": "notSent", reason: string, action: Action, } | { "type": "unsure", reason: string, action: Action, } | { "type": "restored", mayHaveArrived: boolean, };

/**
 * With values, a missing `before` is an added argument, and a missing `after` a removed one.
 */
export type ReviewEdit = { name: string, before: string | null, after: string | null, };

export type ReviewSetting = { "type": "default" } | { "type": "never" } | { "type": "always", first: Array<MarkedArgument>, };

/**
 * What a review lets the person do besides Run and Decline. An agent's approval may allow less than all.
 */
export type ReviewTerms = { takesEdits: boolean, takesNote: boolean, 
/**
 * The tool's reviews can be switched off.
 */
canStop: boolean, };

export type SavePreview = { approvals: Array<Approval>, values: Array<EntryValue>, namedSecrets: Array<NamedSecret>, };

export type SavedTest = { 
/**
 * Runs it, in a POSIX shell.
 */
command: string, 
/**
 * It fails until these are set.
 */
variables: Array<string>, 
/**
 * False if it would pass with a reworded question.
 */
checksWording: boolean, };

/**
 * An entry as the settings screen edits it.
 */
export type ServerDraft = { name: string, address: AddressDraft, protocol: Protocol, 
/**
 * Seconds, as typed. Empty means the default.
 */
timeout: string, 
/**
 * `None` leaves the entry's `oauth` as it is.
 */
signIn: SignInDraft | null, 
/**
 * The other keys of a pasted entry, as JSON text. The UI passes it back untouched.
 */
otherKeys: string | null, 
/**
 * The saved entry as it was when the editor opened it, as JSON text. The UI passes it back untouched.
 */
opened: string | null, switches: { [key in string]: boolean }, 
/**
 * New values for the `${secret:…}` that it names. An empty one changes nothing.
 */
secretValues: { [key in string]: string }, };

export type ServerLogKind = "stderr" | "stdout" | "message" | "sent" | "received" | "status";

export type ServerLogLine = { 
/**
 * Counts up from 1, across all servers.
 */
id: number, at: number, kind: ServerLogKind, 
/**
 * A message's level, such as `warning`.
 */
level: string | null, 
/**
 * The name that a message gives for its source.
 */
logger: string | null, 
/**
 * It may be empty, and a message may have several lines. One that was cut ends with `…`.
 */
text: string, };

export type ServerLogPage = { 
/**
 * Oldest first.
 */
lines: Array<ServerLogLine>, 
/**
 * The id of the oldest line that is still kept, for each kind that has any.
 */
keptFrom: { [key in ServerLogKind]?: number }, 
/**
 * Older lines have made room for newer ones.
 */
hasLostLines: boolean, };

export type ServerState = { "type": "disabled" } | { "type": "connecting" } | { "type": "needsSignIn" } | { "type": "needsFolder", cause: string, } | { "type": "connected", 
/**
 * The negotiated revision, such as `2025-11-25`.
 */
protocol: string, 
/**
 * What the server calls itself, with its version.
 */
product: string | null, } | { "type": "failed", cause: string, step: ConnectionStep, 
/**
 * What to try next.
 */
advice: string, stderr: Array<string>, 
/**
 * When Midcall tries again by itself, in milliseconds since the Unix epoch.
 */
retryAt: number | null, };

export type ServerView = { name: string, 
/**
 * The command line or the URL, without secrets.
 */
address: string, isRemote: boolean, state: ServerState, 
/**
 * `None` for a server that has shown no sign of using sign-in.
 */
signIn: SignInState | null, demo: Demo | null, 
/**
 * `None` unless it is restarted when its files change.
 */
watch: WatchView | null, };

/**
 * The answers that a server got under one earlier command or address.
 */
export type SetAside = { id: SetAsideId, answers: number, usedAt: number, 
/**
 * The person has seen the offer to carry them over to the present command, and left them.
 */
dismissed: boolean, };

export type SetAsideChoice = "carryOver" | "dismiss";

export type SetAsideId = { server: string, 
/**
 * The folder of a wrapped server. An entry of `mcp.json` has none.
 */
folder: string | null, wrapped: boolean, identity: string, };

/**
 * One of the forms that a value can take.
 */
export type Shape = { option: ChoiceOption, control: Control, };

export type SharedMemoryReply = { "type": "done" } | { "type": "open", "value": SharedMemoryView } | { "type": "quotes", "value": Array<FieldQuotes> };

export type SharedMemoryRequest = { "type": "open" } | { "type": "test", draft: AccountDraft, } | { "type": "save", draft: AccountDraft, } | { "type": "disconnect" } | { "type": "setQuoting", on: boolean, } | { "type": "letModelSearch", provider: string, on: boolean, } | { "type": "quotes", id: number, };

export type SharedMemoryView = { "type": "off" } | { "type": "unfit", problem: string, } | { "type": "on", api: MemoryApi, url: string, user: string, store: string, hasKey: boolean, quotes: boolean, };

export type SharedServer = { name: string, on: boolean, 
/**
 * False where a variable hides which program or host it is.
 */
canShare: boolean, 
/**
 * How many answers `SendEarlier` would send.
 */
earlier: number, 
/**
 * Answers were forgotten or replaced, and sharing was turned off before the service heard of it.
 */
hasHeldChanges: boolean, };

/**
 * Enough to tell calls apart: shortened, and with secrets masked.
 */
export type ShownArgument = { name: string, value: string, };

/**
 * An entry's `oauth` as the settings screen edits it. An empty text means the default.
 */
export type SignInDraft = { isOff: boolean, clientId: string, clientSecret: string, clientMetadataUrl: string, 
/**
 * With spaces between them.
 */
scopes: string, redirectUri: string, callbackPort: string, 
/**
 * A `name=value` on each line.
 */
params: string, assumePkce: boolean, issuer: string, resource: string, omitsResource: boolean, };

/**
 * The one key of an entry's `oauth` that gets a sign-in past the check that stopped it.
 */
export type SignInSetting = { "type": "assumePkce" } | { "type": "issuer", issuer: string, } | { "type": "resource", resource: string, } | { "type": "noResource" };

export type SignInStage = { "type": "ready" } | { "type": "waiting", url: string, 
/**
 * Where the browser is to come back to. A provider that does not know it shows an error, and never does.
 */
redirectUri: string, 
/**
 * Why the browser did not open. The URL still works.
 */
browserProblem: string | null, 
/**
 * A reply came with the wrong `state`, and was ignored.
 */
strayReply: boolean, } | { "type": "failed", cause: string, setting: SignInSetting | null, };

export type SignInState = { "type": "signedOut" } | { "type": "signedIn", 
/**
 * The host that signed the person in.
 */
site: string, scopes: Array<string>, } | { "type": "blocked", cause: string, setting: SignInSetting | null, } | { "type": "unreadable" };

export type SignedOut = { "type": "wasNotSignedIn" } | { "type": "forgotten", warning: string | null, };

export type SkippedServer = { name: string, reason: string, };

export type SourceView = { app: string | null, file: string | null, 
/**
 * Why an app's file cannot be read.
 */
error: string | null, servers: Array<FoundServer>, skipped: Array<SkippedServer>, };

export type Starter = { "type": "window" } | { "type": "commandLine" } | { "type": "app" } | { "type": "client", name: string, folder?: string, };

export type Step = { at: number, what: Happened, frames: Array<Frame>, stderr: Array<string>, findings: Array<FieldMessage>, };

/**
 * Something wrong with a database. Questions can be answered all the same.
 */
export type StorageTrouble = { id: number, 
/**
 * Names the cause, what is affected and what to do.
 */
message: string, };

/**
 * Each is answered with the [`SyncStatus`] after it.
 */
export type SyncRequest = { "type": "status" } | { "type": "switch", server: string, on: boolean, } | { "type": "sendEarlier", server: string, } | { "type": "syncNow" };

export type SyncStatus = { 
/**
 * `mcp.json` names a service and a user.
 */
hasAccount: boolean, 
/**
 * The entries of `mcp.json` whose memory is on.
 */
servers: Array<SharedServer>, 
/**
 * When the service's records were last read, since launch.
 */
syncedAt: number | null, 
/**
 * Why the last attempt failed.
 */
trouble: string | null, 
/**
 * The oldest of the changes that have not arrived.
 */
waiting: Array<WaitingChange>, waitingInAll: number, 
/**
 * How many changes wait for a user or a service that is no longer the one in use.
 */
waitingElsewhere: number, 
/**
 * How many of the service's records failed Midcall's checks.
 */
ignored: number, };

/**
 * One item of one server.
 */
export type Target = { server: string, kind: ItemKind, name: string, };

export type Timeline = { call: ActivityRow, steps: Array<Step>, 
/**
 * False once only the outline is left: no frames, stderr, messages or values.
 */
hasValues: boolean, 
/**
 * How many frames, lines, values and steps were left out, for a call that outgrew its share of the buffer.
 */
leftOut: number, 
/**
 * Other calls were running while the server printed, so its stderr may be theirs.
 */
sharesOutput: boolean, 
/**
 * The AI app's folder that the server ran in, and would run in again.
 */
folder?: string, 
/**
 * The same call as `midcall call …`, for a POSIX shell. Only a tool whose arguments are at hand has one.
 */
command: string | null, 
/**
 * False when the arguments are gone, or were kept with a secret masked.
 */
canRunAgain: boolean, };

export type ToolChoice = { "type": "all" } | { "type": "only", names: Array<string>, };

export type ToolReview = { name: string, title: string, destructive: boolean, arguments: Array<string>, setting: ReviewSetting, 
/**
 * Whether [`ReviewSetting::Default`] means a review for this tool.
 */
reviewedByDefault: boolean, };

export type TurnState = { "type": "idle" } | { "type": "running", status: string | null, };

export type Unsent = { "type": "answer", label: string, text: string, } | { "type": "withdrawal", answers: number, };

/**
 * What Remember would do with one field of a draft.
 */
export type ValueToKeep = { field: number, 
/**
 * `None` for a value that is never kept, such as a secret.
 */
text: string | null, 
/**
 * The same question will come with it filled in. Otherwise it will be offered.
 */
fills: boolean, 
/**
 * Its server's answers are shared, but this one will not be.
 */
stays: boolean, };

/**
 * One side of a conflict.
 */
export type Version = "editor" | "file";

export type WaitingChange = { id: string, server: string, what: Unsent, 
/**
 * Set where the cause lies with this change alone.
 */
trouble: string | null, };

export type WatchView = { 
/**
 * Each a file, or a phrase such as "*.py in /srv/tool and its subfolders".
 */
watched: Array<string>, 
/**
 * Why less is watched than the person may expect.
 */
warning: string | null, };

export type WrappedChange = { "type": "review", tool: string, setting: ReviewSetting, } | { "type": "memory", on: boolean, } | { "type": "protocol", protocol: Protocol, };

export type WrappedServer = { name: string, 
/**
 * Its command line, if it has connected since launch. The same goes for its tools.
 */
address: string | null, tools: Array<ToolReview>, uses: Array<WrappedUse>, memory: boolean, protocol: Protocol, 
/**
 * Why its settings cannot be read.
 */
problem: string | null, };

/**
 * An AI app that is running the server now.
 */
export type WrappedUse = { app: string, folder: string | null, };
