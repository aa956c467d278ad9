//! The flags that describe the links.

use netinput_analysis::netcode::{BadSetting, Link, Mode, NetcodeError, Preset, Settings, Stretch};
use netinput_formats::text::printable;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick};

use crate::cli::named_values::one_of;

const LINK: &str = "The link";
pub const NETCODE: &str = "The netcode";
const BY_HAND: &str = "By hand (each can be repeated)";
const STRETCH: &str = "PLAYER:FIRST-LAST";
const MODES: &[(&str, Mode, &str)] = &[
    ("server", Mode::Server, "A server runs the match; the last input stands for a late one, for good"),
    ("rollback", Mode::Rollback, "Peers guess a late input, then roll back and run again when it arrives"),
];

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct LinkFlags {
    /// What happens to an input that misses its tick
    #[arg(long, value_parser = one_of(MODES))]
    mode: Mode,
    /// Start from a preset, or give one to a player: perfect, lan, broadband, wifi, overseas, mobile, bad-mobile
    #[arg(help_heading = LINK, long, value_name = "[PLAYER:]PRESET", value_parser = preset)]
    link: Vec<(Option<String>, Preset)>,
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
    #[arg(help_heading = BY_HAND, long, value_name = STRETCH, value_parser = stretch)]
    late: Vec<WrittenStretch>,
    /// Lose every packet to or from a player during these ticks
    #[arg(help_heading = BY_HAND, long, value_name = STRETCH, value_parser = stretch)]
    outage: Vec<WrittenStretch>,
    /// Have a player leave for these ticks, and come back
    #[arg(help_heading = BY_HAND, long, value_name = STRETCH, value_parser = stretch)]
    away: Vec<WrittenStretch>,
}

/// A [`Stretch`] before the trace is at hand to say who has the id.
#[derive(Clone)]
struct WrittenStretch {
    id: String,
    first: Tick,
    last: Tick,
}

/// The player of a trace whom a flag names, by their id or, in a trace with none, their number.
pub fn find_player(flag: &'static str, id: &str, trace: &Trace) -> Result<PlayerId, BadSetting> {
    let ids = &trace.header.player_ids;
    let players = trace.players();
    let found = ids.find(id).or_else(|| ids.find(id.trim())).filter(|&player| players.contains(player));
    found.ok_or_else(|| BadSetting::not_playing(flag, id, players, ids))
}

/// Reads `1:10-14`, or `1:10` for one tick. An id may have colons of its own.
fn stretch(written: &str) -> Result<WrittenStretch, String> {
    let read = written.rsplit_once(':').and_then(|(id, ticks)| {
        let (first, last) = ticks.split_once('-').unwrap_or((ticks, ticks));
        let [first, last] = [first, last].map(|number| number.trim().parse().ok().map(Tick));
        Some(WrittenStretch { id: id.into(), first: first?, last: last? })
    });
    read.ok_or_else(|| format!("`{}` is not {STRETCH}, such as 1:10-14", printable(written)))
}

fn preset(written: &str) -> Result<(Option<String>, Preset), String> {
    let (id, name) = written.rsplit_once(':').map_or((None, written), |(id, name)| (Some(id.into()), name));
    let found = Preset::ALL.into_iter().find(|preset| preset.name().eq_ignore_ascii_case(name));
    Ok((id, found.ok_or_else(|| format!("the presets are {}", Preset::ALL.map(Preset::name).join(", ")))?))
}

/// An error in a simulation's settings, with the setting named as its flag.
pub fn by_flag(error: impl Into<NetcodeError>) -> anyhow::Error {
    match error.into() {
        NetcodeError::Setting(bad) => anyhow::anyhow!("--{bad}"),
        other => other.into(),
    }
}

impl LinkFlags {
    /// Whether any flag says what a link is like, or makes trouble on one.
    pub fn describe_a_link(&self) -> bool {
        let figures = [self.delay, self.jitter, self.loss, self.burst, self.reorder, self.duplicate];
        let by_hand = [&self.late, &self.outage, &self.away].iter().any(|all| !all.is_empty());
        !self.link.is_empty() || figures.iter().any(Option::is_some) || by_hand
    }

    /// The other link flags change the preset for everyone, and not one that a player was given.
    pub fn settings(&self, trace: &Trace) -> Result<Settings, BadSetting> {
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
        for (id, preset) in self.link.iter().filter_map(|link| Some((link.0.as_ref()?, link.1))) {
            settings.links[find_player("link", id, trace)?.index()] = preset.link();
        }
        let stretches = |flag, written: &[WrittenStretch]| {
            let find = |it: &WrittenStretch| {
                Ok(Stretch { player: find_player(flag, &it.id, trace)?, first: it.first, last: it.last })
            };
            written.iter().map(find).collect::<Result<Vec<_>, BadSetting>>()
        };
        Ok(Settings {
            seed: self.seed,

            window: self.window.unwrap_or(settings.window),
            margin: self.margin,
            timeout: self.disconnect_after.unwrap_or(settings.timeout),
            late: stretches("late", &self.late)?,
            outages: stretches("outage", &self.outage)?,
            away: stretches("away", &self.away)?,
            isolated: true,
            ..settings
        })
    }
}
