//! `midcall import`: adds servers from a file, a link or the other apps on this computer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use midcall_form::{Draft, visible};
use midcall_host::api::{
    Answer, Approval, EntryValue, FormRef, FoundServer, ImportId, ImportSource, SavePreview, SkippedServer,
};
use midcall_host::{Choice, ErrorCode, Host, shell};
use serde_json::{Map, Value, json};

use crate::connection::new_host;
use crate::exit::{Failure, Result, Status};
use crate::{files, output, terminal};

#[derive(Args)]
pub(crate) struct ImportArgs {
    /// Settings, a README, a command line or a link, in a file; - is stdin. Without it, the apps on this computer
    file: Option<PathBuf>,
    /// Take only this server; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Show what would be added, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Approve every command without asking
    #[arg(long, short)]
    yes: bool,
    /// Print {"mcpServers", "skipped"}
    #[arg(long)]
    json: bool,
}

struct Import<'a> {
    host: &'a Host,
    args: &'a ImportArgs,
    id: ImportId,
    /// The entries as they would be saved.
    previews: Map<String, Value>,
    added: Map<String, Value>,
    skipped: Vec<SkippedServer>,
    status: Status,
}

pub(crate) async fn run(args: ImportArgs) -> Result<Status> {
    let host = new_host()?;
    let outcome = import(&host, &args).await;
    host.shutdown().await;
    outcome
}

async fn import(host: &Host, args: &ImportArgs) -> Result<Status> {
    let view = host.imports().read(source(args.file.as_deref())?).await?;
    let previews = host.imports().entries(view.id)?;
    let is_wanted = |name: &String| args.only.is_empty() || args.only.contains(name);
    let is_skipped = |name: &String| view.sources.iter().flat_map(|source| &source.skipped).any(|it| it.name == *name);
    if let Some(name) = args.only.iter().find(|name| !previews.contains_key(*name) && !is_skipped(name)) {
        return Err(Failure::usage(format!("No server named \"{name}\" was found. --dry-run lists them.")));
    }
    let mut import =
        Import { host, args, id: view.id, previews, added: Map::new(), skipped: Vec::new(), status: Status::Done };
    for source in view.sources {
        let file = source.file.unwrap_or_default();
        if let Some(app) = &source.app {
            output::note(&format!("{app} ({file})"));
        }
        if let Some(reason) = source.error {
            import.skip(file, reason);
        }
        for server in source.servers.iter().filter(|server| is_wanted(&server.name)) {
            if let Some(reason) = import.try_to_add(server).await? {
                import.skip(server.name.clone(), reason);
            }
        }
        source.skipped.into_iter().filter(|it| is_wanted(&it.name)).for_each(|it| import.skip(it.name, it.reason));
    }
    import.finish()
}

fn source(file: Option<&Path>) -> Result<ImportSource> {
    let Some(file) = file else { return Ok(ImportSource::AppsAndProject { project: std::env::current_dir()? }) };
    let unreadable = |cause: std::io::Error| Failure::usage(format!("Cannot read {}: {cause}", files::name(file)));
    if files::is_stdin(file) {
        return Ok(ImportSource::Bytes { bytes: files::read_stdin().map_err(unreadable)?, file: None });
    }
    match file.to_str().filter(|text| !file.exists() && (text.contains("://") || text.contains(":mcp/install"))) {
        Some(link) => Ok(ImportSource::Text { text: link.to_owned() }),
        None => Ok(ImportSource::Bytes {
            bytes: midcall_import::read_file(file).map_err(unreadable)?,
            file: Some(std::path::absolute(file)?),
        }),
    }
}

impl Import<'_> {
    fn skip(&mut self, name: String, reason: String) {
        output::note(&format!("Skipped {}: {}", visible(&name), visible(&reason)));
        self.skipped.push(SkippedServer { name, reason });
    }

    /// Gives the reason when it is not added.
    async fn try_to_add(&mut self, server: &FoundServer) -> Result<Option<String>> {
        let (host, id, name) = (self.host, self.id, &server.name);
        let asks = !self.args.yes && !self.args.dry_run;
        let mut choice = Choice::new(id, vec![server.key]);
        let model = host.imports().form(id, &choice.picked)?;
        if asks && terminal::is_attended() && !model.fields.is_empty() {
            output::note(&format!("{name} needs some values: {}", server.address));
            let form = terminal::Form {
                host,
                form: FormRef::Import { id },
                model: &model,
                draft: Draft::default(),
                memory: Default::default(),
                keep: &mut Default::default(),
            };
            let Answer::Submit { draft } = form.ask(&[], terminal::Walk::Every).await? else {
                return Ok(Some("Its values were not given.".into()));
            };
            choice.draft = Some(draft);
        }
        let SavePreview { approvals, values, .. } = match host.imports().preview(&choice).await {
            Err(error) if error.code == ErrorCode::Invalid => return Ok(Some(error.message)),
            preview => preview?,
        };
        output::note(&describe(server, approvals.first(), &values));
        if choice.draft.is_none() {
            for secret in unset_secrets(name, &self.previews[name]) {
                output::note(&format!("  It needs: {}", shell::midcall("secret set", &[&secret], &[])));
            }
        }
        if self.args.dry_run {
            self.added.insert(name.clone(), self.previews[name].clone());
            return Ok(None);
        }
        if asks && !terminal::is_attended() {
            self.status = Status::Unanswered;
            return Ok(Some("There is no terminal to ask at. Check it, and approve it with --yes.".into()));
        }
        if asks && !terminal::approve(name, !approvals.is_empty()).await? {
            return Ok(Some("It was not approved.".into()));
        }
        match host
            .imports()
            .save_for_good(&choice, approvals.into_iter().map(|approval| approval.token).collect())
            .await
        {
            Ok(entries) => self.added.extend(entries),
            Err(error) if error.code == ErrorCode::System => {
                self.status = Status::Failed;
                return Ok(Some(error.message));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(None)
    }

    fn finish(self) -> Result<Status> {
        if self.args.json {
            output::json(&json!({ "mcpServers": self.added, "skipped": self.skipped }))?;
        } else if self.added.is_empty() {
            output::text(if self.skipped.is_empty() { "No servers were found." } else { "Nothing was added." })?;
        } else {
            let names = self.added.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            output::text(&format!("{} {names}.", if self.args.dry_run { "Would add" } else { "Added" }))?;
        }
        Ok(self.status)
    }
}

fn describe(server: &FoundServer, approval: Option<&Approval>, values: &[EntryValue]) -> String {
    let mut lines =
        vec![format!("{}: {}", server.name, approval.map_or(&server.address, |approval| &approval.command))];
    if let Some(approval) = approval {
        lines.extend(approval.cwd.iter().map(|cwd| format!("In {cwd}")));
        lines.extend(approval.env.iter().map(|variable| format!("With {variable}")));
        lines.extend(approval.missing.clone());
    } else {
        let headers = values.iter().filter(|value| value.row.is_some());
        lines.extend(headers.map(|header| format!("With {}: {}", header.label, header.shown)));
    }
    lines.extend(server.notes.iter().cloned());
    lines.join("\n  ")
}

/// The secrets that stand in for inputs that were not asked. Those of the entry's own values start with its name.
fn unset_secrets(server: &str, entry: &Value) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    midcall_import::each_text("", &mut entry.clone(), &mut |_, text| {
        names.extend(midcall_host::secret_names(text).map(str::to_owned));
    });
    names.retain(|name| !name.starts_with(&format!("{server}.")));
    names
}
