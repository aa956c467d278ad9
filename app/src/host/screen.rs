//! Keeping the window on its screen.

use winit::dpi::LogicalSize;
use winit::window::Window;

/// The size of a new window, and the least that it can be made, in points.
pub(super) const FIRST_SIZE: [f32; 2] = [1280.0, 720.0];
pub(super) const LEAST_SIZE: [f32; 2] = [1024.0, 560.0];

/// The height that a title bar and a task bar may take, in points. Neither can be measured everywhere.
const BARS: f32 = 80.0;

/// Maximizes a window that its screen has no room for, since only the desktop knows how much room
/// there is. The window must be visible.
pub(super) fn fit(window: &Window) {
    let Some(monitor) = window.current_monitor() else { return };
    let scale = window.scale_factor();
    let screen: LogicalSize<f32> = monitor.size().to_logical(scale);
    let size: LogicalSize<f32> = window.inner_size().to_logical(scale);
    let room = LogicalSize::new(screen.width, screen.height - BARS);
    if room.height > 0.0 && (size.width > room.width || size.height > room.height) {
        let [width, height] = LEAST_SIZE;
        window.set_min_inner_size(Some(LogicalSize::new(width.min(room.width), height.min(room.height))));
        window.set_maximized(true);
    }
}
