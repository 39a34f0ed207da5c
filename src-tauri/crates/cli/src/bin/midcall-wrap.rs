//! `midcall wrap` and no other command. One runs beside each wrapped server, so it has to be small.

fn main() -> std::process::ExitCode {
    midcall::wrapper()
}
