//! A child process and all that it starts, which never outlive this process, however it ends.

pub(super) use platform::Group;

#[cfg(unix)]
mod platform {
    use std::io::{self, Read};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// A process group, led by a shell that kills it once its stdin closes. The system closes that
    /// pipe when this process ends, so no signal handler is needed and SIGKILL is covered too.
    pub struct Group {
        leader: Child,
    }

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let mut leader = crate::shell::command("trap '' HUP INT TERM; echo; read -r _; kill -s KILL 0");
            leader.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            let mut group = Self { leader: leader.process_group(0).spawn()? };
            // Under an emulator, `spawn` can return before the group exists.
            group.leader.stdout.take().map_or(Ok(()), |mut ready| ready.read_exact(&mut [0]))?;
            let child = command.process_group(group.leader.id().cast_signed()).spawn()?;
            Ok((group, child))
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // Waiting closes its stdin first.
            let _ = self.leader.wait();
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::os::windows::io::{AsHandle, AsRawHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    /// A job, whose processes the system kills when its handle closes.
    pub struct Group {
        _job: win32job::Job,
    }

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            /// Keeps Ctrl+C from the child, as a process group does on Unix.
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            /// A child that ran at once could end, or start others, before it was in the job.
            const CREATE_SUSPENDED: u32 = 0x4;
            let mut limits = win32job::ExtendedLimitInfo::new();
            limits.limit_kill_on_job_close();
            let job = win32job::Job::create_with_limit_info(&limits).map_err(io::Error::other)?;
            let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED).spawn()?;
            let joined = job.assign_process(child.as_raw_handle() as isize).map_err(io::Error::other);
            if let Err(cause) = joined.and_then(|()| process_wrap::std::resume_process(child.as_handle())) {
                let _ = child.kill();
                return Err(cause);
            }
            Ok((Self { _job: job }, child))
        }
    }
}
