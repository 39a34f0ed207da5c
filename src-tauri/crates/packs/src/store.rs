//! The installed packs: one flat folder with an `ID.zip` for each and a `settings.json`.
//!
//! Every file is replaced in one step, so reading takes no lock. Changes hold `.lock`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::error::refuse;
use crate::settings::{Choices, Consents, Settings};
use crate::{Manifest, Pack, PackError, Result, archive, replace_file};

const BUNDLED_MANIFEST: &[u8] = include_bytes!("../bundled/pack.json");
const BUNDLED_HTML: &[u8] = include_bytes!("../bundled/panel.html");
const BUNDLED_ID: &str = "midcall-seats";

#[derive(Debug, Clone, PartialEq)]
pub struct Installed {
    /// A pack that cannot be read has its id as its name, and no handlers.
    pub manifest: Manifest,
    pub enabled: bool,
    /// It comes with Midcall, and can be disabled but not removed.
    pub bundled: bool,
    pub consents: Consents,
    /// Changes with the manifest or the HTML.
    pub revision: String,
    /// Why it cannot be used.
    pub problem: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn at(data_dir: impl AsRef<Path>) -> Self {
        Self { folder: data_dir.as_ref().join("packs") }
    }

    /// Every change shows directly in this folder. The first change makes it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The bundled pack, then the others by id.
    pub fn list(&self) -> Vec<Installed> {
        let settings = Settings::read(&self.folder);
        self.ids().iter().map(|id| describe(id, self.load(id), settings.as_ref())).collect()
    }

    pub fn html(&self, id: &str) -> Result<String> {
        self.check_installed(id)?;
        Ok(self.load(id)?.html)
    }

    /// Installs or updates. An update keeps what the person decided, and a failure keeps the installed version.
    pub fn install(&self, pack: &Pack) -> Result<Installed> {
        // A pack's fields are public, and its id is about to name a file.
        let pack = Pack::new(Manifest::parse(pack.manifest.to_json().as_bytes())?, pack.html.as_bytes())?;
        let id = pack.manifest.id.clone();
        if id == BUNDLED_ID {
            return refuse(format!("In pack.json, \"id\" is \"{id}\", which is Midcall's own pack. Choose another."));
        }
        let zip = pack.to_zip()?;
        let _lock = self.lock()?;
        let mut settings = Settings::read(&self.folder)?;
        // A new pack does not inherit the servers of one whose zip was deleted by hand.
        if !self.zip_file(&id).exists() && settings.packs.remove(&id).is_some() {
            settings.write(&self.folder)?;
        }
        let file = self.zip_file(&id);
        // What a link leads to is not Midcall's to overwrite.
        if file.is_symlink() {
            fs::remove_file(&file).map_err(|cause| PackError::writing(&file, cause))?;
        }
        replace_file(&file, &zip)?;
        Ok(describe(&id, Ok(pack), Ok(&settings)))
    }

    pub fn remove(&self, id: &str) -> Result<()> {
        if id == BUNDLED_ID {
            return refuse(format!("\"{id}\" comes with Midcall. Disable it in Settings > Panels instead."));
        }
        self.edit(|settings| {
            self.check_installed(id)?;
            settings.packs.remove(id);
            let path = self.zip_file(id);
            fs::remove_file(&path).map_err(|cause| PackError::writing(&path, cause))
        })
    }

    pub fn set_enabled(&self, id: &str, enabled: bool) -> Result<()> {
        self.edit_one(id, |choices| choices.enabled = enabled)
    }

    pub fn change_consents(&self, id: &str, change: impl FnOnce(&mut Consents)) -> Result<()> {
        self.edit_one(id, |choices| change(&mut choices.consents))
    }

    fn edit_one(&self, id: &str, change: impl FnOnce(&mut Choices)) -> Result<()> {
        self.edit(|settings| self.check_installed(id).map(|()| change(settings.packs.entry(id.into()).or_default())))
    }

    fn edit(&self, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<()> {
        let _lock = self.lock()?;
        let before = Settings::read(&self.folder)?;
        let mut after = before.clone();
        change(&mut after)?;
        if after == before { Ok(()) } else { after.write(&self.folder) }
    }

    fn lock(&self) -> Result<File> {
        let path = self.folder.join(".lock");
        midcall_files::lock(&path).map_err(|cause| PackError::writing(&path, cause))
    }

    fn ids(&self) -> Vec<String> {
        let names = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|item| item.file_name());
        let mut ids: Vec<_> = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".zip")?.to_owned())).collect();
        ids.retain(|id| id != BUNDLED_ID && !id.starts_with('.'));
        ids.sort();
        ids.insert(0, BUNDLED_ID.to_owned());
        ids
    }

    /// Also keeps an id from outside from naming any other file.
    fn check_installed(&self, id: &str) -> Result<()> {
        if self.ids().iter().any(|known| known == id) { Ok(()) } else { Err(PackError::NotInstalled(id.to_owned())) }
    }

    fn load(&self, id: &str) -> Result<Pack> {
        if id == BUNDLED_ID {
            return Pack::new(Manifest::parse(BUNDLED_MANIFEST)?, BUNDLED_HTML);
        }
        match archive::read(&self.zip_file(id)).and_then(|(manifest, entry)| Pack::new(manifest, &entry)) {
            Ok(pack) if pack.manifest.id == id => Ok(pack),
            Ok(pack) => {
                refuse(format!("{id}.zip holds the pack \"{}\". Remove it and install again.", pack.manifest.id))
            }
            Err(error) => refuse(format!("{error} Install the pack again.")),
        }
    }

    fn zip_file(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.zip"))
    }
}

fn describe(id: &str, pack: Result<Pack>, settings: std::result::Result<&Settings, &PackError>) -> Installed {
    let Choices { enabled, consents, .. } =
        settings.ok().and_then(|settings| settings.packs.get(id)).cloned().unwrap_or_default();
    let problem = settings.err().or(pack.as_ref().err()).map(ToString::to_string);
    let (revision, manifest) = match pack {
        Ok(pack) => (pack.revision(), pack.manifest),
        Err(_) => (String::new(), Manifest { id: id.to_owned(), name: id.to_owned(), ..Manifest::default() }),
    };
    Installed { manifest, enabled, bundled: id == BUNDLED_ID, consents, revision, problem }
}
