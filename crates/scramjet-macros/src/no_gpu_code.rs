//! Tells the user that a build gets no GPU code.

use crate::invocation::Invocation;
use crate::{Stop, setting};
use std::io::{self, Write};

const SETTING: &str = "SCRAMJET_NO_GPU_CODE";

/// What the user wants of a build that gets no GPU code.
#[derive(Clone, Copy)]
pub enum Level {
    Error,
    Warn,
    Allow,
}

impl Level {
    pub fn chosen() -> Result<Self, Stop> {
        match setting(SETTING).as_deref() {
            Some("error") => Ok(Self::Error),
            Some("warn") | None => Ok(Self::Warn),
            Some("allow") => Ok(Self::Allow),
            Some(other) => Err(Stop::Error(format!("{SETTING} is `{other}`, but must be `error`, `warn` or `allow`"))),
        }
    }

    /// Reports that the crate gets no GPU code. `why` gives the cause and the fix.
    pub fn report(self, rustc: &Invocation, why: String) -> Stop {
        let fact = format!("`{}` gets no GPU code: {why}", rustc.crate_name());
        match self {
            Self::Error => {
                return Stop::Error(format!(
                    "{fact}\n  note: this is an error because {SETTING} is `error`, and not `warn` or `allow`"
                ));
            }
            Self::Warn => warn(
                rustc,
                &format!(
                    "{fact}\n  note: `Auto` will run on the CPU, and `Cuda::new` will fail\n  \
                     note: set {SETTING} to `allow` to silence this warning, or to `error` to stop the build"
                ),
            ),
            Self::Allow => {}
        }
        Stop::Unavailable(why)
    }
}

/// Prints a warning as the compiler would, so that Cargo shows, counts and replays it.
///
/// Stable Rust gives a macro no way to warn. A lint that the expansion sets off would break crates that forbid
/// warnings, and would be hidden in a dependency.
pub fn warn(rustc: &Invocation, message: &str) {
    let mut text = format!("warning: {message}\n\n");
    if rustc.value("--error-format=") == Some("json") {
        text = format!(
            r#"{{"$message_type":"diagnostic","level":"warning","code":null,"spans":[],"children":[],"message":{},"rendered":{}}}"#,
            json_string(message),
            json_string(&text)
        ) + "\n";
    }
    _ = io::stderr().write_all(text.as_bytes());
}

fn json_string(text: &str) -> String {
    let escape = |c: char| if c < ' ' || c == '"' || c == '\\' { format!("\\u{:04x}", c as u32) } else { c.into() };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_path_can_stand_in_a_json_string() {
        assert_eq!(super::json_string("a\\\"é'\n"), r#""a\u005c\u0022é'\u000a""#);
    }
}
