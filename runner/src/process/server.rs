//! The game's end of the protocol, for any game that runs in this process.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use netinput_formats::game::{Shape, Viewer};
use netinput_formats::input::{Presence, Word};
use netinput_formats::trace::{Header, Resume};

use super::dialect::{Dialect, apply, spell_state, whole_input};
use super::exact::{Verbatim, write_line};
use super::hello::{Ability, Hello};
use super::messages::{Op, Request};
use super::reply::{ProbeText, Reply};
use super::who::Who;
use crate::game::{Game, GameError, GameSource, Sampled, SaveId};
use crate::{Match, TickEvents};

const NATIVE: Dialect = Dialect::Native;
/// The highest number of a saved state, since they are kept in a list.
const LAST_SAVE: u32 = 1 << 24;

/// Answers requests on stdin until it ends. The game may print what it likes meanwhile.
pub fn serve(game: &dyn GameSource) -> io::Result<()> {
    serve_to::<io::Stdout>(game, io::stdout())
}

/// As [`serve`], for a program that has set its first stdout aside for the replies.
#[doc(hidden)]
pub fn serve_to<W: Send + Sync + 'static>(game: &dyn GameSource, out: W) -> io::Result<()>
where
    for<'a> &'a W: Write,
{
    let replies = Arc::new(Mutex::new(Vec::new()));
    let send = {
        let replies = replies.clone();
        let out = Arc::new(out);
        move || send(&mut replies.lock().unwrap_or_else(PoisonError::into_inner), &*out)
    };
    // Replies wait for their batch, but not for a game that hangs or panics: the driver tells the
    // tick from the first that is missing.
    let on_time = send.clone();
    let on_panic = send.clone();
    let panic_message = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _ = on_panic();
        panic_message(panic);
    }));
    std::thread::Builder::new().name("replies".into()).spawn(move || {
        while on_time().is_ok() {
            std::thread::sleep(Duration::from_millis(20));
        }
    })?;
    let add = |reply: &Reply| write_line(reply, &mut replies.lock().unwrap_or_else(PoisonError::into_inner));
    answer_all(game, io::stdin(), add, send)
}

/// Answers requests from any reader until it ends, with no thread and no panic hook.
#[doc(hidden)]
pub fn serve_over(game: &dyn GameSource, requests: impl Read, replies: impl Write) -> io::Result<()> {
    let batch = RefCell::new(Vec::new());
    let replies = RefCell::new(replies);
    let add = |reply: &Reply| write_line(reply, &mut batch.borrow_mut());
    answer_all(game, requests, add, || replies.borrow_mut().write_all(&batch.take()))
}

fn send(replies: &mut Vec<u8>, mut out: impl Write) -> io::Result<()> {
    if replies.is_empty() {
        return Ok(());
    }
    let sent = out.write_all(replies).and_then(|()| out.flush());
    replies.clear();
    sent
}

/// Answers all the whole lines that have arrived, sends the replies, and only then waits for more.
fn answer_all(
    source: &dyn GameSource,
    requests: impl Read,
    add: impl Fn(&Reply) -> io::Result<()>,
    send: impl Fn() -> io::Result<()>,
) -> io::Result<()> {
    let mut requests = BufReader::with_capacity(32 << 10, requests);
    let mut server = Server { source, running: None, unstarted: None, input: Vec::new() };
    let mut unread = Vec::new();
    loop {
        let arrived = requests.fill_buf()?;
        let count = arrived.len();
        let last_end = arrived.iter().rposition(|&byte| byte == b'\n');
        let whole = last_end.map(|end| unread.len() + end).or((count == 0).then_some(unread.len()));
        unread.extend_from_slice(arrived);
        requests.consume(count);
        let Some(whole) = whole else { continue };
        let lines = str::from_utf8(&unread[..whole]).map_err(io::Error::other)?;
        for request in serde_json::Deserializer::from_str(lines).into_iter() {
            let request: &mut Request<Vec<Word>> = &mut request?;
            let mut reply = Reply::to(request.id);
            match server.answer(request.op, request, &mut reply) {
                Ok(()) => {}
                Err(GameError::Unsupported(_)) => reply.unsupported = true,
                Err(GameError::Failed(error)) => reply.error = Some(error),
            }
            add(&reply)?;
        }
        send()?;
        unread.drain(..whole);
        if count == 0 {
            return Ok(());
        }
    }
}

