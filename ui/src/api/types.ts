// Generated from the host's Rust types by `cargo xtask types`. Do not edit.

export type AddressDraft = { "type": "command", commandLine: string, cwd: string, env: Array<Pair>, } | { "type": "url", url: string, headers: Array<Pair>, };

export type Answer = { "type": "submit", draft: Draft, } | { "type": "open" } | { "type": "continue" } | { "type": "decline" } | { "type": "cancel" };

/**
 * A command as it would run, with control and bidi characters made visible.
 */
export type Approval = { server: string, command: string, cwd: string | null, 
/**
 * `NAME=value` lines, secret values masked.
 */
env: Array<string>, token: string, };

export type Block = { "type": "text", text: string, } | { "type": "json", text: string, } | { "type": "image", mimeType: string, data: string, } | { "type": "audio", mimeType: string, data: string, } | { "type": "resource", uri: string, mimeType: string | null, size: number, body: Block | null, } | { "type": "resourceLink", uri: string, title: string, description: string | null, } | { "type": "message", role: string, body: Block, };

export type CallState = { "type": "running", progress: Progress | null, asking: boolean, } | { "type": "done", result: ResultView, } | { "type": "failed", message: string, } | { "type": "stopped" };

export type CallView = { id: number, target: Target, title: string, 
/**
 * Milliseconds since the Unix epoch.
 */
startedAt: number, endedAt: number | null, state: CallState, offer: Offer | null, };

/**
 * All that one server offers, every page of it.
 */
export type Catalog = { server: string, items: Array<CatalogItem>, 
/**
 * The lists that could not be read, and why.
 */
problems: Array<string>, };

export type CatalogItem = { kind: ItemKind, 
/**
 * A tool's or prompt's name, a resource's URI, or a URI template.
 */
name: string, title: string, description: string | null, readOnly: boolean, destructive: boolean, };

export type ChoiceOption = { label: string, description?: string, };

export type ConfigView = { path: string, 
/**
 * Why the file cannot be read, with its line. The last good servers go on, and edits are refused.
 */
error: string | null, };

export type Control = { "type": "text", multiline: boolean, format: string | null, placeholder: string | null, } | { "type": "secret" } | { "type": "date" } | { "type": "dateTime" } | { "type": "number", integer: boolean, } | { "type": "boolean" } | { "type": "choice", options: Array<ChoiceOption>, } | { "type": "multiChoice", options: Array<ChoiceOption>, } | { "type": "list", item: Control, } | { "type": "json", placeholder: string | null, };

/**
 * Gregorian date segments as typed. Any may be empty.
 */
export type DateParts = { year: string, month: string, day: string, };

/**
 * The inputs of the fields that were touched, by field index.
 */
export type Draft = Array<[number, Input]>;

export type EndedQuestion = { id: number, server: string, tool: string | null, 
/**
 * The start of the message.
 */
summary: string, endedAt: number, outcome: Outcome, };

export type ErrorCode = "invalid" | "config" | "unknownServer" | "gone" | "connection" | "system";

export type Event = { "type": "snapshot", config: ConfigView, servers: Array<ServerView>, catalogs: Array<Catalog>, questions: Array<QuestionView>, ended: Array<EndedQuestion>, calls: Array<CallView>, keyring: KeyringTrouble | null, } | { "type": "keyring", keyring: KeyringTrouble | null, } | { "type": "config", config: ConfigView, } | { "type": "servers", servers: Array<ServerView>, } | { "type": "catalog", catalog: Catalog, } | { "type": "question", question: QuestionView, } | { "type": "questionEnded", ended: EndedQuestion, } | { "type": "call", call: CallView, } | { "type": "callRemoved", id: number, };

export type Field = { name: string, 
/**
 * The title, or else the property name.
 */
label: string, description?: string, required: boolean, 
/**
 * The field's limits in a few words, such as "0 to 40" or "up to 2".
 */
limits?: string, control: Control, 
/**
 * The default, as the control shows it.
 */
initial?: Input, };

/**
 * The verdict on one control's input.
 */
export type FieldCheck = { error: string | null, 
/**
 * Something to know that is no error, such as that the default applies.
 */
note: string | null, };

/**
 * A problem with an answer or, as a finding, with a request. `field` is a property name, or empty for the whole.
 */
export type FieldMessage = { field: string, message: string, };

/**
 * A form's fields, in wire order.
 */
export type FormModel = { fields: Array<Field>, };

export type FormRef = { "type": "question", id: number, } | { "type": "arguments", target: Target, };

export type HostError = { code: ErrorCode, 
/**
 * A sentence that names the cause and says what to do.
 */
message: string, 
/**
 * For a form, by property name. For a server's entry, by `name`, `address`, `env`, `headers` or `timeout`.
 */
fields: Array<FieldMessage>, };

