//! A recording's pictures, from the camera to their file.

use std::sync::Arc;

use netinput_capture::PlayClock;
use netinput_capture::desktop::{Target, WindowCamera};
use netinput_formats::Micros;
use netinput_formats::trace::pictures::{Picture, PictureWriter};

use super::{Plan, Progress, RecordingError};

pub(super) struct PictureRecording {
    pub camera: WindowCamera,
    writer: PictureWriter,
    last: Micros,
}

impl PictureRecording {
    /// Creates the file, unless pictures cannot be taken. `number` is the one in the trace's header.
    pub fn start(plan: &Plan, number: u64) -> Result<Self, RecordingError> {
        let target = plan.target.clone().filter(|target| *target != Target::Anywhere);
        let camera = WindowCamera::start(target.ok_or(RecordingError::PicturesOfNoWindow)?)?;
        let writer = PictureWriter::create(&plan.path, number, plan.existing).map_err(Arc::new)?;
        Ok(Self { camera, writer, last: Micros(0) })
    }

    /// Writes the pictures that were taken since the last call.
    pub fn store(&mut self, clock: &mut PlayClock, progress: &mut Progress) -> Result<(), RecordingError> {
        for taken in self.camera.drain() {
            let (at, picture) = taken?;
            self.last = self.last.max(clock.time_of(at));
            let picture = Picture { time: self.last, ..picture };
            self.writer.append(&picture).map_err(Arc::new)?;
            progress.pictures += 1;
            progress.picture_bytes += picture.data.len() as u64;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), RecordingError> {
        Ok(self.writer.sync().map_err(Arc::new)?)
    }
}
