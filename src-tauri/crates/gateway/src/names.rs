//! The names that clients see. Each depends only on its server's name and its own, so nothing else can change it.

use midcall_host::mcp_apps::SCHEME;

pub(crate) const WAIT_TOOL: &str = "midcall__wait";
/// The strictest limit among the model APIs, which also allow only a few characters.
const API_LIMIT: usize = 64;
/// A client puts its own prefix before each name.
const LONGEST: usize = API_LIMIT - "mcp__midcall__".len();
const LONGEST_SERVER_PART: usize = 20;
const SUFFIX: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Naming {
    #[default]
    Prefixed,
    /// For a client of one server, which knows the tools by their own names.
    Own,
}

impl Naming {
    pub(crate) fn outside_name(self, server: &str, name: &str) -> String {
        match self {
            Self::Prefixed => within(LONGEST, server, name),
            Self::Own => name.to_owned(),
        }
    }

    /// The way back, for a name that was not shortened.
    pub(crate) fn own_name<'a>(self, server: &str, outside: &'a str) -> Option<&'a str> {
        match self {
            Self::Prefixed => outside.strip_prefix(server)?.strip_prefix("__"),
            Self::Own => Some(outside),
        }
    }

    /// Many servers call their page `ui://app/index.html`, and a client keeps a page by its address.
    pub(crate) fn page_address(self, server: &str, uri: &str) -> String {
        match (self, uri.strip_prefix(SCHEME)) {
            (Self::Prefixed, Some(rest)) => format!("{}{rest}", page_prefix(server)),
            _ => uri.to_owned(),
        }
    }

    pub(crate) fn may_be_of(self, server: &str, outside: &str) -> bool {
        self.own_name(server, outside).is_some() || outside.starts_with(&format!("{}__", server_part(server)))
    }
}

/// How every prefixed name of this server starts.
pub(crate) fn name_start(server: &str) -> String {
    let part = server_part(server);
    if server.chars().count() > LONGEST_SERVER_PART { part } else { format!("{part}__") }
}

/// Put before a URI that an earlier server also lists. No client makes it longer, as it does a name.
pub(crate) fn uri_prefix(server: &str) -> String {
    format!("midcall:///{}/", path_segment(server))
}

/// Takes the place of the scheme in the address of each of a server's pages.
pub(crate) fn page_prefix(server: &str) -> String {
    format!("{SCHEME}midcall/{}/", path_segment(server))
}

fn path_segment(server: &str) -> String {
    within(API_LIMIT, server, "").trim_end_matches('_').to_owned()
}

fn within(longest: usize, server: &str, name: &str) -> String {
    let plain = format!("{server}__{name}");
    // Otherwise `a__b` + `c` and `a` + `b__c` would be one name.
    let splits_one_way = !server.contains("__") && !server.ends_with('_');
    if splits_one_way && plain.len() <= longest && plain.chars().all(is_allowed) && plain != WAIT_TOOL {
        return plain;
    }
    let mut readable = format!("{}__{}", server_part(server), allowed(name));
    readable.truncate(longest - SUFFIX - 1);
    format!("{readable}_{}", &fingerprint(&format!("{server}\0{name}"))[..SUFFIX])
}

fn server_part(server: &str) -> String {
    allowed(server).chars().take(LONGEST_SERVER_PART).collect()
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

fn allowed(text: &str) -> String {
    text.chars().map(|c| if is_allowed(c) { c } else { '_' }).collect()
}

pub(crate) fn fingerprint(text: &str) -> String {
    midcall_files::digest(text)[..16].to_owned()
}
