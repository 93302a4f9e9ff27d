//! Stops a call after a panic, without running into a trap, which would end CUDA for the whole process.
//!
//! A thread that panics reports its site, sets the call's stop word, and exits. Others may be waiting for its values,
//! and there are only four ways to get one. Each has a check, at which a thread exits too:
//!
//! | a value comes through | the thread exits if |
//! |---|---|
//! | a warp operation | a lane of its warp has exited |
//! | a barrier | a thread of its block has exited |
//! | a loop that waits for another block, and so calls `pause` | the stop word is set |
//! | memory that an earlier kernel wrote | the stop word is set when the kernel starts |
//!
//! The checks go in after optimisation, so a kernel that is left with no panic site gets only the last.

use super::entry;
use crate::llvm::{Block, Builder, Module, Opcode, Type, Value};
use crate::panics::HOOK;
use std::collections::HashSet;

/// What a call means for the checks.
#[derive(Clone, Copy, PartialEq)]
enum Event {
    Panic,
    Pause,
    WarpOperation,
    /// A barrier, which may also take a vote.
    Barrier {
        votes: bool,
    },
}

impl Event {
    fn of(instruction: Value) -> Option<Self> {
        let name = (instruction.opcode() == Opcode::Call).then(|| instruction.callee().name())?;
        match name.strip_prefix("llvm.nvvm.").map(|name| Vec::from_iter(name.split('.'))).as_deref() {
            Some(["shfl" | "vote" | "match" | "redux", ..] | ["bar", "warp", ..]) => Some(Self::WarpOperation),
            Some(["barrier", rest @ ..]) => Some(Self::Barrier { votes: rest.contains(&"red") }),
            Some(["nanosleep"]) => Some(Self::Pause),
            _ => (name == HOOK).then_some(Self::Panic),
        }
    }
}

/// Adds the checks to a kernel of `threads` threads, or of any number if that is 0, and makes each call of the hook
/// report its argument and exit.
pub fn add_checks(module: &Module, threads: u64) -> Result<(), String> {
    let (context, entry) = (module.context, entry::get(module));
    let (slot, stop) = (entry::panic_slot(entry), entry::stop_word(entry));
    let call = |builder: Builder, name: &str, arguments: &[Value]| {
        let types = Vec::from_iter(arguments.iter().map(|argument| argument.ty()));
        builder.call(module.declare(&format!("scramjet.{name}"), Type::function(context.void(), &types)), arguments);
    };

    let events = Vec::from_iter(entry.instructions().into_iter().filter_map(|at| Some((at, Event::of(at)?))));
    if events.iter().any(|&(_, event)| event == Event::Panic) {
        let exposed = exposed_operations(entry, &events);
        for (at, event) in events {
            let before = Builder::before(at);
            match event {
                Event::Panic => call(before, "stop_thread", &[slot, stop, at.arguments()[0]]),
                Event::Pause => call(before, "check_grid", &[stop]),
                Event::WarpOperation if exposed.contains(&at) => call(before, "check_warp", &[stop]),
                Event::WarpOperation => {}
                Event::Barrier { .. } if threads == 0 => call(before, "check_any_block", &[stop]),
                Event::Barrier { .. } => call(before, "check_block", &[stop, context.integer(32).constant(threads)]),
            }
            if matches!(event, Event::Panic | Event::Barrier { votes: false }) {
                at.erase();
            }
        }
    }
    // What an entry starts with stays there: an `alloca` elsewhere would be made at run time.
    let first = entry.instructions().into_iter().find(|instruction| instruction.opcode() != Opcode::Alloca);
    call(Builder::before(first.expect("a function has a terminator")), "check_call", &[stop]);
    module.link(context.parse(include_bytes!("stopping.ll"))?)?;
    module.run("always-inline,globaldce")
}

/// The warp operations at which a lane may be missing that was there at the barrier or warp operation before.
///
/// Each stretch of code from one of those to the next is judged whole. If a lane can exit anywhere in it, all warp
/// operations that end it are checked, since lanes that take different branches may meet at two copies of one.
fn exposed_operations(entry: Value, events: &[(Value, Event)]) -> HashSet<Value> {
    let meetings = events.iter().filter(|(_, event)| matches!(event, Event::WarpOperation | Event::Barrier { .. }));
    let later = meetings.map(|(meeting, _)| meeting.next().expect("a call does not end its block"));
    let stretches = later.chain([entry.instructions()[0]]).map(stretch_from);
    stretches.filter(|stretch| stretch.can_exit).flat_map(|stretch| stretch.ends).collect()
}

/// The code that a thread may run before its next barrier or warp operation.
#[derive(Default)]
struct Stretch {
    can_exit: bool,
    ends: Vec<Value>,
}

fn stretch_from(start: Value) -> Stretch {
    let (mut stretch, mut pending, mut seen) = (Stretch::default(), vec![start], HashSet::<Block>::new());
    while let Some(instruction) = pending.pop() {
        match Event::of(instruction) {
            Some(Event::WarpOperation | Event::Barrier { .. }) => stretch.ends.push(instruction),
            event => {
                stretch.can_exit |= event.is_some();
                match instruction.next() {
                    Some(next) => pending.push(next),
                    None => pending.extend(
                        instruction.successors().into_iter().filter(|&block| seen.insert(block)).map(Block::first),
                    ),
                }
            }
        }
    }
    stretch
}
