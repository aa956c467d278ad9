//! How good one player's connection is.

use super::BadSetting;

/// One player's connection. It is the same in both directions, and perfect by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link {
    /// Milliseconds that a packet takes, one way.
    pub delay: f64,
    /// Milliseconds by which a packet may be earlier or later than that, evenly spread.
    pub jitter: f64,
    /// The percentage of packets that are lost.
    pub loss: f64,
    /// How many packets in a row are lost, on average. At 1 or less, each is lost on its own.
    pub burst: f64,
    /// The percentage of packets that are held for one to three more ticks, and so are overtaken.
    pub reorder: f64,
    /// The percentage of packets that arrive twice.
    pub duplicate: f64,
}

/// A kind of connection that players really have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// No delay and no loss.
    Perfect,
    /// 1 ms.
    Lan,
    /// 20 ms, 0.1% loss.
    Broadband,
    /// 35 ms with jitter, 2% loss in short bursts.
    Wifi,
    /// 90 ms, 1% loss.
    Overseas,
    /// 60 ms with much jitter, 3% loss in bursts.
    Mobile,
    /// 120 ms with very much jitter, 10% loss in long bursts.
    BadMobile,
}

impl Preset {
    /// Every preset, from the best to the worst.
    pub const ALL: [Self; 7] = [
        Self::Perfect,
        Self::Lan,
        Self::Broadband,
        Self::Wifi,
        Self::Overseas,
        Self::Mobile,
        Self::BadMobile,
    ];

    /// Every preset but the perfect one.
    pub const REAL: [Self; 6] =
        [Self::Lan, Self::Broadband, Self::Wifi, Self::Overseas, Self::Mobile, Self::BadMobile];

    /// Its name in a command.
    pub fn name(self) -> &'static str {
        ["perfect", "lan", "broadband", "wifi", "overseas", "mobile", "bad-mobile"][self as usize]
    }

    /// Its name, for people.
    pub fn label(self) -> &'static str {
        ["Perfect", "LAN", "Broadband", "Wi-Fi", "Overseas", "Mobile", "Bad mobile"][self as usize]
    }

    /// The link that it stands for.
    pub fn link(self) -> Link {
        let [delay, jitter, loss, burst, reorder, duplicate] = match self {
            Self::Perfect => [0.0; 6],
            Self::Lan => [1.0, 0.5, 0.0, 0.0, 0.0, 0.0],
            Self::Broadband => [20.0, 3.0, 0.1, 0.0, 0.0, 0.0],
            Self::Wifi => [35.0, 15.0, 2.0, 3.0, 0.5, 0.5],
            Self::Overseas => [90.0, 8.0, 1.0, 2.0, 0.5, 0.0],
            Self::Mobile => [60.0, 30.0, 3.0, 4.0, 2.0, 0.5],
            Self::BadMobile => [120.0, 60.0, 10.0, 8.0, 5.0, 1.0],
        };
        Link { delay, jitter, loss, burst, reorder, duplicate }
    }
}

impl Link {
    /// The most delay, and the most jitter, in milliseconds.
    const LONGEST: f64 = 5000.0;

    /// A link that is bad enough to make peers guess, and good enough to keep them connected.
    pub fn random(rng: &mut fastrand::Rng) -> Self {
        let mut up_to = |most: u32| f64::from(rng.u32(0..=most));
        Self {
            delay: 10.0 + up_to(120),
            jitter: up_to(40),
            loss: up_to(15),
            burst: up_to(6),
            reorder: up_to(10),
            duplicate: up_to(5),
        }
    }

    /// Whether every packet arrives at once.
    pub(super) fn is_perfect(&self) -> bool {
        [self.delay, self.jitter, self.loss, self.reorder] == [0.0; 4]
    }

    /// The path between two peers: for each setting, the worse of their links.
    pub(super) fn worse(&self, other: &Self) -> Self {
        Self {
            delay: self.delay.max(other.delay),
            jitter: self.jitter.max(other.jitter),
            loss: self.loss.max(other.loss),
            burst: self.burst.max(other.burst),
            reorder: self.reorder.max(other.reorder),
            duplicate: self.duplicate.max(other.duplicate),
        }
    }

    pub(super) fn check(&self) -> Result<(), BadSetting> {
        BadSetting::unless_within("delay", self.delay, 0.0, Self::LONGEST, "ms")?;
        BadSetting::unless_within("jitter", self.jitter, 0.0, Self::LONGEST, "ms")?;
        BadSetting::unless_within("loss", self.loss, 0.0, 100.0, "percent")?;
        BadSetting::unless_within("burst", self.burst, 0.0, 1000.0, "packets")?;
        BadSetting::unless_within("reorder", self.reorder, 0.0, 100.0, "percent")?;
        BadSetting::unless_within("duplicate", self.duplicate, 0.0, 100.0, "percent")
    }
}

/// Its delay, jitter and loss, such as `35 ms one way, give or take 15, with 2% loss`.
impl std::fmt::Display for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [delay, jitter, loss] =
            [self.delay, self.jitter, self.loss].map(|it| (it * 100.0).round() / 100.0);
        write!(f, "{delay} ms one way")?;
        if jitter > 0.0 {
            write!(f, ", give or take {jitter}")?;
        }
        if loss > 0.0 {
            write!(f, ", with {loss}% loss")?;
        }
        Ok(())
    }
}
