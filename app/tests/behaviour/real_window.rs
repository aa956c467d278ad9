use crate::rig::{Desktop, wait_for};

#[test]
fn a_missing_trace_is_a_message_and_the_window_stays() {
    let desktop = Desktop::start();
    let mut window = desktop.launch(&["gone.ron.zst"]);
    wait_for("the message", || window.errors().contains("cannot open gone.ron.zst").then_some(()));
    window.answer_prompt("ctrl+o", "nor-this.ron.zst");
    wait_for("the second message", || window.errors().contains("nor-this.ron.zst").then_some(()));
    desktop.xdotool("key ctrl+q");
    assert!(window.wait_for_exit().success());
}

#[test]
fn a_renderer_that_cannot_start_is_an_error() {
    let desktop = Desktop::start();
    let mut netinput = desktop.command(env!("CARGO_BIN_EXE_netinput"));
    // Mesa then offers an OpenGL from before shaders.
    netinput.env("MESA_GL_VERSION_OVERRIDE", "1.1").env("MESA_GLES_VERSION_OVERRIDE", "1.1");
    let output = netinput.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{errors}");
    assert!(errors.contains("the window cannot be drawn"), "{errors}");
}
