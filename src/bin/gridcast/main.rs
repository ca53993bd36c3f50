//! The `gridcast` program. It uses only the library's public API.

mod args;
mod commands;
mod map;
mod npy;
mod output;
mod overlap;
mod signals;
mod sink;
mod table;
#[cfg(feature = "viewer")]
mod viewer;

use std::io::{self, ErrorKind::BrokenPipe};
use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command.unwrap_or(Command::View(cli.view)) {
        Command::View(args) => commands::view(&args),
        Command::Render(args) => commands::render::run(&args),
        Command::Cast(args) => commands::lines::cast(&args),
        Command::Scan(args) => commands::lines::scan(&args),
        Command::Sight(args) => commands::areas::sight(&args),
        Command::Blast(args) => commands::areas::blast(&args),
        Command::Tree(args) => commands::areas::tree(&args),
        Command::Lab(args) => commands::areas::lab(&args),
        Command::Info(args) => commands::info(&args),
        Command::Convert(args) => commands::convert(&args),
        Command::Adapters => commands::adapters(),
        Command::Verify(args) => commands::verify::run(&args),
        Command::Bench(args) => commands::bench::run(&args),
    };
    // A broken pipe only means that whoever reads our output has seen enough.
    let is_broken_pipe = |error: &anyhow::Error| error.downcast_ref().map(io::Error::kind) == Some(BrokenPipe);
    let Some(error) = result.err().filter(|error| !is_broken_pipe(error)) else { return ExitCode::SUCCESS };
    output::report_error(&output::describe(&error));
    ExitCode::FAILURE
}
