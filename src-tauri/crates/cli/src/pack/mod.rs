//! `midcall pack`: making packs, and managing the installed ones. The doc comments are the text of `--help`.

mod build;
mod dev;
mod installed;
mod new;
mod npm;
mod samples;
mod warnings;

use std::path::{Path, PathBuf};

use clap::Subcommand;
use midcall_packs::PackError;

use crate::connection::Signals;
use crate::exit::{Failure, Result, Status};

#[derive(Subcommand)]
pub(crate) enum PackCommand {
    /// Make a project with a working panel
    New {
        /// A new or empty folder. Its name becomes the pack's id
        dir: PathBuf,
        /// Write the panel in plain TypeScript
        #[arg(long)]
        no_react: bool,
    },
    /// Show a project's panels in the app, for samples and for real questions, and rebuild on save
    Dev {
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Do not start the app or bring it to the front
        #[arg(long)]
        no_open: bool,
    },
    /// Build a project into a pack and a zip, and check it
    Build {
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Also write ID.app.html, an MCP App page that a server can send with its question
        #[arg(long)]
        app: bool,
    },
    /// Install or update a pack
    Install {
        /// A zip, a pack's folder, or a project that has been built
        path: PathBuf,
        /// Also allow these servers to use it
        #[arg(long = "server", value_name = "NAME", num_args = 1..)]
        servers: Vec<String>,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
    /// List the installed packs
    List {
        /// Print an array of objects
        #[arg(long)]
        json: bool,
    },
    /// Remove a pack
    Remove {
        /// As `midcall pack list` shows it
        id: String,
    },
}

pub(crate) async fn run(command: PackCommand) -> Result<Status> {
    match command {
        PackCommand::New { dir, no_react } => new::run(&dir, !no_react),
        PackCommand::Dev { dir, no_open } => Signals::listen()?.interrupt(dev::run(&project(&dir)?, !no_open)).await,
        PackCommand::Build { dir, app } => Signals::listen()?.interrupt(build::run(&project(&dir)?, app)).await,
        PackCommand::Install { path, servers, yes } => installed::install(&path, &servers, yes),
        PackCommand::List { json } => installed::list(json),
        PackCommand::Remove { id } => installed::remove(&id),
    }
    .map(|()| Status::Done)
}

fn project(dir: &Path) -> Result<PathBuf> {
    if !dir.join(midcall_packs::Manifest::FILE).is_file() {
        let dir = if dir == Path::new(".") { "this folder".to_owned() } else { dir.display().to_string() };
        return Err(Failure::usage(format!("There is no pack.json in {dir}. `midcall pack new DIR` makes a project.")));
    }
    Ok(std::path::absolute(dir)?)
}

impl From<PackError> for Failure {
    fn from(error: PackError) -> Self {
        let status = if matches!(error, PackError::NotInstalled(_)) { Status::Usage } else { Status::Failed };
        Self::new(status, error.to_string())
    }
}
