//! Pictures come back as they went in, within their size, and a damaged file gives no wrong one.

use std::path::Path;

use netinput_capture::pictures::{Decoder, Encoder, Frame, INTERVAL};
use netinput_formats::input::{Field, Kind, Schema};
use netinput_formats::output::Existing;
use netinput_formats::trace::pictures::{Picture, PictureWriter, Pictures, PicturesError, path_beside};
use netinput_formats::trace::{Body, Header, Trace};
use netinput_formats::{Micros, Tick, TickRate};

const SIZE: [u16; 2] = [100, 70];

/// A grey frame with a white square, 20 pixels wide, that has come this far along the bottom edge.
fn frame(left: usize) -> Frame {
    let shade = |x, y| if (left..left + 20).contains(&x) && y >= 50 { 255 } else { 90 };
    let pixels = (0..70).flat_map(|y| (0..100).flat_map(move |x| [shade(x, y); 4]));
    Frame { size: SIZE, pixels: pixels.collect() }
}

/// Records a frame for each tenth of a second, with a whole picture at 0.5 s, and gives the trace.
fn record(path: &Path) -> Trace {
    let mut header =
        Header::new("hop", TickRate::default(), Schema::new(vec![Field::new("a", Kind::Bool)]).unwrap());
    header.capture.pictures = Some(1);
    let mut writer = PictureWriter::create(path, 1, Existing::Refuse).unwrap();
    let mut encoder = Encoder::default();
    for step in 0..10 {
        if step == 5 {
            encoder.start_over();
        }
        let picture = encoder.encode(&mut frame(step * 9)).unwrap();
        assert_eq!(picture.is_whole, step % 5 == 0);
        writer.append(&Picture { time: Micros(step as u64 * 100_000), ..picture }).unwrap();
    }
    assert_eq!(encoder.encode(&mut frame(81)), None, "a window that stands still costs nothing");
    Trace { header, body: Body { ticks: Tick(0)..Tick(60), ..Body::default() }, complete: true }
}

#[test]
fn every_picture_comes_back_in_any_order() {
    let folder = tempfile::tempdir().unwrap();
    let trace = record(&folder.path().join("first.ron.zst"));
    let pictures = Pictures::of(&trace, &folder.path().join("renamed.ron.zst")).unwrap();
    let mut decoder = Decoder::default();
    for step in [9, 3, 4, 5, 0, 1, 8, 6, 2, 7] {
        assert_eq!(pictures.index_at(Micros(step as u64 * 100_000 + 99_999)), Some(step));
        let image = decoder.image(&pictures, step).unwrap();
        let sent = frame(step * 9).pixels;
        let worst =
            image.pixels.chunks(3).zip(sent.chunks(4)).map(|(got, sent)| got[1].abs_diff(sent[1])).max();
        assert!(image.size == SIZE && worst < Some(40), "picture {step} is off by {worst:?}");
    }
}

#[test]
fn a_trimmed_trace_keeps_no_picture_from_outside_its_ticks() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace.ron.zst");
    let mut trace = record(&path);
    trace.body.ticks = Tick(12)..Tick(48);
    let mut pictures = Pictures::of(&trace, &path).unwrap();
    pictures.keep_within(&trace);
    let times: Vec<_> = (0..pictures.len()).map(|index| pictures.read(index).unwrap().time.0).collect();
    assert_eq!(times, [500_000, 600_000, 700_000]);
    Decoder::default().image(&pictures, 2).unwrap();
}

#[test]
fn a_file_that_is_cut_or_damaged_gives_the_right_pictures_or_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace.ron.zst");
    let trace = record(&path);
    let whole = std::fs::read(path_beside(&path)).unwrap();
    let read_all = |bytes: &[u8]| -> Result<Vec<Picture>, PicturesError> {
        std::fs::write(path_beside(&path), bytes).unwrap();
        let pictures = Pictures::of(&trace, &path)?;
        (0..pictures.len()).map(|index| pictures.read(index)).collect()
    };
    let all = read_all(&whole).unwrap();
    assert_eq!(read_all(&whole[..whole.len() - 1]).unwrap(), all[..9]);
    for place in (0..100).chain((100..whole.len()).step_by(37)) {
        let mut damaged = whole.clone();
        damaged[place] ^= 0x10;
        assert!(read_all(&damaged).ok().is_none_or(|read| read.len() < all.len() && all.starts_with(&read)));
    }
}

#[test]
fn noise_stays_within_500_megabytes_an_hour_and_no_picture_is_left_out() {
    let mut state = 1_u32;
    let noise = std::iter::repeat_with(|| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    });
    let noise: Vec<u8> = noise.take(2 * 400 * 300 * 4).collect();
    let mut encoder = Encoder::default();
    let mut size = |step: usize| {
        let pixels = noise[step * 4001..][..400 * 300 * 4].to_vec();
        encoder.encode(&mut Frame { size: [400, 300], pixels }).unwrap().data.len()
    };
    let sizes: Vec<_> = (0..60).map(&mut size).collect();
    let per_hour = sizes[20..].iter().sum::<usize>() as f64 / (40.0 * INTERVAL.as_secs_f64()) * 3600.0;
    assert!(sizes[0] > 50_000 && per_hour < 500e6, "{sizes:?}");
}
