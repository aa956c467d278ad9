//! A playtest's pictures as textures. A thread decodes those that the last frame asked for.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use egui::{ColorImage, Context, TextureFilter, TextureHandle, TextureOptions, Vec2, vec2};
use netinput_capture::pictures::{Decoder, Image};
use netinput_formats::Micros;
use netinput_formats::trace::pictures::{Pictures, PicturesError};
use netinput_formats::trace::{Focus, Trace};

use crate::model::{Document, Job, Jobs};

/// A thumbnail has about this many rows of pixels.
const THUMBNAIL_ROWS: usize = 96;
/// With more thumbnails than this, those that are out of view are dropped.
const THUMBNAILS_KEPT: usize = 512;
/// The first picture takes a moment, and stands in for this much time before it.
const FIRST_PICTURE_WAIT: Micros = Micros(1_000_000);

/// Whether a trace is a recording of another program.
pub fn is_playtest(trace: &Trace) -> bool {
    !trace.body.focus.is_empty() || trace.header.game.name == "controls"
}

/// The pictures of the open trace.
pub enum Footage {
    NotTaken,
    Opening(Job<Pictures>),
    /// The pictures cannot be shown, for this reason.
    Unavailable(String),
    Open(Box<Reel>),
}

/// Pictures that have been found, and those of them that are decoded.
pub struct Reel {
    pictures: Arc<Pictures>,
    /// The width of the first picture's window, in its heights.
    pub aspect: f32,
    /// The last picture that was decoded in full, or why it could not be.
    pub still: Option<Result<Still, String>>,
    /// A damaged picture has no thumbnail.
    thumbnails: HashMap<usize, Option<TextureHandle>>,
    wanted: Wanted,
    asked: Wanted,
    requests: Sender<Wanted>,
    answers: Receiver<Decoded>,
    ctx: Context,
}

/// One picture at its full size.
pub struct Still {
    pub texture: TextureHandle,
    /// The size of the window, in the pixels of `mouse.position`.
    pub window: Vec2,
    pub index: usize,
}

/// Pictures by their index.
#[derive(Clone, Default, PartialEq)]
struct Wanted {
    still: Option<usize>,
    thumbnails: Vec<usize>,
}

enum Decoded {
    Still(usize, Result<(ColorImage, Vec2), PicturesError>),
    Thumbnail(usize, Option<ColorImage>),
}

impl Footage {
    pub(super) fn of(document: &Document, jobs: &Jobs) -> Self {
        if document.trace().header.capture.pictures.is_none() {
            return Self::NotTaken;
        }
        let trace = Arc::clone(document.trace());
        let path = document.original.clone();
        Self::Opening(jobs.spawn("Finding the pictures", move |_| Ok(Pictures::of(&trace, &path)?)))
    }

    pub(super) fn update(&mut self, ctx: &Context) {
        match self {
            Self::Opening(job) => match job.poll() {
                Some(Ok(pictures)) if pictures.is_empty() => {
                    *self = Self::Unavailable("none was taken while the window had the focus".into());
                }
                Some(Ok(pictures)) => *self = Self::Open(Box::new(Reel::new(pictures, ctx))),
                Some(Err(error)) => *self = Self::Unavailable(error.to_string()),
                None => {}
            },
            Self::Open(reel) => reel.update(),
            Self::NotTaken | Self::Unavailable(_) => {}
        }
    }
}

impl Reel {
    fn new(pictures: Pictures, ctx: &Context) -> Self {
        let [width, height] = pictures.read(0).map_or([16, 9], |first| first.window).map(f32::from);
        let pictures = Arc::new(pictures);
        let (requests, requested) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        let shared = Arc::clone(&pictures);
        let to_wake = ctx.clone();
        std::thread::spawn(move || {
            decode(&shared, &requested, |decoded| {
                answer.send(decoded).ok();
                to_wake.request_repaint();
            });
        });
        Self {
            pictures,
            aspect: (width / height).clamp(0.4, 3.0),
            still: None,
            thumbnails: HashMap::new(),
            wanted: Wanted::default(),
            asked: Wanted::default(),
            requests,
            answers,
            ctx: ctx.clone(),
        }
    }

