fn main() -> std::process::ExitCode {
    midcall::command_line()
}
