use std::process::{Command, Output};

fn completions(shell: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_midcall")).args(["completions", shell]).output().unwrap()
}

#[test]
fn every_shell_gets_the_commands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let output = completions(shell);
        let script = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && script.contains("gateway") && script.contains("on-ask"), "{shell}");
    }
}

#[test]
fn an_unknown_shell_is_told_the_known_ones() {
    let output = completions("csh");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("zsh"));
}
