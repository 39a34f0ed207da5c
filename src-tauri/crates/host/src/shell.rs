//! Commands for a person to paste into a POSIX shell.

/// Leaves bare only what no shell reads anything into.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-+=@%:,./•".contains(c);
    // zsh replaces `=name` with that program's path.
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', "'\"'\"'"))
}

pub fn line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// A name that starts with `-` would pass for an option, so it goes after `--`.
pub fn midcall(subcommand: &str, names: &[&str], options: &[&str]) -> String {
    let words = if names.iter().any(|name| name.starts_with('-')) {
        [options, &["--"], names].concat()
    } else {
        [names, options].concat()
    };
    format!("midcall {subcommand} {}", line(words))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_shell_passes_each_word_as_it_was_given() {
        let words =
            ["a b", "it's", "$HOME", "`id`", "a;b", "~", "*", "{a,b}", "#c", "!1", "=ls", "a\nb", "\\", "", "é"];
        let script = format!("midcall() {{ printf '[%s]' \"$@\"; }}; {}", midcall("call", &["-x"], &words));
        let expected: String =
            [&["call"], &words[..], &["--", "-x"]].concat().iter().map(|it| format!("[{it}]")).collect();
        for shell in ["sh", "bash"] {
            let output = std::process::Command::new(shell).args(["-c", &script]).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
        }
    }
}