/**
 * What a control holds, exactly as the person left it, valid or not.
 */
export type Input = { "type": "text", text: string, } | { "type": "number", text: string, decimal: string, } | { "type": "boolean", value: boolean | null, } | { "type": "choice", picked: Array<number>, } | { "type": "date", date: DateParts, } | { "type": "dateTime", date: DateParts, hour: string, minute: string, second: string, offsetMinutes: number, } | { "type": "list", rows: Array<Input>, };

export type ItemKind = "tool" | "prompt" | "resource" | "template";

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
 * An http(s) URL split for display: `before`, `domain` and `after` join to the exact URL that would open.
 */
export type LinkModel = { before: string, 
/**
 * The registrable domain, or else the whole host.
 */
domain: string, after: string, warnings: Array<string>, };

/**
 * A way out of a failure that only the person may choose.
 */
export type Offer = { "type": "switchProtocol", to: Protocol, } | { "type": "runAgain" };

export type Outcome = { "type": "accepted" } | { "type": "declined" } | { "type": "cancelled" } | { "type": "withdrawn", reason: string, } | { "type": "refused", reason: string, } | { "type": "undelivered", reason: string, };

export type Pair = { name: string, value: string, 
/**
 * Saving moves the value to the keyring. One that is already there shows only as `${secret:NAME}`.
 */
secret: boolean, };

export type Progress = { done: number | null, total: number | null, message: string | null, };

/**
 * The `protocol` key of an entry.
 */
export type Protocol = "auto" | "2025-11-25" | "2026-07-28";

export type QuestionBody = { "type": "form", form: FormModel, draft: Draft, } | { "type": "link", link: LinkModel, opened: boolean, } | { "type": "missingPanel", handlerType: string, };

export type QuestionView = { id: number, server: string, 
/**
 * The call that asks, and its tool's title. Over stdio, a 2025 server with several calls running leaves it unknown.
 */
call: number | null, tool: string | null, message: string, askedAt: number, 
/**
 * Why an earlier answer to this question did not reach the server. That answer is in the draft.
 */
undelivered: string | null, body: QuestionBody, };

/**
 * Requests that have a value to return use their own name here. The others reply `Done`.
 */
export type Reply = { "type": "done" } | { "type": "readServers", "value": Array<ServerDraft> } | { "type": "openServer", "value": ServerDraft } | { "type": "saveServers", "value": Array<Approval> } | { "type": "guessSecret", "value": boolean } | { "type": "addDemo", "value": Target } | { "type": "openArguments", "value": { form: FormModel, draft: Draft, } } | { "type": "edit", "value": FieldCheck } | { "type": "startCall", "value": number } | { "type": "runAgain", "value": number } | { "type": "readLink", "value": LinkModel };

export type Request = { "type": "readServers", text: string, } | { "type": "openServer", name: string, } | { "type": "saveServers", servers: Array<ServerDraft>, replaces: string | null, approved: Array<string>, } | { "type": "guessSecret", name: string, value: string, } | { "type": "enableServer", name: string, enabled: boolean, } | { "type": "restartServer", name: string, } | { "type": "removeServer", name: string, } | { "type": "addDemo" } | { "type": "retryKeyring" } | { "type": "openArguments", target: Target, } | { "type": "edit", form: FormRef, field: number, input: Input, } | { "type": "startCall", target: Target, draft: Draft, } | { "type": "stopCall", id: number, } | { "type": "runAgain", id: number, } | { "type": "dismissCall", id: number, } | { "type": "answer", id: number, answer: Answer, } | { "type": "declineAll", server: string, } | { "type": "readLink", url: string, } | { "type": "openLink", url: string, };

export type ResultView = { isError: boolean, blocks: Array<Block>, 
/**
 * `structuredContent` as indented JSON.
 */
structured: string | null, };

/**
 * An entry as the settings screen edits it.
 */
export type ServerDraft = { name: string, address: AddressDraft, protocol: Protocol, 
/**
 * Seconds, as typed. Empty means the default.
 */
timeout: string, 
/**
 * The other keys of a pasted entry, as JSON text. The UI passes it back untouched.
 */
otherKeys: string | null, };

export type ServerState = { "type": "disabled" } | { "type": "connecting" } | { "type": "connected", 
/**
 * The negotiated revision, such as `2025-11-25`.
 */
protocol: string, 
/**
 * What the server calls itself, with its version.
 */
product: string | null, } | { "type": "failed", cause: string, stderr: Array<string>, 
/**
 * When Midcall tries again by itself, in milliseconds since the Unix epoch.
 */
retryAt: number | null, };

export type ServerView = { name: string, 
/**
 * The command line or the URL.
 */
address: string, state: ServerState, };

/**
 * One item of one server.
 */
export type Target = { server: string, kind: ItemKind, name: string, };
