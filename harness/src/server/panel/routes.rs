//! The requests that the page can make, and where each is answered.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json, to_value};

use super::{Panel, case_view, page, search_setup, settings};
use crate::loopback::{self, Head, Method, Refusal, Response, Service, StatusCode};
use crate::message::fault_at;
use crate::server::jobs::JobOptions;
use crate::server::note::Note;
use crate::server::solution::Solution;
use crate::server::task::{Job, Origin};
use crate::units::Bytes;
use crate::workspace::write::case_edit::CaseEdit;

/// Every reply has these. They keep it out of other pages' frames, out of caches, and out of `Referer`.
const HEADERS: [(&str, &str); 4] = [
    ("x-frame-options", "DENY"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
    ("referrer-policy", "no-referrer"),
];

/// A request about the panel as a whole.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum PanelRequest {
    /// The reply waits for as long as the board has the revision `after`.
    State {
        after: Option<u64>,
    },
    Problems,
    NewProblem {
        name: String,
    },
    TestEach {
        solutions: Vec<PathBuf>,
    },
    Answer {
        question: u64,
        agrees: bool,
    },
    Undo,
}

#[derive(Deserialize)]
struct SolutionRequest {
    solution: PathBuf,
    #[serde(flatten)]
    action: Action,
}

/// What to do with a solution. A `version` is that of the case as the user last saw it.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Action {
    Show,
    Test,
    StopTesting,
    Start {
        job: Job,
        #[serde(flatten)]
        options: JobOptions,
    },
    Stop {
        job: Job,
    },
    Open {
        file: PathBuf,
        line: Option<usize>,
    },
    Source,

    Case {
        name: String,
    },
    Picture {
        name: String,
    },
    AddCase {
        name: Option<String>,
        input: String,
        answer: String,
    },
    AddFailingTest {
        name: String,
    },
    EditCase {
        name: String,
        version: String,
        input: Option<String>,
        answer: Option<String>,
    },
    RenameCase {
        name: String,
        version: String,
        new_name: String,
    },
    DeleteCase {
        name: String,
        version: String,
    },
    AcceptOutput {
        name: String,
        version: String,
        round: u64,
    },

    SaveSettings(settings::Changes),
    SearchSetup,
    SaveStatement {
        text: String,
        replaces: bool,
    },
    CheckShape {
        text: String,
    },
    SaveShape {
        old: Option<String>,
        text: String,
    },
    CreateBrute {
        language: Option<String>,
    },
}

pub struct Routes(pub Arc<Panel>);

impl Service for Routes {
    const LARGEST_BODY: Bytes = Bytes::mib(16);

    fn admit(&self, head: &Head) -> Result<(), Refusal> {
        self.0.guard.admit(head)
    }

    fn respond(&self, head: &Head, body: &[u8]) -> Result<Response, Refusal> {
        let panel = &*self.0;
        let mut response = match (head.method(), head.path()) {
            (&Method::GET, "/") => match page::page(panel.guard.token) {
                Ok(page) => loopback::response("text/html; charset=utf-8", page),
                Err(error) => reply(Err(Note::error(&error))),
            },
            (&Method::POST, "/api/panel") => {
                reply(answer(panel, parse(body)?).map_err(|error| Note::error(&error)))
            }
            (&Method::POST, "/api/solution") => {
                let SolutionRequest { solution, action } = parse(body)?;
                reply(match panel.solution(&solution) {
                    Ok(solution) => act(panel, &solution, action)
                        .map_err(|error| Note::error(&error).about(&solution)),
                    Err(error) => Err(Note::error(&error)),
                })
            }
            _ => return Err(Refusal::silent(StatusCode::NOT_FOUND)),
        };
        for (name, value) in HEADERS {
            response.headers_mut().insert(name, hyper::header::HeaderValue::from_static(value));
        }
        Ok(response)
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body)
        .map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, error.to_string()))
}

/// A request that was understood gets the status 200, with either a `value` or an `error`.
fn reply(result: Result<Value, Note>) -> Response {
    let body = match result {
        Ok(value) => format!(r#"{{"value":{value}}}"#),
        Err(error) => json!({ "error": error }).to_string(),
    };
    loopback::response("application/json", body)
}

fn answer(panel: &Panel, request: PanelRequest) -> Result<Value> {
    Ok(match request {
        PanelRequest::State { after } => panel.state_after(after)?,
        PanelRequest::Problems => {
            let current = panel.hub.board().current.clone();
            to_value(panel.catalogue.overview(current.as_deref())?)?
        }
        PanelRequest::NewProblem { name } => to_value(panel.new_problem(&name)?)?,
        PanelRequest::TestEach { solutions } => {
            let solutions = solutions.iter().map(|path| panel.solution(path));
            panel.hub.test_each(solutions.collect::<Result<_>>()?);
            Value::Null
        }
        PanelRequest::Answer { question, agrees } => {
            panel.hub.answer(question, agrees);
            Value::Null
        }
        PanelRequest::Undo => to_value(panel.undo()?)?,
    })
}

fn act(panel: &Panel, solution: &Solution, action: Action) -> Result<Value> {
    let hub = &panel.hub;
    let edit = |name: &str, version: &str, edit| {
        Ok(to_value(panel.edit_case(solution, name, version, &edit)?)?)
    };
    match action {
        Action::Show => {
            hub.show(solution);
            panel.open_in_editor(&solution.path, None);
        }
        Action::Test => {
            hub.check_saved(solution)?;
            hub.test(solution);
        }
        Action::StopTesting => hub.stop_testing(solution),
        Action::Start { job, options } => hub.start(solution, job, options, Origin::Panel)?,
        Action::Stop { job } => hub.stop(solution, job),
        Action::Open { file, line } => {
            if !case_view::is_within(&solution.load()?, &file) {
                return Err(fault_at(file, "it is outside the problem", "open it from the editor"));
            }
            panel.open_in_editor(&file, line);
        }
        Action::Source => return Ok(to_value(case_view::source(solution)?)?),

        Action::Case { name } => return Ok(to_value(panel.case_view(solution, &name)?)?),
        Action::Picture { name } => return panel.picture(solution, &name),
        Action::AddCase { name, input, answer } => {
            return Ok(to_value(panel.add_case(solution, name, input, answer)?)?);
        }
        Action::AddFailingTest { name } => {
            return Ok(to_value(panel.add_failing_test(solution, name)?)?);
        }
        Action::EditCase { name, version, input, answer } => {
            return edit(&name, &version, CaseEdit::Rewrite { input, answer });
        }
        Action::RenameCase { name, version, new_name } => {
            return edit(&name, &version, CaseEdit::Rename(new_name));
        }
        Action::DeleteCase { name, version } => return edit(&name, &version, CaseEdit::Delete),
        Action::AcceptOutput { name, version, round } => {
            return edit(&name, &version, panel.output_as_answer(solution, &name, round)?);
        }

        Action::SaveSettings(changes) => panel.save_settings(solution, changes)?,
        Action::SearchSetup => return Ok(to_value(search_setup::view(solution)?)?),
        Action::SaveStatement { text, replaces } => {
            return Ok(to_value(panel.save_statement(solution, &text, replaces)?)?);
        }
        Action::CheckShape { text } => {
            return Ok(to_value(search_setup::check_shape(&solution.load()?, text)?)?);
        }
        Action::SaveShape { old, text } => panel.save_shape(solution, old.as_deref(), text)?,
        Action::CreateBrute { language } => panel.create_brute(solution, language.as_deref())?,
    }
    Ok(Value::Null)
}