struct Server<'a> {
    source: &'a dyn GameSource,
    running: Option<Match>,
    unstarted: Option<Box<dyn Game>>,
    /// Room to change a slot's input in.
    input: Vec<Word>,
}

fn failed(fault: impl ToString) -> GameError {
    GameError::Failed(fault.to_string())
}

fn not_started() -> GameError {
    failed("no match has been started")
}

fn required<T>(value: Option<T>, key: &str) -> Result<T, GameError> {
    value.ok_or_else(|| failed(format_args!("the request has no `{key}`")))
}

fn spell_words(input: &[Word]) -> Result<Option<Verbatim>, GameError> {
    serde_json::to_vec(&NATIVE.spell_input(input)).map(|json| Some(Verbatim(json))).map_err(failed)
}

impl Server<'_> {
    fn answer(
        &mut self,
        op: Op,
        request: &mut Request<Vec<Word>>,
        reply: &mut Reply,
    ) -> Result<(), GameError> {
        let save = || required(request.save.filter(|&id| id <= LAST_SAVE), "save").map(SaveId);
        match op {
            Op::Hello => {
                let identity = self.source.identity();
                let mut hello = Hello::native(identity, self.game()?.interface()).map_err(failed)?;
                if !self.source.may_resume() {
                    hello.withdraw(Ability::Resume);
                }
                reply.hello = Some(serde_json::to_value(hello).map_err(failed)?.into());
            }
            Op::Start => self.start(request)?,
            Op::Step => {
                self.with_probes(request.probes, reply, |server| server.step(request))?;
                if let Some(op @ (Op::Checksum | Op::State)) = request.then {
                    self.answer(op, request, reply)?;
                }
            }
            Op::Save => self.running()?.save(save()?)?,
            Op::Load => self.running()?.load(save()?)?,
            Op::Forget => self.running()?.forget(save()?),
            Op::Checksum => reply.checksum = Some(self.running()?.checksum()?),
            Op::State => reply.state = Some(spell_state(self.running()?.game().state()?).map_err(failed)?),
            Op::Export => reply.state = Some(spell_state(self.running()?.game().export()?).map_err(failed)?),
            Op::Sanitize => {
                let game = self.game()?;
                let mut input =
                    whole_input(&required(request.input.take(), "input")?, &game.interface().input)
                        .map_err(failed)?;
                game.sanitize(&mut input)?;
                reply.input = spell_words(&input)?;
            }
            Op::Sample => {
                let tick = required(request.tick, "tick")?;
                let player = required(request.player.as_ref(), "player")?.player().map_err(failed)?;
                let devices = &required(request.devices.take(), "devices")?.frame();
                let game = self.game()?;
                let mut input = game.interface().input.defaults();
                let mut commands = Vec::new();
                game.sample(&Sampled { tick, player, devices }, &mut input, &mut commands)?;
                reply.input = spell_words(&input)?;
                reply.commands = NATIVE.spell_commands(&commands).map_err(failed)?;
            }
            Op::Setting => {
                let (path, value) = required(request.setting.take(), "setting")?;
                reply.unsupported =
                    self.game()?.set_setting(&path, &NATIVE.read(value).map_err(failed)?).is_err();
            }
            Op::WholeHash => reply.unsupported = !self.running()?.game().hashes_whole_state()?,
            Op::Suspects => reply.suspects = self.running()?.game().suspects()?,
            Op::Vary => self.running()?.game().vary(&request.variation)?,
            Op::Draw => {
                let viewer = Viewer {
                    player: request.player.as_ref().map(Who::player).transpose().map_err(failed)?,
                    devices: required(request.devices.take(), "devices")?.frame(),
                };
                let mut shapes = Vec::new();
                self.with_probes(request.probes, reply, |server| {
                    server.running()?.game().draw(&viewer, &mut shapes)
                })?;
                reply.shapes = shapes;
                // JSON has no NaN, and a shape with one cannot be seen anyway.
                reply.shapes.retain(|shape| {
                    serde_json::to_value(shape).and_then(serde_json::from_value::<Shape>).is_ok()
                });
            }
            Op::Unknown => reply.unsupported = true,
        }
        Ok(())
    }

    /// Runs a request, and adds its probes to the reply if they are `wanted`.
    #[inline]
    fn with_probes(
        &mut self,
        wanted: bool,
        reply: &mut Reply,
        run: impl FnOnce(&mut Self) -> Result<(), GameError>,
    ) -> Result<(), GameError> {
        if wanted && let Some(game) = self.game()?.probed() {
            game.ask_for_probes();
        }
        run(self)?;
        if wanted && let Some(game) = self.game()?.probed() {
            for probe in game.take_probes() {
                reply
                    .probes
                    .push(ProbeText { site: probe.site, value: NATIVE.spell(&probe.value).map_err(failed)? });
            }
        }
        Ok(())
    }

    fn start(&mut self, request: &mut Request<Vec<Word>>) -> Result<(), GameError> {
        let game = match self.running.take().map(Match::into_game).or_else(|| self.unstarted.take()) {
            Some(game) => game,
            None => self.source.open()?,
        };
        let schema = &game.interface().input;
        let mut header = Header::for_game(
            self.source.identity(),
            game.interface(),
            required(request.tick_rate, "tick_rate")?,
        );
        header.game.state_rules = request.state_rules;
        header.local_player = request.local_player.as_ref().map(Who::player).transpose().map_err(failed)?;
        header.start.first_tick = request.tick.unwrap_or_default();
        header.start.setup = NATIVE.read(request.setup.take().unwrap_or_default()).map_err(failed)?;
        if let Some(state) = request.resume.take() {
            let last = |(who, input): &(Who, Vec<Word>)| {
                Ok((
                    who.slot().map_err(failed)?,
                    schema.to_value(&whole_input(input, schema).map_err(failed)?),
                ))
            };
            header.start.resume = Some(Resume {
                game: NATIVE.read(state).map_err(failed)?,
                players: Who::players(request.players.as_deref().unwrap_or_default()).map_err(failed)?,
                inputs: request.inputs.0.iter().map(last).collect::<Result<_, GameError>>()?,
            });
        }
        self.running = Some(Match::new(game, &header)?);
        Ok(())
    }

    fn step(&mut self, request: &mut Request<Vec<Word>>) -> Result<(), GameError> {
        let running = self.running.as_mut().ok_or_else(not_started)?;
        for (who, changes) in &request.inputs.0 {
            let slot = who.slot().map_err(failed)?;
            running.sent()[slot].clone_into(&mut self.input);
            apply(changes, &running.interface().input, &mut self.input).map_err(failed)?;
            running.set_input(slot, &self.input)?;
        }
        let tick = running.next_tick();
        let presence = request
            .presence
            .iter()
            .map(|change| Ok(Presence { tick, player: change.player.player()?, joined: change.joined }));
        let presence: Vec<_> = presence.collect::<Result<_, String>>().map_err(failed)?;
        let commands =
            NATIVE.read_commands(tick, None, std::mem::take(&mut request.commands)).map_err(failed)?;
        if request.breaks
            && let Some(game) = running.game().debuggable()
        {
            game.break_before_next_step();
        }
        running.step(TickEvents {
            presence: &presence,
            commands: &commands,
            guessed: Who::players(&request.guessed).map_err(failed)?,
        })
    }

    fn running(&mut self) -> Result<&mut Match, GameError> {
        self.running.as_mut().ok_or_else(not_started)
    }

    /// The game, whether or not a match has been started.
    fn game(&mut self) -> Result<&mut dyn Game, GameError> {
        Ok(match (&mut self.running, &mut self.unstarted) {
            (Some(running), _) => running.game(),
            (None, Some(game)) => &mut **game,
            (None, unstarted) => &mut **unstarted.insert(self.source.open()?),
        })
    }
}
