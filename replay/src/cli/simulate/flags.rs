//! The flags that describe the links.

use clap::ValueEnum;
use netinput_formats::text::printable;
use netinput_formats::{PlayerId, PlayerSet};

use crate::netcode::{BadSetting, Link, Mode, Preset, Settings, Stretch};

const LINK: &str = "The link";
const NETCODE: &str = "The netcode";
const BY_HAND: &str = "By hand (each can be repeated)";
const STRETCH: &str = "PLAYER:FIRST-LAST";

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct LinkFlags {
    /// What happens to an input that misses its tick
    #[arg(long, value_enum)]
    mode: Mode,
    /// Start from a preset, or give one to a player: perfect, lan, broadband, wifi, overseas, mobile, bad-mobile
    #[arg(help_heading = LINK, long, value_name = "[PLAYER:]PRESET", value_parser = preset)]
    link: Vec<(Option<PlayerId>, Preset)>,
    /// How long a packet takes, one way
    #[arg(help_heading = LINK, long, value_name = "MS")]
    delay: Option<f64>,
    /// How much earlier or later than that it may be
    #[arg(help_heading = LINK, long, value_name = "MS")]
    jitter: Option<f64>,
    /// How many packets are lost
    #[arg(help_heading = LINK, long, value_name = "PERCENT")]
    loss: Option<f64>,
    /// How many are lost in a row, on average
    #[arg(help_heading = LINK, long, value_name = "PACKETS")]
    burst: Option<f64>,
    /// How many are overtaken by later ones
    #[arg(help_heading = LINK, long, value_name = "PERCENT")]
    reorder: Option<f64>,
    /// How many arrive twice
    #[arg(help_heading = LINK, long, value_name = "PERCENT")]
    duplicate: Option<f64>,
    /// Decides each packet's fate
    #[arg(help_heading = LINK, long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Ticks between sampling an input and the tick that it is for [default: 0]
    #[arg(help_heading = NETCODE, long, value_name = "TICKS")]
    input_delay: Option<u32>,
    /// In rollback, how far a peer guesses before it stalls [default: 8]
    #[arg(help_heading = NETCODE, long, value_name = "TICKS")]
    window: Option<u32>,
    /// In server, how far a client runs ahead beyond its delay [default: 1, or 0 on a perfect link]
    #[arg(help_heading = NETCODE, long, value_name = "TICKS")]
    margin: Option<u32>,
    /// How long a link may be silent [default: 5000]
    #[arg(help_heading = NETCODE, long, value_name = "MS")]
    disconnect_after: Option<f64>,
    /// Hold a player's inputs for these ticks back until the tick after
    #[arg(help_heading = BY_HAND, long, value_name = STRETCH)]
    late: Vec<Stretch>,
    /// Lose every packet to or from a player during these ticks
    #[arg(help_heading = BY_HAND, long, value_name = STRETCH)]
    outage: Vec<Stretch>,
    /// Have a player leave for these ticks, and come back
    #[arg(help_heading = BY_HAND, long, value_name = STRETCH)]
    away: Vec<Stretch>,
}

fn preset(written: &str) -> Result<(Option<PlayerId>, Preset), String> {
    let (player, name) =
        written.split_once(':').map_or((None, written), |(player, name)| (Some(player), name));
    let number = |text: &str| {
        let number = text.parse().map_err(|_| format!("`{}` is not a player's number", printable(text)))?;
        PlayerId::new(number).map_err(|fault| fault.to_string())
    };
    let names =
        Preset::ALL.iter().filter_map(|preset| Some(preset.to_possible_value()?.get_name().to_owned()));
    let unknown = |_| format!("the presets are {}", names.collect::<Vec<_>>().join(", "));
    Ok((player.map(number).transpose()?, Preset::from_str(name, true).map_err(unknown)?))
}

impl LinkFlags {
    /// The other link flags change the preset for everyone, and not one that a player was given.
    pub fn settings(&self, players: PlayerSet) -> Result<Settings, BadSetting> {
        let shared =
            self.link.iter().rfind(|link| link.0.is_none()).map(|link| link.1.link()).unwrap_or_default();
        let link = Link {
            delay: self.delay.unwrap_or(shared.delay),
            jitter: self.jitter.unwrap_or(shared.jitter),
            loss: self.loss.unwrap_or(shared.loss),
            burst: self.burst.unwrap_or(shared.burst),
            reorder: self.reorder.unwrap_or(shared.reorder),
            duplicate: self.duplicate.unwrap_or(shared.duplicate),
        };
        let mut settings = Settings::new(self.mode).with_link(link);
        for (player, preset) in self.link.iter().filter_map(|link| Some((link.0?, link.1))) {
            BadSetting::unless_playing("link", player, players)?;
            settings.links[player.index()] = preset.link();
        }
        Ok(Settings {
            seed: self.seed,
            input_delay: self.input_delay.unwrap_or(settings.input_delay),
            window: self.window.unwrap_or(settings.window),
            margin: self.margin,
            timeout: self.disconnect_after.unwrap_or(settings.timeout),
            late: self.late.clone(),
            outages: self.outage.clone(),
            away: self.away.clone(),
            isolated: true,
            ..settings
        })
    }
}
