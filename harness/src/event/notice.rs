//! Messages for the user that are not verdicts.

use serde::{Serialize, Serializer};

use super::Subject;
use crate::message::{Diagnostic, Place};

/// A message, with what it is about.
#[derive(Clone)]
pub struct Notice {
    pub kind: NoticeKind,
    pub message: Diagnostic,
    pub subject: Option<Subject>,
    /// The name of the case whose failure a likely cause explains.
    pub case: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    Error,
    Warning,
    Note,
    /// A solution does not compile.
    CompileError,
    /// A solution cannot be judged at all, as when its problem's settings are wrong. Its result has
    /// the same message, so only a reader that wants the place needs this.
    #[serde(rename = "error")]
    JudgeError,
    /// Another build has found what probably makes a case fail.
    LikelyCause,
}

impl Notice {
    pub fn new(kind: NoticeKind, message: impl Into<Diagnostic>) -> Self {
        Self { kind, message: message.into(), subject: None, case: None }
    }

    pub fn about(self, subject: &Subject) -> Self {
        Self { subject: Some(subject.clone()), ..self }
    }
}

impl Serialize for Notice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            kind: NoticeKind,
            message: String,
            #[serde(skip_serializing_if = "Option::is_none")]
            help: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            file: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            line: Option<usize>,
            #[serde(skip_serializing_if = "Option::is_none")]
            column: Option<usize>,
            #[serde(flatten)]
            subject: Option<&'a Subject>,
            #[serde(skip_serializing_if = "Option::is_none")]
            case: Option<&'a str>,
        }

        let (message, help) = self.message.split_help();
        let place = self.message.place();
        let fields = Fields {
            kind: self.kind,
            message: message.to_string(),
            help,
            file: place.map(Place::file),
            line: place.and_then(Place::line_number),
            column: place.and_then(Place::column_number),
            subject: self.subject.as_ref(),
            case: self.case.as_deref(),
        };
        fields.serialize(serializer)
    }
}
