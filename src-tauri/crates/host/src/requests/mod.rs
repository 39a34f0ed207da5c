//! Carries out each [`Request`]. One that takes several services has its handler in a file here.

mod arguments;
mod author;
mod calls;
mod connect;
mod forms;
mod memory;
mod panel_state;
mod remove;
mod reviews;
mod saved_test;
mod servers;
mod sign_in;
mod sync;

use midcall_form::Link;

use self::remove::Data;
use crate::activity::Activity;
use crate::api::{FormRef, Keep, Reply, Request, ResultRequest};
use crate::config::guess;
use crate::files::off_thread;
use crate::log_file::LogFile;
use crate::memory::Memory;
use crate::servers::demo;
use crate::{Choice, ErrorCode, Host, HostError, Result, review};

impl Host {
    /// An `Edit` or an `Answer` is done before the first await, so these apply in the order that they are polled.
    pub async fn dispatch(&self, request: Request) -> Result<Reply> {
        self.handle(request).await.map_err(|mut error| {
            if matches!(error.code, ErrorCode::Connection | ErrorCode::SignIn) {
                error.message = self.activity.for_failures().hide(&error.message);
            }
            error
        })
    }

    async fn handle(&self, request: Request) -> Result<Reply> {
        let done = |()| Reply::Done;
        match request {
            Request::Chat { request } => {
                let missing = || HostError::new(ErrorCode::System, "This program has no chat.");
                self.chat.get().ok_or_else(missing)?.clone().handle(request).await.map(Reply::Chat)
            }
            Request::Author { request } => self.for_author(request).await.map(Reply::Author),
            Request::SharedMemory { request } => self.shared_memory().handle(request).await.map(Reply::SharedMemory),
            Request::ReadServers { text } => self.imports.read_servers(&text).map(Reply::ReadServers),
            Request::OpenServer { name } => self.open_server(&name).map(Box::new).map(Reply::OpenServer),
            Request::MergeServer { name, draft, prefer } => {
                self.merge_server(&name, &draft, prefer).map(Box::new).map(Reply::MergeServer)
            }
            Request::ChooseServerFolder { name } => self.choose_server_folder(name).await.map(done),
            Request::SaveServers { servers, replaces, approved } => {
                self.save_servers(servers, replaces, approved).await.map(Reply::SaveServers)
            }
            Request::PreviewServers { servers, replaces } => {
                self.servers.preview(servers, replaces).await.map(Reply::PreviewServers)
            }
            Request::HasSecret { name } => self.has_secret(&name).await.map(Reply::HasSecret),
            Request::GuessSecret { name, value } => Ok(Reply::GuessSecret(guess::is_secret(&name, &value))),
            Request::EnableServer { name, enabled } => self.enable_server(name, enabled).await.map(done),
            Request::RestartServer { name } => self.servers.restart(&name).map(done),
            Request::OpenRemoval { name } => self.open_removal(&name).await.map(Reply::OpenRemoval),
            Request::RemoveServer { name } => self.remove_server(name, Data::Keep).await.map(done),
            Request::RemoveServerAndData { name } => self.remove_server(name, Data::Delete).await.map(done),
            Request::AddSignInDemo => {
                self.servers.change_config(demo::add_with_sign_in).await.map(Reply::AddSignInDemo)
            }
            Request::SignIn { name } => self.sign_in(&name).await.map(done),
            Request::SignOut { name } => self.sign_out(&name).await.map(Reply::SignOut),
            Request::SetSignIn { name, setting } => self.set_sign_in(name, setting).await.map(done),
            Request::RefreshLists => {
                self.servers.all().iter().for_each(|server| server.refresh_lists());
                Ok(Reply::Done)
            }
            Request::AddDemo => self.add_demo().await.map(Reply::AddDemo),
            Request::RetryKeyring => Ok(self.secrets.retry().await.map(done)?),

            Request::ReadImport { source } => self.imports.read(source).await.map(Reply::ReadImport),
            Request::OpenImportInputs { id, picked } => {
                Ok(Reply::OpenImportInputs((*self.imports.form(id, &picked)?).clone()))
            }
            Request::PreviewImport { id, picked, draft, switches } => self
                .imports
                .preview(&Choice { id, picked, draft: Some(draft), switches })
                .await
                .map(Reply::PreviewImport),
            Request::SaveImport { id, picked, draft, switches, approved } => self
                .imports
                .save(&Choice { id, picked, draft: Some(draft), switches }, approved)
                .await
                .map(Reply::SaveImport),
            Request::ListApps => self.list_apps().await.map(Reply::ListApps),
            Request::ChooseProject => self.choose_project().await.map(Reply::ChooseProject),
            Request::PreviewConnect { app, wishes } => {
                self.preview_connect(&app, wishes).await.map(Reply::PreviewConnect)
            }
            Request::ConnectApp { id } => self.connect_app(id).await.map(Reply::ConnectApp),
            Request::UndoConnect { app } => self.undo_connect(&app).await.map(Reply::UndoConnect),
            Request::DeleteBackup { app, path } => self.delete_backup(&app, path).await.map(done),

            Request::OpenInstall { source } => self.installs.open(source).await.map(Reply::OpenInstall),
            Request::ChooseInstall { id, way } => self.installs.choose(id, way).await.map(Reply::ChooseInstall),
            Request::Install { id, name, draft, switches, approved } => {
                self.installs.install(id, &name, &draft, switches, approved).await.map(Reply::Install)
            }
            Request::CloseInstall { id } => {
                self.installs.close(id);
                Ok(Reply::Done)
            }
            Request::OpenRegistry => self.installs.registry_setting().map(Reply::OpenRegistry),
            Request::SetRegistry { url } => self.installs.set_registry(&url).await.map(Reply::SetRegistry),
            Request::SearchRegistry { query, cursor } => {
                self.installs.search_registry(&query, cursor.as_deref()).await.map(Reply::SearchRegistry)
            }

            Request::OpenArguments { target } => self.open_arguments(&target),
            Request::Arguments { target, request } => {
                self.handle_arguments(target, request).await.map(Reply::Arguments)
            }
            Request::Edit { form: FormRef::Question { id }, field, input } => {
                self.questions.edit(id, field, input).map(Reply::Edit)
            }
            Request::Edit { form: FormRef::Arguments { target }, field, input } => {
                self.edit_argument(&target, field, &input).map(Reply::Edit)
            }
            Request::Edit { form, field, input } => self.check_input(&form, field, &input).map(Reply::Edit),
            Request::SwitchView { form, field, input } => self.switch_view(&form, field, &input).map(Reply::SwitchView),
            Request::StartCall { target, draft } => {
                let arguments = self.arguments(&target, &draft)?;
                self.start_call(target, arguments).map(Reply::StartCall)
            }
            Request::StopCall { id } => self.calls.stop(id).map(done),
            Request::RunAgain { id } => self.run_again(id).await.map(Reply::RunAgain),
            Request::DismissCall { id } => self.calls.dismiss(id).map(done),
            Request::Results { request: ResultRequest::Read { id } } => {
                self.calls.read_result(id).await.map(Reply::Results)
            }

            Request::Answer { id, attempt, answer } => {
                self.questions.answer(id, attempt, answer, Keep::default()).map(done)
            }
            Request::AnswerAndKeep { id, attempt, answer, keep } => {
                self.questions.answer(id, attempt, answer, keep).map(done)
            }
            Request::Recall { id } => self.questions.recall_to_show(id).map(done),
            Request::DeclineAll { server, through } => {
                self.questions.decline_all(&server, through);
                Ok(Reply::Done)
            }
            Request::SetKeep { id, keep } => self.questions.set_keep(id, keep).map(done),
            Request::SetDeclineNote { id, note } => self.questions.set_decline_note(id, note).map(done),
            Request::StopReviewing { id } => self.stop_reviewing(id).await.map(done),
            Request::ResumeReviewing { id } => self.resume_reviewing(id).await.map(done),
            Request::IsSecretName { name } => Ok(Reply::IsSecretName(midcall_credentials::is_secret_name(&name))),
            Request::PutOff { ids } => {
                self.questions.put_off(&ids);
                Ok(Reply::Done)
            }
            Request::RestoreDraft { id } => self.questions.restore_draft(id).map(done),
            Request::ReadTypedText { id } => self.questions.typed_text(id).map(Reply::ReadTypedText),

            Request::OpenPanel { subject } => self.panels.open(subject).map(Reply::OpenPanel),
            Request::AnswerPanel { frame, result } => self.panels.answer(&frame, &result).map(done),
            Request::KeepPanelState { frame, state } => self.keep_panel_state(&frame, state).map(done),
            Request::ReadPanelState { frame } => self.panel_state(&frame).map(Reply::ReadPanelState),
            Request::ReadSourceMap { frame } => self.panels.source_map(&frame).map(Reply::ReadSourceMap),
            Request::PickFiles { frame, choice } => self.panels.pick_files(&frame, choice).await.map(Reply::PickFiles),
            Request::ClosePanel { frame, fault } => {
                self.panels.close(&frame, fault);
                Ok(Reply::Done)
            }
            Request::ShowPanel { id, shown } => self.questions.show_panel(id, shown).map(done),
            Request::ChoosePack { folder } => self.panels.choose_pack(folder).await.map(Reply::ChoosePack),
            Request::InstallPack { path, replace } => self.panels.install(path, replace).await.map(Reply::InstallPack),
            Request::EnablePack { id, enabled } => self.panels.enable(id, enabled).await.map(done),
            Request::RemovePack { id } => self.panels.remove(id).await.map(done),
            Request::SetPackAccess { pack, server, identity, access } => {
                self.panels.set_access(pack, server, identity, access).await.map(done)
            }

            Request::App { request } => self.apps.handle(request).await.map(Reply::App),

            Request::ListWrapped => self.wrappers.list().await.map(Reply::ListWrapped),
            Request::ChangeWrapped { name, change } => self.wrappers.change(name, change).await.map(done),

            Request::OpenGateway => Ok(Reply::OpenGateway(self.clients.settings(self.gateway_entry()))),
            Request::OfferServer { name, offered } => self.servers.set_key(name, "gateway", offered).await.map(done),
            Request::SetReview { server, tool, setting } => {
                self.servers.change_entry(server, move |entry| review::set(entry, &tool, &setting)).await.map(done)
            }

            Request::ValuesToKeep { id, draft } => self.questions.values_to_keep(id, &draft).map(Reply::ValuesToKeep),
            Request::Sync { request } => self.handle_sync(request).await.map(Reply::Sync),
            Request::ListSetAside => self.in_memory(|memory| Ok(memory.set_aside())).await.map(Reply::ListSetAside),
            Request::DecideOnSetAside { id, choice } => {
                self.in_memory(move |memory| memory.decide_on_set_aside(&id, choice)).await.map(done)
            }
            Request::ListMemory { filter, limit } => {
                self.wrappers.follow_memory_switches().await;
                self.in_memory(move |memory| memory.list(&filter, limit)).await.map(Reply::ListMemory)
            }
            Request::OpenRemembered { id } => {
                let (form, draft) = self.in_memory(move |memory| memory.open(id)).await?;
                Ok(Reply::OpenRemembered { form: (**form.model()).clone(), draft })
            }
            Request::SaveRemembered { id, draft } => {
                self.in_memory(move |memory| memory.save(id, &draft)).await.map(done)
            }
            Request::Forget { what } => self.forget(what).await.map(done),
            Request::EnableMemory { server, enabled } => self.enable_memory(server, enabled).await.map(done),
            Request::ExportMemory { filter } => {
                let memory = self.memory.clone();
                let export = self.panels.export("Export memory", "midcall-memory.json", move || memory.export(&filter));
                export.await.map(Reply::ExportMemory)
            }
            Request::DismissStorageTrouble { id } => {
                self.troubles.dismiss(id);
                Ok(Reply::Done)
            }

            Request::ListActivity { filter, limit } => {
                self.in_activity(move |activity| Ok(activity.list(&filter, limit))).await.map(Reply::ListActivity)
            }
            Request::OpenActivity { id } => {
                self.in_activity(move |activity| activity.open(&id).map(Box::new)).await.map(Reply::OpenActivity)
            }
            Request::RunActivityAgain { id } => {
                let repeat = self.in_activity(move |activity| activity.to_run_again(&id)).await?;
                self.repeat(repeat).map(Reply::RunActivityAgain)
            }
            Request::ExportActivity { id, filter } => {
                let activity = self.activity.clone();
                let text = move || activity.export(id.as_deref(), &filter);
                self.panels.export("Export activity", "midcall-activity.jsonl", text).await.map(Reply::ExportActivity)
            }
            Request::SaveAsTest { id } => self.save_as_test(id).await.map(Reply::SaveAsTest),
            Request::ClearActivity => self.in_activity(Activity::clear).await.map(done),
            Request::KeepActivityValues { enabled } => {
                self.in_activity(move |activity| activity.keep_values(enabled)).await.map(done)
            }

            Request::OpenPlayground { text } => self.playground.open(&text).map(Reply::OpenPlayground),
            Request::TryPlayground { id, draft } => self.playground.answer(id, &draft).map(Reply::TryPlayground),

            Request::ReadLog => {
                let file = LogFile::of(&self.profile);
                off_thread(move || file.read()).await.map(Reply::ReadLog)
            }
            Request::ReadLink { url } => Ok(Reply::ReadLink(link(&url)?.model)),
            Request::OpenLink { url } => self.browser.open(&link(&url)?.url).map(done),
        }
    }

    async fn in_memory<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Memory) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let memory = self.memory.clone();
        off_thread(move || work(&memory)).await
    }

    async fn in_activity<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Activity) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let activity = self.activity.clone();
        off_thread(move || work(&activity)).await
    }
}

fn link(url: &str) -> Result<Link> {
    Link::parse(url).map_err(|refusal| HostError::new(ErrorCode::Invalid, refusal.to_string()))
}
