//! The app's life: one instance a profile, the host started with it, and every server stopped before it ends.

use std::sync::Arc;

use midcall_host::{Dispatcher, Host, Options, Profile};
use tauri::utils::config::AppDirectoriesOverride;
use tauri::{AppHandle, Config, Manager, RunEvent, WindowEvent, async_runtime};
use tauri_plugin_shell::ShellExt;
use tauri_plugin_window_state::StateFlags;

use crate::background::{self, Background};
use crate::idle_clock::IdleClock;
use crate::main_window::{self, MainWindow, Showing};
use crate::pages::Pages;
use crate::prompt::Prompt;
use crate::window::{self, Which, Windows};
use crate::{Result, commands, forwarding, idle, panels, settings, signals};

pub(crate) fn run(arguments: &[String]) -> Result {
    let in_background = background::is_asked_for(arguments);
    window::check_display()?;
    let idle_clock = IdleClock::from_env()?;
    #[cfg(target_os = "linux")]
    crate::renderer::choose();
    let runtime = midcall_host::runtime()?;
    async_runtime::set(runtime.handle().clone());
    let profile = Profile::from_env()?;
    let mut context = tauri::generate_context!();
    move_into_profile(context.config_mut(), &profile)?;
    // Not visibility: the window shows itself once its page has loaded.
    let remembered = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;

    let builder = tauri::Builder::default();
    #[cfg(target_os = "macos")]
    let builder = builder.activate_ignoring_other_apps(!in_background);
    let app = builder
        .manage(Background::default())
        .manage(MainWindow::new((!in_background).then_some(Showing::InFront)))
        .manage(Windows::default())
        .manage(idle_clock)
        .manage(Pages::default())
        .manage(Prompt::default())
        // First, so that a second launch ends before it has touched anything.
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _| background::on_second_launch(app, &arguments)))
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_shell::init())
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(remembered)
                .with_denylist(&[Which::Prompt.label()])
                .build(),
        )
        .on_page_load(main_window::on_page_load)
        .on_window_event(background::on_window_event)
        .register_asynchronous_uri_scheme_protocol(panels::SCHEME, panels::serve)
        .channel_interceptor(forwarding::deliver)
        .invoke_handler(commands::handle)
        .setup(|app| {
            // Tauri would turn an error returned from here into a panic.
            if let Err(error) = start(app.handle(), profile) {
                eprintln!("error: Midcall cannot start: {error}");
                std::process::exit(1);
            }
            Ok(())
        })
        .build(context)?;

    app.run(on_event);
    Ok(())
}

fn on_event(app: &AppHandle, event: RunEvent) {
    match event {
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => main_window::raise(app),
        RunEvent::WindowEvent { label, event: WindowEvent::Destroyed, .. } => {
            window::on_destroyed(app, Which::of(&label));
            idle::on_destroyed(app);
        }
        // Only giving up the last window asks with no code.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        // Tauri ends the process without running destructors.
        RunEvent::Exit => {
            if let Some(host) = app.try_state::<Host>() {
                async_runtime::block_on(host.shutdown());
            }
        }
        _ => {}
    }
}

/// Tauri takes the single-instance identity, the window's state file and the webview's folder from its config.
fn move_into_profile(config: &mut Config, profile: &Profile) -> Result {
    let folder = std::path::absolute(profile.data_dir().join("window"))?;
    std::fs::create_dir_all(&folder).map_err(|error| {
        format!("Cannot create {}: {error}. Set MIDCALL_HOME to a folder that you can write to.", folder.display())
    })?;
    config.app.app_directories_override = Some(AppDirectoriesOverride::Root(folder));
    if let Some(id) = profile.id() {
        // No part of a D-Bus name may start with a digit.
        config.identifier = format!("{}.profile{id}", config.identifier);
    }
    Ok(())
}

fn start(app: &AppHandle, profile: Profile) -> Result {
    let runtime = async_runtime::handle();
    let _inside = runtime.inner().enter();
    signals::exit_on_any(app)?;

    let opener = app.clone();
    let host = Host::new(Options {
        profile: profile.clone(),
        own_program: std::env::current_exe()?,
        system_browser: Some(Arc::new(move |url: &str| open_in_browser(&opener, url))),
    });
    host.keep_log();
    host.add_chat(midcall_chat::for_window(host.chats()));
    host.add_shared_memory(midcall_shared_memory::for_window(host.shared_memory()));
    host.panels().show_in(panels::shell(app));
    app.manage(Dispatcher::new(host.clone()));
    app.manage(profile.clone());
    app.manage(host.clone());
    settings::login::start(app, &profile, background::FLAG)?;
    main_window::start(app)?;
    background::start(app, &host)?;
    idle::start(app);
    // Last, so that a failure above leaves no server running.
    host.start_all();
    midcall_gateway::serve(host.clients(), host.wrappers(), &profile);
    // After the servers, which need not wait for the desktop's answer.
    settings::shortcut::start(app, &profile, background::raise_question);
    Ok(())
}

/// The plugin opens anything. The host lets only http(s) links get here.
#[expect(deprecated, reason = "its successor is one more plugin for the same call")]
fn open_in_browser(app: &AppHandle, url: &str) -> Result {
    Ok(app.shell().open(url, None)?)
}