    /// The picture of a moment. There is none while the window is not being recorded, or once an edit
    /// has moved the ticks.
    pub fn index_at(&self, trace: &Trace, time: Micros) -> Option<usize> {
        trace.header.capture.pictures?;
        let is_recorded = Focus::at(&trace.body.focus, time).is_none_or(|focus| focus == Focus::Held);
        let first = || self.pictures.index_at(Micros(time.0.saturating_add(FIRST_PICTURE_WAIT.0))).map(|_| 0);
        self.pictures.index_at(time).or_else(first).filter(|_| is_recorded)
    }

    /// Asks for a picture in full. Until it comes, [`Reel::still`] is the last one.
    pub fn show(&mut self, index: usize) {
        self.wanted.still = Some(index);
        if self.asked.still != Some(index) {
            self.ctx.request_repaint();
        }
    }

    /// A picture's thumbnail, which is asked for if it has not been made.
    pub fn thumbnail(&mut self, index: usize) -> Option<&TextureHandle> {
        self.wanted.thumbnails.push(index);
        if !self.asked.thumbnails.contains(&index) && !self.thumbnails.contains_key(&index) {
            self.ctx.request_repaint();
        }
        self.thumbnails.get(&index)?.as_ref()
    }

    fn update(&mut self) {
        let smooth = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));
        let load = |image| self.ctx.load_texture("playtest", image, smooth);
        let mut still = None;
        for decoded in self.answers.try_iter() {
            match decoded {
                Decoded::Still(index, image) => still = Some((index, image)),
                Decoded::Thumbnail(index, image) => drop(self.thumbnails.insert(index, image.map(load))),
            }
        }
        if let Some((index, image)) = still {
            let image = image.map_err(|error| error.to_string());
            self.still = Some(image.map(|(image, window)| Still { texture: load(image), window, index }));
        }
        let mut wanted = std::mem::take(&mut self.wanted);
        if self.thumbnails.len() > THUMBNAILS_KEPT {
            self.thumbnails.retain(|index, _| wanted.thumbnails.contains(index));
        }
        wanted.still = wanted.still.or(self.asked.still);
        wanted.thumbnails.retain(|index| !self.thumbnails.contains_key(index));
        wanted.thumbnails.dedup();
        let is_new = |index| !self.asked.thumbnails.contains(index);
        if wanted.still != self.asked.still || wanted.thumbnails.iter().any(is_new) {
            self.requests.send(wanted.clone()).ok();
            self.asked = wanted;
        }
    }
}

/// Works on the newest request, its still first, until nobody is left to ask.
fn decode(pictures: &Pictures, requests: &Receiver<Wanted>, answer: impl Fn(Decoded)) {
    let mut stills = Decoder::default();
    let mut thumbnails = Decoder::default();
    let mut shown = None;
    let mut wanted = Wanted::default();
    loop {
        if let Some(newer) = requests.try_iter().last() {
            wanted = newer;
        }
        if let Some(index) = wanted.still.filter(|_| wanted.still != shown) {
            shown = wanted.still;
            let sized = |image: &Image| {
                let pixels = ColorImage::from_rgb(image.size.map(usize::from), &image.pixels);
                (pixels, vec2(image.window[0].into(), image.window[1].into()))
            };
            answer(Decoded::Still(index, stills.image(pictures, index).map(sized)));
        } else if !wanted.thumbnails.is_empty() {
            let index = wanted.thumbnails.remove(0);
            answer(Decoded::Thumbnail(index, thumbnails.image(pictures, index).ok().map(thumbnail)));
        } else {
            let Ok(newer) = requests.recv() else { return };
            wanted = newer;
        }
    }
}

fn thumbnail(image: &Image) -> ColorImage {
    let small = image.shrunk(usize::from(image.size[1]).div_ceil(THUMBNAIL_ROWS));
    ColorImage::from_rgb(small.size.map(usize::from), &small.pixels)
}
