//! The program. It is a library too, so that the benchmark can fill an archive.

fn main() -> std::process::ExitCode {
    retrace_cli::main()
}
