//! `judge completions` and `judge man`, both made from the definitions of the flags.

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, Console};
use crate::diagnostic::Result;
use crate::model::Exit;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge\n  judge completions zsh > ~/.zfunc/_judge"
)]
pub struct CompletionsArgs {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

pub fn completions(args: &CompletionsArgs, console: &Console) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "judge", &mut script);
    console.data(&script);
    Ok(Exit::Success)
}

/// One page, with a section for each command.
pub fn page(console: &Console) -> Result<Exit> {
    let (command, mut page) = (Cli::command().disable_help_subcommand(true), Vec::new());
    let whole = Man::new(command.clone());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    let literal = |text: Option<&clap::builder::StyledStr>| {
        text.map(|text| format!(".PP\n.nf\n{}\n.fi\n", text.to_string().replace('\\', "\\e")))
            .unwrap_or_default()
    };
    page.extend(literal(command.get_after_help()).bytes());
    for inner in command.get_subcommands() {
        let mut options = Vec::new();
        let section =
            Man::new(inner.clone().bin_name(format!("judge {}", inner.get_name())).disable_help_flag(true));
        section.render_synopsis_section(&mut options)?;
        section.render_options_section(&mut options)?;
        let about = inner.get_about().map(ToString::to_string).unwrap_or_default();
        let options = String::from_utf8_lossy(&options).replace(".SH ", ".SS ");
        page.extend(
            format!(
                ".SH \"JUDGE {}\"\n{about}\n{options}{}",
                inner.get_name().to_uppercase(),
                literal(inner.get_after_help())
            )
            .bytes(),
        );
    }
    console.data(&page);
    Ok(Exit::Success)
}
